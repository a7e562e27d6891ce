//! A state whose children follow one another on timers, and whose last child leaves it.

use super::NeverChecker;
use super::deadline::Deadline;
use crate::analysis::solver::LONGEST;
use crate::ir::*;

impl NeverChecker<'_> {
    /// When the state is left at the latest, whichever child it starts in.
    pub fn end_of_timeline(&mut self, state: StateId) -> Option<Deadline> {
        if let Some(&known) = self.timelines.get(&state) {
            return known;
        }
        let end = self.follow_timeline(state).filter(|_| !self.can_be_rewound(state));
        self.timelines.insert(state, end);
        end
    }

    fn follow_timeline(&mut self, state: StateId) -> Option<Deadline> {
        let machine = self.machine;
        let State { kind: StateKind::Compound, children, .. } = &machine.states[state] else {
            return None;
        };
        // From the entry of each child. Only timelines that run in the order written are followed.
        let mut ends: Vec<Option<Deadline>> = vec![None; children.len()];
        for (position, &child) in children.iter().enumerate().rev() {
            if state == StateId::ROOT && machine.states[child].kind == StateKind::Final {
                continue;
            }
            // A child that can be suspended may last for any length of time.
            machine.suspender(child).is_none().then_some(())?;
            let own = self
                .deadline(child)
                .filter(|it| !it.can_be_delayed && !machine.rules[it.rule].stops_when_done)?;
            let mut latest = own;
            for (_, rule) in machine.subtree(child).flat_map(|it| machine.rules_of(it)) {
                self.context.budget.spend(1).then_some(())?;
                let onward =
                    self.context.ends_of(rule).into_iter().filter(|&end| {
                        machine.is_inside(end, state) && !machine.is_inside(end, child)
                    });
                for end in onward {
                    let next = children.partition_point(|&it| it <= end) - 1;
                    (next > position).then_some(())?;
                    if let Some(rest) = ends[next].filter(|it| own.time + it.time > latest.time) {
                        latest = Deadline { time: LONGEST.min(own.time + rest.time), ..rest };
                    }
                }
            }
            ends[position] = Some(latest);
        }
        ends.into_iter().flatten().max_by_key(|end| end.time)
    }

    /// Whether a rule of the state, or of one around it, can go to a state inside it.
    pub fn can_be_rewound(&self, state: StateId) -> bool {
        let machine = self.machine;
        machine.path_up(state).flat_map(|it| machine.rules_of(it)).any(|(_, rule)| {
            !self.context.budget.spend(1)
                || self.context.ends_of(rule).iter().any(|&end| machine.is_inside(end, state))
        })
    }
}
