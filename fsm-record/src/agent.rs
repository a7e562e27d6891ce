use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fsm_runtime::trace::{Kind, Trace, Tracer};

use crate::description::{Description, Descriptions};
use crate::shape::{Bounds, Shape};
use crate::traces;

/// The most bytes of traces, and of shapes, that one agent adds to a frame. It bounds the memory
/// of a game that stops ending frames.
const MOST_IN_A_FRAME: usize = 1 << 20;

/// One row of the replay: a [`Tracer`] for one machine, and a pen for its shapes.
///
/// It can live in a host, on any thread. Clones write to the same row, which ends with the frame
/// in which the last of them is dropped.
///
/// ```
/// # use fsm_lang::{Time, record::*};
/// # let mut recorder = Recorder::new("Cellar");
/// let guard = recorder.agent("guard");
/// let pen = guard.clone();
/// std::thread::spawn(move || pen.draw(Shape::point([1.0, 2.0]))).join().unwrap();
/// recorder.end_frame(Time::frame(60));
/// ```
#[derive(Clone)]
pub struct Agent {
    log: Arc<Mutex<Log>>,
    descriptions: Arc<Mutex<Descriptions>>,
}

/// What an agent has gathered in the current frame.
#[derive(Default)]
pub(crate) struct Log {
    pub name: String,
    pub traces: Stream,
    pub shapes: Stream,
    pub bounds: Bounds,
    pub machine: Option<Arc<Description>>,
    /// Sorted. It holds the machine's own 0 while that runs.
    pub active: Vec<u32>,
    /// Those of `active` in which time stands still.
    pub suspended: Vec<u32>,
    /// Whether `machine` or `active` may differ from what was last kept.
    pub has_changed: bool,
}

#[derive(Default)]
pub(crate) struct Stream {
    pub current: Vec<u8>,
    /// What was last kept, to which the next frame is compared.
    pub previous: Vec<u8>,
}

/// A panic in a value's `Debug` must not cost the recording of what led up to it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Agent {
    pub(crate) fn new(log: Arc<Mutex<Log>>, descriptions: Arc<Mutex<Descriptions>>) -> Self {
        Self { log, descriptions }
    }

    /// Adds a shape to this frame. The first shows where the agent is: a click there picks it.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// let guard = recorder.agent("guard");
    /// guard.draw(Shape::circle([4.0, 6.0], 0.5).filled());
    /// guard.draw(Shape::cone([4.0, 6.0], [1.0, 0.0], 0.6, 12.0));
    /// ```
    pub fn draw(&self, shape: Shape) {
        lock(&self.log).draw(&shape);
    }
}

impl Tracer for Agent {
    fn trace(&mut self, trace: &Trace<'_>) {
        let log = &mut *lock(&self.log);
        if !log.machine.as_ref().is_some_and(|machine| machine.describes(trace.legend)) {
            log.machine = Some(lock(&self.descriptions).of(trace.legend));
            // The numbers of another machine's rules and states would be misread.
            log.traces.current.clear();
            log.active.clear();
            log.suspended.clear();
            log.has_changed = true;
        }
        log.follow(&trace.kind);
        let bytes = &mut log.traces.current;
        if bytes.len() < MOST_IN_A_FRAME {
            traces::write(&trace.kind, bytes);
            bytes.extend((bytes.len() >= MOST_IN_A_FRAME).then_some(traces::CUT_SHORT));
        }
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent").finish_non_exhaustive()
    }
}

impl Log {
    pub fn draw(&mut self, shape: &Shape) {
        if self.shapes.current.len() < MOST_IN_A_FRAME {
            shape.write(&mut self.shapes.current, &mut self.bounds);
        }
    }

    fn follow(&mut self, kind: &Kind<'_>) {
        match *kind {
            Kind::Start { .. } => {
                (self.active, self.suspended, self.has_changed) = (vec![0], Vec::new(), true)
            }
            Kind::Entered { state, .. } => self.activate(state.id),
            Kind::Exited { state, .. } => self.deactivate(|_, other| other == state.id),
            Kind::Stop { .. } => self.deactivate(|_, _| true),
            // This finds the states of a machine that was loaded, or was running before.
            Kind::Tried { rule, .. } if !rule.is_branch => self.activate(rule.state.id),
            Kind::Step { .. } => self.activate(0),
            Kind::PassedOver { state, .. } | Kind::Deferred { state, .. } => {
                self.activate(state.id)
            }
            Kind::Suspended { state, .. } | Kind::Resumed { state, .. } => {
                self.activate(state.id);
                self.suspended.retain(|&other| other != state.id);
                self.suspended.extend(matches!(kind, Kind::Suspended { .. }).then_some(state.id));
                self.has_changed = true;
            }
            _ => {}
        }
    }

    fn activate(&mut self, state: u32) {
        if self.active.binary_search(&state).is_ok() {
            return;
        }
        let parent = self.machine.as_ref().and_then(|machine| machine.parent(state));
        if let Some(parent) = parent {
            self.activate(parent);
            self.deactivate(|machine, other| {
                !machine.is_region(state) && other != parent && machine.is_within(other, parent)
            });
        }
        self.active.insert(self.active.partition_point(|&other| other < state), state);
        self.has_changed = true;
    }

    fn deactivate(&mut self, is_left: impl Fn(&Description, u32) -> bool) {
        if let Some(machine) = &self.machine {
            self.active.retain(|&state| !is_left(machine, state));
            self.suspended.retain(|&state| !is_left(machine, state));
            self.has_changed = true;
        }
    }
}
