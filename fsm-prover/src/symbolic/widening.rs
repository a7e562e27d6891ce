//! Keeps a var or a count that takes many values from giving a state for each.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use fsm_dsl::ir::{ExprKind, Type};

use super::model::Model;
use super::precision::Detail;
use super::state::{Control, Data, Slot};
use super::zone::UNBOUNDED;
use crate::range::{Key, Range};
use crate::thresholds::thresholds;

#[derive(Default)]
pub struct Widening {
    seen: BTreeMap<Detail, Seen>,
    /// Those that have had more values than their level keeps.
    pub widened: BTreeSet<Detail>,
}

struct Seen {
    exact: HashSet<Range>,
    /// With the ends of the exact ranges, so that no range grows back over those.
    thresholds: BTreeSet<Key>,
    all: Range,
}

impl Widening {
    pub fn widen(&mut self, model: &Model<'_>, control: &Control, data: &mut Data) {
        for (slot, range) in control.slots.iter().zip(&mut data.values) {
            let &Slot::Var(var) = slot else { continue };
            let ty = model.machine.vars[var].ty.when_read();
            if !matches!(ty, Type::Bool | Type::Enum(_)) {
                let is_read = |it: &ExprKind| matches!(*it, ExprKind::Var(id) if id == var);
                self.round_out(model, Detail::Var(var), range, || {
                    (
                        thresholds(model.problem, ty, is_read),
                        Range::of_type(model.problem.program, ty),
                    )
                });
            }
        }
        for ((counter, constants), range) in model.counters.iter().zip(&mut data.counters) {
            let highest = constants.iter().copied().max().unwrap_or(0);
            // A plain count never comes back, so this loses nothing.
            if counter.minus.is_none() && range.low > highest {
                *range = Range::new(highest + 1, UNBOUNDED);
                continue;
            }
            self.round_out(model, Detail::Counter(*counter), range, || {
                let keys = constants.iter().flat_map(|key| key - 1..=key + 1).collect();
                (keys, Range::new(-UNBOUNDED, UNBOUNDED))
            });
        }
    }

    /// The first ranges stay as they are. Later ones grow to the thresholds around them.
    fn round_out(
        &mut self,
        model: &Model<'_>,
        detail: Detail,
        range: &mut Range,
        limits: impl FnOnce() -> (Vec<Key>, Range),
    ) {
        let Seen { exact, thresholds, all } = self.seen.entry(detail).or_insert_with(|| {
            let (thresholds, all) = limits();
            Seen { exact: HashSet::new(), thresholds: thresholds.into_iter().collect(), all }
        });
        if exact.len() < 4 << (2 * model.precision.level(detail)) {
            exact.insert(*range);
            thresholds.extend([range.low, range.high]);
        } else if !exact.contains(range) && range.low <= range.high {
            let low = thresholds.range(..=range.low).next_back().unwrap_or(&all.low);
            let high = thresholds.range(range.high..).next().unwrap_or(&all.high);
            (range.low, range.high) = (*low, *high);
            self.widened.insert(detail);
        }
    }
}
