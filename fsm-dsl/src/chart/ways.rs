//! The ways that lead to the jumps of a block: in words, and as a trace tells them.
//!
//! A trace does not name jumps, but it gives a verdict on each arm of an `if` that is tried.

use super::label::Labels;
use crate::ir::{Expr, Jump, Statement, StatementKind, walk_block};

/// Behind more arms of an `if` than this, `else` stands for all their guards. Each label of a chain
/// would otherwise be longer than the last.
const MOST_NEGATED: usize = 3;
/// With more ways to one place than this, only the target tells jumps apart.
const MOST_VERDICTS: usize = 16;

/// The verdicts of which one is the last before some place in a block: the site of an arm, and
/// whether it is taken. It is empty if nothing leads there, and `None` if no verdict need come first.
type Last = Option<Vec<(u32, bool)>>;

/// The guards on the way to some place, each with whether it is true there.
type Path<'a> = Vec<(&'a Expr, bool)>;

pub struct Way<'a> {
    pub jump: &'a Jump,
    /// The trigger, and then a condition on each line.
    pub label: String,
    pub after: Last,
}

struct Walk<'a> {
    labels: Labels<'a>,
    ways: Vec<Way<'a>>,
    /// Of the `break`s of the innermost loop.
    breaks: Last,
}

/// One for each jump, in the order written.
pub fn through<'a>(block: &'a [Statement], trigger: &str, labels: Labels<'a>) -> Vec<Way<'a>> {
    let mut walk = Walk { labels, ways: Vec::new(), breaks: Some(Vec::new()) };
    walk.block(block, trigger, None);
    walk.ways
}

impl<'a> Walk<'a> {
    fn block(&mut self, block: &'a [Statement], label: &str, last: Last) -> Last {
        let (before, mut breaks) = (self.ways.len(), Vec::new());
        block.iter().fold(last, |last, statement| {
            let is_jump = matches!(statement.kind, StatementKind::Jump(_));
            let otherwise = if is_jump && self.ways.len() > before { "\nelse" } else { "" };
            let label = format!("{label}{otherwise}{}", self.past_breaks(&breaks));
            find_breaks(statement, &mut Vec::new(), &mut breaks);
            self.statement(statement, &label, last)
        })
    }

    /// The conditions under which none of these `break`s is taken. A `break` has no arrow of its
    /// own, so the order of the arrows cannot say that.
    fn past_breaks(&self, breaks: &[Path<'_>]) -> String {
        if breaks.iter().map(Vec::len).sum::<usize>() > MOST_NEGATED {
            return "\nunless it breaks".to_owned();
        }
        let opposite = |&(guard, is_true): &(&Expr, bool)| match is_true {
            true => self.labels.negated(guard),
            false => self.labels.text(guard.span),
        };
        let line = |path: &Path<'_>| {
            format!("\nif {}", path.iter().map(opposite).collect::<Vec<_>>().join(" || "))
        };
        breaks.iter().map(line).collect()
    }

    fn statement(&mut self, statement: &'a Statement, label: &str, mut last: Last) -> Last {
        let (labels, mut ends) = (self.labels, Some(Vec::new()));
        match &statement.kind {
            StatementKind::Jump(jump) => {
                self.ways.push(Way { jump, label: label.to_owned(), after: last.clone() });
                if labels.machine.can_fail(jump.target) { last } else { ends }
            }
            StatementKind::If { arms, otherwise } if can_leave(statement) => {
                let past = |count: usize| {
                    if count > MOST_NEGATED {
                        return format!("{label}\nelse");
                    }
                    let negated = arms[..count].iter().map(|arm| labels.negated(&arm.guard));
                    negated.fold(label.to_owned(), |label, guard| format!("{label}\nif {guard}"))
                };
                for (index, arm) in arms.iter().enumerate() {
                    let taken = format!("{}\nif {}", past(index), labels.text(arm.guard.span));
                    let verdict = |is_taken| arm.site.map(|site| vec![(site.0, is_taken)]);
                    ends = either(
                        ends,
                        self.block(&arm.block, &taken, verdict(true).or(last.clone())),
                    );
                    last = verdict(false).or(last);
                }
                either(ends, self.block(otherwise, &past(arms.len()), last))
            }
            StatementKind::Breakable(block) => {
                let outer = std::mem::replace(&mut self.breaks, ends);
                let last = self.block(block, label, last);
                either(last, std::mem::replace(&mut self.breaks, outer))
            }
            StatementKind::Break => {
                self.breaks = either(self.breaks.take(), last);
                ends
            }
            StatementKind::If { .. }
            | StatementKind::Call(..)
            | StatementKind::Assign(..)
            | StatementKind::Let(..)
            | StatementKind::Raise(..)
            | StatementKind::For(_)
            | StatementKind::Tick(_)
            | StatementKind::Timer(..) => last,
        }
    }
}

/// Adds the way to each `break` that leaves `statement`, until there are too many to spell out.
fn find_breaks<'a>(statement: &'a Statement, path: &mut Path<'a>, breaks: &mut Vec<Path<'a>>) {
    if let StatementKind::If { arms, otherwise } = &statement.kind {
        let outer = path.len();
        for arm in arms {
            path.push((&arm.guard, true));
            arm.block.iter().for_each(|it| find_breaks(it, path, breaks));
            path.pop();
            path.push((&arm.guard, false));
        }
        otherwise.iter().for_each(|it| find_breaks(it, path, breaks));
        path.truncate(outer);
    } else if matches!(statement.kind, StatementKind::Break) && breaks.len() <= MOST_NEGATED {
        breaks.push(path.clone());
    }
}

fn can_leave(statement: &Statement) -> bool {
    let mut can = false;
    walk_block(std::slice::from_ref(statement), &mut |it| {
        can |= matches!(it.kind, StatementKind::Jump(_) | StatementKind::Break);
    });
    can
}

fn either(one: Last, other: Last) -> Last {
    let mut all = [one?, other?].concat();
    all.sort_unstable();
    all.dedup();
    (all.len() <= MOST_VERDICTS).then_some(all)
}
