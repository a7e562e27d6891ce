//! The page of `fsm test --replay`: a row for each test, one test after another.

use std::mem::{replace, take};
use std::path::{Path, PathBuf};

use fsm_dsl::ir::{Program, Test};
use fsm_dsl::source::{Sources, Span};
use fsm_interpreter::testing::{Failure, run_test_traced};
use fsm_record::Recorder;
use fsm_runtime::Time;
use fsm_runtime::trace::{Kind, Trace, Tracer};

use crate::console::{Console, printable_path};
use crate::error::Error;
use crate::output::check_output;

pub struct Replay {
    path: PathBuf,
    recorder: Recorder,
}

/// What went wrong in a test, and when. The page opens at the first of these.
pub struct Mark {
    /// On the test's own clock. The mark is on the last frame that ends no later.
    pub time: Time,
    /// What is wrong with `span`, such as "this is false".
    pub title: String,
    /// The page shows its lines.
    pub span: Span,
    /// Each is shown below those, such as "`ammo` is 1".
    pub notes: Vec<String>,
}

impl Mark {
    pub fn of(failure: &Failure, sources: &Sources) -> Self {
        let (labels, notes) = super::failure::mismatch(failure, sources);
        let (span, title) =
            if let [only] = labels[..] { only } else { (failure.span, "this is false") };
        Self { time: failure.time, title: title.to_owned(), span, notes }
    }
}

impl Replay {
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        check_output(path, inputs)?;
        let recorder = Recorder::new("fsm test").keep(Time::MAX);
        Ok(Self { path: path.to_owned(), recorder })
    }

    /// Runs the test once more, since its row is named after its outcome.
    pub fn add(&mut self, test: &Test, mark: Option<Mark>, program: &Program, sources: &Sources) {
        let outcome = if mark.is_none() { "" } else { "FAILED: " };
        let recorder = &mut self.recorder;
        let mut agent = recorder.agent(format!("{outcome}{}", test.name));
        let mut dt = Time::ZERO;
        // Each step and each event gets a frame, so that every state in between can be seen.
        _ = run_test_traced(program, test, sources, &mut |trace: &Trace<'_>| {
            match trace.kind {
                Kind::Step { dt: next, .. } => recorder.end_frame(replace(&mut dt, next)),
                Kind::Event { .. } | Kind::Stop { .. } => recorder.end_frame(take(&mut dt)),
                _ => {}
            }
            agent.trace(trace);
        });
        drop(agent);
        recorder.end_frame(dt);
    }

    pub fn save(self, console: &mut Console) -> Result<(), Error> {
        if self.recorder.frames_dropped() > 0 {
            let path = printable_path(&self.path);
            console
                .warning(&format!("the tests are too long for `{path}`, which has only their end"));
        }
        self.recorder.save(&self.path).map_err(|cause| Error::Unwritable(self.path, cause))
    }
}
