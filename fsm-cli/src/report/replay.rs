//! The page of `fsm test --replay`: a row for each test, one test after another.

use std::mem::{replace, take};
use std::path::{Path, PathBuf};

use fsm_dsl::ir::{Program, Test};
use fsm_dsl::source::Sources;
use fsm_interpreter::testing::run_test_traced;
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

impl Replay {
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        check_output(path, inputs)?;
        let recorder = Recorder::new("fsm test").keep(Time::MAX);
        Ok(Self { path: path.to_owned(), recorder })
    }

    /// Runs the test once more, since its row is named after its outcome.
    pub fn add(&mut self, test: &Test, has_passed: bool, program: &Program, sources: &Sources) {
        let outcome = if has_passed { "" } else { "FAILED: " };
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
