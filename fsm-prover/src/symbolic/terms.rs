//! The values that one call works out, as a graph with a range at each node.
//!
//! A guard narrows the node that it reads. That spreads back to the operands, and on to all else
//! that was made of them.

use std::cell::RefCell;
use std::collections::HashMap;

use fsm_dsl::ir::{Arithmetic, Type, Value};

use super::Impossible;
use crate::budget::Budget;
use crate::range::{Key, Operation, Range, value_at};

/// How far back an equal node is looked for. To miss one only loses precision.
const SHARED_WITHIN: usize = 64;
const MOST_SHAVED: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term(usize);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Free,
    Constant(Value),
    Operation(Operation, Term, Term),
}

#[derive(Clone, Copy, Debug)]
struct Node {
    source: Source,
    ty: Type,
    range: Range,
    /// Whether its operands are still to learn of a change of its range.
    is_dirty: bool,
}

/// Operands come before what is made of them.
#[derive(Clone, Debug)]
pub struct Terms<'a> {
    nodes: Vec<Node>,
    budget: &'a Budget,
    shaved: &'a Shaved,
}

/// The bisections so far. Each way through a call repeats those of the ways before it.
#[derive(Debug, Default)]
pub struct Shaved(RefCell<HashMap<Bisection, Range>>);

/// An operation, its operands and its result, and which of the operands are being narrowed.
type Bisection = (Operation, [(Type, Range); 3], [bool; 2]);

impl<'a> Terms<'a> {
    pub fn new(budget: &'a Budget, shaved: &'a Shaved) -> Self {
        Self { nodes: Vec::with_capacity(16), budget, shaved }
    }

    pub fn range(&self, term: Term) -> Range {
        self.nodes[term.0].range
    }

    pub fn ty(&self, term: Term) -> Type {
        self.nodes[term.0].ty
    }

    pub fn value(&self, term: Term) -> Option<Value> {
        self.range(term).value(self.ty(term))
    }

    pub fn free(&mut self, ty: Type, range: Range) -> Term {
        self.push(Source::Free, ty, range)
    }

    pub fn constant(&mut self, ty: Type, value: Value) -> Term {
        let source = Source::Constant(value);
        self.find(source).unwrap_or_else(|| self.push(source, ty, Range::only(value)))
    }

    pub fn operation(&mut self, operation: Operation, ty: Type, left: Term, right: Term) -> Term {
        let source = Source::Operation(operation, left, right);
        self.find(source).unwrap_or_else(|| {
            let range =
                self.image(operation, ty, [left, right], [self.range(left), self.range(right)]);
            self.push(source, ty, range)
        })
    }

    fn find(&self, source: Source) -> Option<Term> {
        let recent = self.nodes.iter().enumerate().rev().take(SHARED_WITHIN);
        recent.into_iter().find(|(_, node)| node.source == source).map(|(index, _)| Term(index))
    }

    fn push(&mut self, source: Source, ty: Type, range: Range) -> Term {
        self.nodes.push(Node { source, ty: ty.when_read(), range, is_dirty: false });
        Term(self.nodes.len() - 1)
    }

    fn image(&self, operation: Operation, ty: Type, terms: [Term; 2], ranges: [Range; 2]) -> Range {
        self.budget.charge(3);
        let image =
            operation.image(ty, (self.ty(terms[0]), ranges[0]), (self.ty(terms[1]), ranges[1]));
        let is_zero =
            operation == Operation::Arithmetic(Arithmetic::Subtract) && terms[0] == terms[1];
        if is_zero { image.meet(Range { nan: true, ..Range::new(0, 0) }) } else { image }
    }

    /// Keeps only the values for which `term` lies in `range`, as far as ranges can tell.
    pub fn narrow(&mut self, term: Term, range: Range) -> Result<(), Impossible> {
        if range.covers(self.range(term)) {
            return Ok(());
        }
        self.restrict(term, range)?;
        // A second round passes on what one use of an operand has taught to its other uses.
        for _ in 0..2 {
            for index in (0..self.nodes.len()).rev() {
                if std::mem::take(&mut self.nodes[index].is_dirty) {
                    self.narrow_operands(index)?;
                }
            }
            self.share_orders()?;
            if !self.work_forward()? {
                break;
            }
        }
        Ok(())
    }

    /// Like [`Self::narrow`], but changes nothing if that is impossible.
    pub fn try_narrow(&mut self, term: Term, range: Range) -> bool {
        let before = self.nodes.clone();
        let is_possible = self.narrow(term, range).is_ok();
        if !is_possible {
            self.nodes = before;
        }
        is_possible
    }

    fn restrict(&mut self, term: Term, range: Range) -> Result<(), Impossible> {
        let node = &mut self.nodes[term.0];
        node.is_dirty |= !range.covers(node.range);
        node.range = node.range.meet(range);
        if node.range.is_empty() { Err(Impossible) } else { Ok(()) }
    }

    /// Returns whether some node is still narrower than its operands make it.
    fn work_forward(&mut self) -> Result<bool, Impossible> {
        let mut is_unsettled = false;
        for index in 0..self.nodes.len() {
            let Node { source: Source::Operation(operation, left, right), ty, range, .. } =
                self.nodes[index]
            else {
                continue;
            };
            let image =
                self.image(operation, ty, [left, right], [self.range(left), self.range(right)]);
            self.restrict(Term(index), image)?;
            self.nodes[index].is_dirty |= !range.covers(image);
            is_unsettled |= self.nodes[index].is_dirty;
        }
        Ok(is_unsettled)
    }

    /// `a < b`, `b < a` and the sign of `a - b` all tell of one order, which ranges do not hold.
    fn share_orders(&mut self) -> Result<(), Impossible> {
        let is_open = |term| self.range(term).low < self.range(term).high && !self.range(term).nan;
        let ordered = self.nodes.iter().enumerate().filter_map(|(index, node)| {
            let Source::Operation(operation, a, b) = node.source else { return None };
            let [below, zero, above] =
                [(Key::MIN, -1), (0, 0), (1, Key::MAX)].map(|(low, high)| Range::new(low, high));
            // What the node is if `a` is less than `b`, equal to it, or greater.
            let results = match (operation, node.ty) {
                _ if !is_open(a) || !is_open(b) || node.range.nan => return None,
                (Operation::Below { is_strict: true }, _) => [above, zero, zero],
                (Operation::Arithmetic(Arithmetic::Subtract), Type::U32 | Type::Time) => {
                    [zero, zero, above]
                }
                (Operation::Arithmetic(Arithmetic::Subtract), _) => [below, zero, above],
                _ => return None,
            };
            Some((Term(index), a, b, results))
        });
        let ordered: Vec<_> = ordered.take(SHARED_WITHIN).collect();
        for &(term, a, b, results) in &ordered {
            let is_possible = |order: usize| {
                ordered.iter().all(|&(other, c, d, results)| {
                    let order = if (c, d) == (a, b) { order } else { 2 - order };
                    ![(a, b), (b, a)].contains(&(c, d))
                        || !self.range(other).meet(results[order]).is_empty()
                })
            };
            let possible = (0..3).filter(|&it| is_possible(it)).map(|it| results[it]);
            self.restrict(term, possible.fold(Range::EMPTY, Range::hull))?;
        }
        Ok(())
    }

    fn narrow_operands(&mut self, index: usize) -> Result<(), Impossible> {
        let Node { source: Source::Operation(operation, left, right), ty, range: wanted, .. } =
            self.nodes[index]
        else {
            return Ok(());
        };
        let (first, second) = (self.range(left), self.range(right));
        if let (Operation::Below { is_strict }, false) = (operation, first.nan || second.nan) {
            // The usual guard needs no bisection.
            let (lower, upper, gap) = match wanted.value(ty).map(Value::is_true) {
                Some(true) => (left, right, Key::from(is_strict)),
                Some(false) => (right, left, Key::from(!is_strict)),
                None => return Ok(()),
            };
            self.restrict(lower, Range::new(Key::MIN, self.range(upper).high - gap))?;
            return self.restrict(upper, Range::new(self.range(lower).low + gap, Key::MAX));
        }
        for operand in [left, right] {
            let can_give = |part: Range| {
                let ranges =
                    [left, right].map(|it| if it == operand { part } else { self.range(it) });
                !self.image(operation, ty, [left, right], ranges).meet(wanted).is_empty()
            };
            let [first, second] = [left, right].map(|it| (self.ty(it), self.range(it)));
            let key =
                (operation, [first, second, (ty, wanted)], [left, right].map(|it| it == operand));
            let mut known = self.shaved.0.borrow_mut();
            if known.len() > MOST_SHAVED {
                known.clear();
            }
            self.budget.charge(3);
            let shaved = *known.entry(key).or_insert_with(|| shave(self.range(operand), can_give));
            self.restrict(operand, shaved)?;
        }
        Ok(())
    }

    /// Fixes `term` to one value, which is `preferred` if that will do.
    pub fn choose(&mut self, term: Term, preferred: Option<Value>) -> Value {
        let (ty, range) = (self.ty(term), self.range(term));
        let middle = range.low.midpoint(range.high);
        let upper = Range { low: middle, ..range };
        let ends = [middle, range.low, range.high].map(|key| value_at(ty, key));
        let mut candidates =
            preferred.into_iter().chain([range, upper].map(|it| it.example(ty))).chain(ends);
        candidates.find(|&it| self.try_narrow(term, Range::only(it))).unwrap_or(range.example(ty))
    }
}

/// Cuts off each end of `range` as far as `can_give` is false for all of that end.
fn shave(range: Range, can_give: impl Fn(Range) -> bool) -> Range {
    let Range { low, high, .. } = range;
    let nan = range.nan && can_give(Range::NAN);
    if low > high || !can_give(Range::new(low, high)) {
        return Range { nan, ..Range::EMPTY };
    }
    // The keys from `end` to the result, without that one, are known to give nothing.
    let inmost = |end: Key, mut kept: Key| {
        let gives = |key: Key| can_give(Range::new(end.min(key), end.max(key)));
        if gives(end) {
            return end;
        }
        let mut cut = end;
        while cut.abs_diff(kept) > 1 {
            let middle = cut.midpoint(kept);
            if gives(middle) { kept = middle } else { cut = middle }
        }
        kept
    };
    Range { low: inmost(low, high), high: inmost(high, low), nan }
}
