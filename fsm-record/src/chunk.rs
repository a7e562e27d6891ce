//! A run of frames that needs no other to be read, and so can be dropped or decoded alone.

use std::mem::{size_of, take};
use std::sync::Arc;

use fsm_runtime::Time;

use crate::agent::Log;
use crate::bytes::Put;
use crate::description::Description;
use crate::shape::Bounds;

#[derive(Default)]
pub struct Chunk {
    /// When each frame ended.
    pub times: Vec<Time>,
    /// For each frame, the streams that have something, and a 0. Each is its number and a patch
    /// to what it last had. An agent's traces are stream `2 * id + 1`, and its shapes the next.
    pub frames: Vec<u8>,
    /// Who was there and in which states, at the first frame and at each change. It is kept apart
    /// so that the timeline can be drawn without decoding every frame.
    pub changes: Vec<u8>,
    pub machines: Vec<Arc<Description>>,
    pub bounds: Bounds,
}

impl Chunk {
    /// Moves what an agent has gathered into the frame that is being ended.
    pub fn take_log(&mut self, id: u64, log: &mut Log) {
        let is_first = self.times.is_empty();
        for (stream, number) in [&mut log.traces, &mut log.shapes].into_iter().zip(2 * id + 1..) {
            if is_first {
                stream.previous.clear();
            }
            if !stream.current.is_empty() {
                self.frames.put_number(number);
                self.frames.put_patch(&stream.previous, &stream.current);
                std::mem::swap(&mut stream.previous, &mut stream.current);
                stream.current.clear();
            }
        }
        self.bounds.include(take(&mut log.bounds));
    }

    pub fn note_states(&mut self, id: u64, log: &Log) {
        self.begin_change(id, true);
        self.changes.put_text(&log.name);
        let machine = log.machine.as_ref().map(|machine| {
            let known = self.machines.iter().position(|known| Arc::ptr_eq(known, machine));
            known.unwrap_or_else(|| {
                self.machines.push(machine.clone());
                self.machines.len() - 1
            })
        });
        self.changes.put_number(machine.map_or(0, |index| index as u64 + 1));
        for states in [&log.active, &log.suspended] {
            self.changes.put_number(states.len() as u64);
            states.iter().for_each(|&state| self.changes.put_number(state.into()));
        }
    }

    /// The frame that is being ended is the agent's last.
    pub fn note_leaving(&mut self, id: u64) {
        self.begin_change(id, false);
    }

    fn begin_change(&mut self, id: u64, is_there: bool) {
        self.changes.put_number(self.times.len() as u64);
        self.changes.put_number(id);
        self.changes.push(is_there.into());
    }

    pub fn end_frame(&mut self, now: Time) {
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
