use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fsm_runtime::support::{Described, Detail};
use fsm_runtime::trace::{Trace, Tracer};

use crate::description::Descriptions;
use crate::log::Log;
use crate::shape::Shape;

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

    fn log_of(&self, legend: &dyn Described) -> MutexGuard<'_, Log> {
        let mut log = lock(&self.log);
        if !log.machine.as_ref().is_some_and(|machine| machine.describes(legend)) {
            log.change_machine(lock(&self.descriptions).of(legend));
        }
        log
    }
}

impl Tracer for Agent {
    fn trace(&mut self, trace: &Trace<'_>) {
        self.log_of(trace.legend).trace(&trace.kind);
    }

    #[doc(hidden)]
    fn fsm_detail(&mut self, legend: &dyn Described, detail: Detail<'_>) {
        self.log_of(legend).detail(detail);
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent").finish_non_exhaustive()
    }
}
