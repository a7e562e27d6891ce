//! The events that one brain's states keep.

use fsm_dsl::ir::{EventId, StateId, Value};

/// Both lists are in the order of arrival, and have room for the most that they can hold.
#[derive(Debug)]
pub(super) struct Deferred {
    /// Each with the state that keeps it, and the number of its fields.
    events: Vec<(StateId, EventId, usize)>,
    fields: Vec<Value>,
}

impl Deferred {
    pub fn new(events: usize, fields: usize) -> Self {
        Self { events: Vec::with_capacity(events), fields: Vec::with_capacity(fields) }
    }

    pub fn iter(&self) -> impl Iterator<Item = (StateId, EventId, &[Value])> {
        self.events.iter().scan(&self.fields[..], |rest, &(state, event, field_count)| {
            Some((state, event, rest.split_off(..field_count)?))
        })
    }

    pub fn push(&mut self, state: StateId, event: EventId, fields: &[Value]) {
        self.events.push((state, event, fields.len()));
        self.fields.extend(fields);
    }

    /// Takes out all that `state` keeps.
    pub fn release(&mut self, state: StateId, mut take: impl FnMut(EventId, &[Value])) {
        let mut first = 0;
        self.events.retain(|&(owner, event, field_count)| {
            if owner == state {
                take(event, self.fields.drain(first..first + field_count).as_slice());
            } else {
                first += field_count;
            }
            owner != state
        });
    }
}

/// A copy has the same room, so that running it allocates nothing either.
impl Clone for Deferred {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.events.capacity(), self.fields.capacity());
        copy.events.extend(&self.events);
        copy.fields.extend(&self.fields);
        copy
    }
}
