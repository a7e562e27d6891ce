//! The values that one call works out, as a graph with a range at each node.
//!
//! A guard narrows the node that it reads. That spreads back to the operands, and on to all else
//! that was made of them.

use fsm_dsl::ir::{Type, Value};

use super::Impossible;
use crate::budget::Budget;
use crate::range::{Key, Operation, Range, value_at};

/// How far back an equal node is looked for. To miss one only loses precision.
const SHARED_WITHIN: usize = 64;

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
}

impl<'a> Terms<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { nodes: Vec::with_capacity(16), budget }
    }

    pub fn with_budget(self, budget: &Budget) -> Terms<'_> {
        Terms { nodes: self.nodes, budget }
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
        operation.image(ty, (self.ty(terms[0]), ranges[0]), (self.ty(terms[1]), ranges[1]))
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
            self.nodes[index].is_dirty = !range.covers(image);
            is_unsettled |= self.nodes[index].is_dirty;
        }
        Ok(is_unsettled)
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
            let shaved = shave(self.range(operand), can_give);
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
