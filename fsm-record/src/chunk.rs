//! A run of frames that needs no other to be read, and so can be dropped or decoded alone.

use std::mem::{size_of, swap, take};
use std::sync::Arc;

use fsm_runtime::Time;

use crate::bytes::Put;
use crate::description::Description;
use crate::log::Log;
use crate::shape::Bounds;

/// What an entry of [`Chunk::changes`] says of an agent.
enum Change {
    /// The frame is its last.
    Leaves,
    States,
    Deeds,
}

#[derive(Default)]
pub struct Chunk {
    /// What [`Recorder::keep`](crate::Recorder::keep) had counted when the last frame ended.
    pub counted_time: Time,
    /// When each frame ended.
    pub times: Vec<Time>,
    /// For each frame, the streams that have something, and a 0. Each is its number and a patch
    /// to what it last had. An agent's traces are stream `2 * id + 1`, and its shapes the next.
    pub frames: Vec<u8>,
    /// Who was there, in which states and with which deeds, at the first frame and at each change.
    /// It is kept apart so that the timeline can be drawn without decoding every frame.
    pub changes: Vec<u8>,
    pub machines: Vec<Arc<Description>>,
    pub bounds: Bounds,
}

impl Chunk {
    /// Moves a log's traces and shapes into the frame that is being ended.
    pub fn take_log(&mut self, id: u64, log: &mut Log) {
        let is_first = self.times.is_empty();
        for (stream, number) in [&mut log.traces, &mut log.shapes].into_iter().zip(2 * id + 1..) {
            if is_first {
                stream.previous.clear();
            }
            if !stream.current.is_empty() {
                self.frames.put_number(number);
                self.frames.put_patch(&stream.previous, &stream.current);
                swap(&mut stream.previous, &mut stream.current);
                stream.current.clear();
            }
        }
        self.bounds.include(take(&mut log.bounds));
    }

    /// The same for an agent, which has states and deeds as well.
    pub fn take_agent(&mut self, id: u64, log: &mut Log, now: Time) {
        let is_first = self.times.is_empty();
        log.end_frame(now, is_first);
        self.take_log(id, log);
        if is_first || log.noted_states.as_ref() != Some(&log.states) {
            self.note_states(id, log);
            log.noted_states = Some(log.states.clone());
        }
        let deeds = &mut log.deeds;
        if is_first || deeds.current != deeds.previous {
            self.begin_change(id, Change::Deeds);
            self.changes.put_text(&deeds.current);
        }
        swap(&mut deeds.previous, &mut deeds.current);
        deeds.current.clear();
    }

    fn note_states(&mut self, id: u64, log: &Log) {
        self.begin_change(id, Change::States);
        self.changes.put_text(&log.name);
        let machine = log.machine.as_ref().map(|machine| {
            let known = self.machines.iter().position(|known| Arc::ptr_eq(known, machine));
            known.unwrap_or_else(|| {
                self.machines.push(machine.clone());
                self.machines.len() - 1
            })
        });
        self.changes.put_number(machine.map_or(0, |index| index as u64 + 1));
        self.changes.push(log.states.is_whole.into());
        for states in [&log.states.active, &log.states.suspended] {
            self.changes.put_number(states.len() as u64);
            states.iter().for_each(|&state| self.changes.put_number(state.into()));
        }
    }

    /// The frame that is being ended is the agent's last.
    pub fn note_leaving(&mut self, id: u64) {
        self.begin_change(id, Change::Leaves);
    }

    fn begin_change(&mut self, id: u64, change: Change) {
        self.changes.put_number(self.times.len() as u64);
        self.changes.put_number(id);
        self.changes.push(change as u8);
    }

    pub fn end_frame(&mut self, now: Time, counted_time: Time) {
        self.counted_time = counted_time;
        self.frames.push(0);
        self.times.push(now);
    }

    pub fn shrink(&mut self) {
        self.times.shrink_to_fit();
        self.frames.shrink_to_fit();
        self.changes.shrink_to_fit();
    }

    pub fn memory(&self) -> usize {
        // A queue may have room for as many chunks again.
        2 * size_of::<Self>()
            + self.times.capacity() * size_of::<Time>()
            + self.machines.capacity() * size_of::<Arc<Description>>()
            + self.frames.capacity()
            + self.changes.capacity()
    }
}
