//! Working memory, which is kept between calls so that none allocates.

use std::collections::VecDeque;

use fsm_runtime::Time;

use super::prepared::Prepared;
use fsm_dsl::ir::{ChoiceId, EventId, LocalId, SensorId, StateId, Table, Value};

/// What lasts for one call into a machine. Each list has room for the most that it can hold.
#[derive(Debug)]
pub(super) struct Scratch {
    pub locals: Table<LocalId, Value>,
    /// A stack, since an argument may ask a sensor that has arguments.
    pub arguments: Vec<Value>,
    pub weights: Vec<f64>,
    /// The branches taken on the way to the target that was resolved last.
    pub branches_taken: Vec<(ChoiceId, usize)>,
    pub queue: VecDeque<Queued>,
    /// The fields of the queued events, in order.
    pub queued_fields: VecDeque<Value>,
    /// The fields of the event that is being handled.
    pub fields: Vec<Value>,
    /// Each sensor's last answer, and the `moment` at which it was given.
    pub answers: Table<SensorId, (u64, Value)>,
    /// Counts calls and actions, so that one addition makes every answer stale.
    pub moment: u64,
    /// The `round` in which each state was last entered.
    pub entered_in: Table<StateId, u64>,
    /// Counts calls and events.
    pub round: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Queued {
    Event { event: EventId, field_count: usize, was_deferred: bool },
    Completion { state: StateId, head_start: Time },
}

impl Scratch {
    pub fn new(machine: &Prepared) -> Self {
        let sizes = &machine.sizes;
        let blank = Value::Bool(false);
        let branches = machine.choices.values().map(|choice| choice.branches.len()).max();
        Self {
            locals: std::iter::repeat_n(blank, sizes.locals).collect(),
            arguments: Vec::with_capacity(sizes.arguments),
            weights: Vec::with_capacity(branches.unwrap_or(0)),
            branches_taken: Vec::with_capacity(machine.choices.len()),
            queue: VecDeque::with_capacity(sizes.queue),
            queued_fields: VecDeque::with_capacity(sizes.queue * sizes.event_fields),
            fields: Vec::with_capacity(sizes.event_fields),
            answers: machine.kept_slots.map(|_| (0, blank)),
            moment: 0,
            entered_in: machine.states.map(|_| 0),
            round: 0,
        }
    }
}
