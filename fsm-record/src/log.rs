//! What an agent gathers in a frame.

use std::mem::{replace, swap, take};
use std::sync::Arc;

use fsm_runtime::Time;
use fsm_runtime::support::Detail;
use fsm_runtime::trace::Kind;

use crate::description::Description;
use crate::shape::{self, Bounds, Shape};
use crate::states::States;
use crate::traces::{self, Tag};

/// The most bytes of traces, and of shapes, that one agent adds to a frame. It bounds the memory
/// of a game that stops ending frames.
const MOST_IN_A_FRAME: usize = 1 << 20;

#[derive(Default)]
pub struct Log {
    pub name: String,
    pub machine: Option<Arc<Description>>,
    pub traces: Stream<Vec<u8>>,
    pub shapes: Stream<Vec<u8>>,
    /// The names of the frame's events and actions, each once, as in `Hit fire() `.
    pub deeds: Stream<String>,
    pub states: States,
    /// What the last chunk was told, unless the machine has changed since.
    pub noted_states: Option<States>,
    pub bounds: Bounds,
    /// The last whole snapshot.
    snapshot: Vec<u8>,
    /// When the frame of that snapshot ended, and whether it had a step. `None` in that frame.
    snapshot_frame: Option<(Time, bool)>,
    /// The snapshot that is being told.
    next_snapshot: (States, Vec<u8>),
    /// Where the traces of the current call begin.
    call_start: usize,
    has_stepped: bool,
}

#[derive(Default)]
pub struct Stream<T> {
    pub current: T,
    /// What was last kept, to which the next frame is compared.
    pub previous: T,
}

impl Log {
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn change_machine(&mut self, machine: Arc<Description>) {
        // The numbers of another machine's rules and states would be misread.
        if !take(&mut self.traces.current).is_empty() {
            Tag::Gap.write(0, "", &[], &mut self.traces.current);
        }
        (self.machine, self.noted_states, self.call_start) = (Some(machine), None, 0);
        (self.states, self.snapshot, self.next_snapshot) = Default::default();
    }

    pub fn draw(&mut self, shape: &Shape) {
        let write = |bytes: &mut _| shape.write(bytes, &mut self.bounds);
        add(&mut self.shapes.current, write, |bytes| bytes.push(shape::CUT_SHORT));
    }

    pub fn trace(&mut self, kind: &Kind<'_>) {
        if let Some(machine) = &self.machine {
            self.states.follow(machine, kind);
        }
        match *kind {
            Kind::Step { .. } => self.has_stepped = true,
            Kind::Stop { .. } => self.snapshot.clear(),
            Kind::Event { name, .. } => self.add_deed(name, " "),
            Kind::Action { name, .. } => self.add_deed(name, "() "),
            _ => {}
        }
        self.add_trace(|bytes| traces::write(kind, bytes));
    }

    pub fn detail(&mut self, detail: Detail<'_>) {
        let (states, snapshot) = &mut self.next_snapshot;
        match detail {
            Detail::Ran(..) | Detail::Share(..) => {
                self.add_trace(|bytes| traces::write_detail(detail, bytes));
            }
            Detail::Active(state, is_still) => {
                // The machine itself comes first.
                if state == 0 {
                    states.active.clear();
                    states.suspended.clear();
                    snapshot.clear();
                }
                states.active.push(state.into());
                states.suspended.extend(is_still.then_some(u32::from(state)));
            }
            _ => traces::write_detail(detail, snapshot),
        }
        if let Detail::End(_) = detail {
            self.end_call();
        }
    }

    fn end_call(&mut self) {
        let (states, snapshot) = &mut self.next_snapshot;
        let was_followed = self.states.is_whole && self.states.active == states.active;
        states.is_whole = true;
        swap(&mut self.states, states);
        swap(&mut self.snapshot, snapshot);
        self.snapshot_frame = None;
        if !was_followed && (1..MOST_IN_A_FRAME).contains(&self.call_start) {
            let call = self.traces.current.split_off(self.call_start);
            Tag::Gap.write(0, "", &[], &mut self.traces.current);
            self.traces.current.extend(call);
        }
        self.add_trace(|bytes| Tag::End.write(0, "", &[], bytes));
        self.call_start = self.traces.current.len();
    }

    /// Puts the last snapshot before the traces, where it has the same place in each frame. A frame
    /// with no traces needs none, unless it begins a chunk.
    pub fn end_frame(&mut self, now: Time, begins_chunk: bool) {
        let has_stepped = replace(&mut self.has_stepped, false);
        let (then, is_exact) = *self.snapshot_frame.get_or_insert((now, has_stepped));
        let bytes = &mut self.traces.current;
        if !self.snapshot.is_empty() && (begins_chunk || !bytes.is_empty()) {
            let length = bytes.len();
            Tag::Age.write(is_exact.into(), "", &[now.saturating_sub(then).into()], bytes);
            bytes.extend_from_slice(&self.snapshot);
            bytes.rotate_left(length);
        }
        self.call_start = 0;
    }

    fn add_trace(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        add(&mut self.traces.current, write, |bytes| Tag::CutShort.write(0, "", &[], bytes));
    }

    fn add_deed(&mut self, name: &str, end: &str) {
        let deeds = &mut self.deeds.current;
        if !deeds.split_inclusive(' ').any(|deed| deed.strip_suffix(end) == Some(name)) {
            deeds.extend([name, end]);
        }
    }
}

/// Writes to a stream that has room, and marks it as cut short when it has none left.
fn add(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>), mark: impl FnOnce(&mut Vec<u8>)) {
    if bytes.len() < MOST_IN_A_FRAME {
        write(bytes);
        if bytes.len() >= MOST_IN_A_FRAME {
            mark(bytes);
        }
    }
}
