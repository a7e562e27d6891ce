//! Which states of an agent are active.

use fsm_runtime::trace::Kind;

use crate::description::Description;

#[derive(Clone, Default, PartialEq)]
pub struct States {
    /// Sorted. It holds the machine's own 0 while that runs.
    pub active: Vec<u32>,
    /// Those of `active` in which time stands still.
    pub suspended: Vec<u32>,
    /// False if more states may be active. A start or a snapshot shows them all.
    pub is_whole: bool,
}

impl States {
    /// Follows the traces, which is all there is of a machine that tells no snapshots.
    pub fn follow(&mut self, machine: &Description, kind: &Kind<'_>) {
        match *kind {
            Kind::Start { .. } => {
                *self = Self { active: vec![0], is_whole: true, ..Self::default() }
            }
            Kind::Stop { .. } => *self = Self { is_whole: true, ..Self::default() },
            Kind::Entered { state, .. } => self.activate(machine, state.id),
            Kind::Exited { state, .. } => self.deactivate(|other| other == state.id),
            Kind::Tried { rule, .. } if !rule.is_branch => self.find(machine, rule.state.id),
            Kind::Step { .. } | Kind::Event { .. } => self.find(machine, 0),
            Kind::PassedOver { state, .. } | Kind::Deferred { state, .. } => {
                self.find(machine, state.id);
            }
            Kind::Suspended { state, .. } | Kind::Resumed { state, .. } => {
                self.find(machine, state.id);
                self.suspended.retain(|&other| other != state.id);
                self.suspended.extend(matches!(kind, Kind::Suspended { .. }).then_some(state.id));
            }
            _ => {}
        }
    }

    /// A state is in use. If that is news, the machine was loaded, or was running before.
    fn find(&mut self, machine: &Description, state: u32) {
        self.is_whole &= self.active.contains(&state);
        self.activate(machine, state);
    }

    fn activate(&mut self, machine: &Description, state: u32) {
        if self.active.contains(&state) {
            return;
        }
        if let Some(parent) = machine.parent(state) {
            self.activate(machine, parent);
            if !machine.is_region(state) {
                self.deactivate(|other| other != parent && machine.is_within(other, parent));
            }
        }
        self.active.insert(self.active.partition_point(|&other| other < state), state);
    }

    fn deactivate(&mut self, is_left: impl Fn(u32) -> bool) {
        self.active.retain(|&state| !is_left(state));
        self.suspended.retain(|&state| !is_left(state));
    }
}
