//! The page of `--replay`, with a recording of each test.

use std::mem::take;
use std::path::{Path, PathBuf};

use fsm_dsl::ir::{Program, Test};
use fsm_dsl::legend::line_of;
use fsm_dsl::source::{Sources, Span};
use fsm_interpreter::testing::{Failure, run_test_traced};
use fsm_record::runs::{self, Runs};
use fsm_record::{Agent, Recorder};
use fsm_runtime::Time;
use fsm_runtime::support::{Described, Detail};
use fsm_runtime::trace::{Kind, Trace, Tracer};

use crate::console::{Console, printable, printable_path};
use crate::error::Error;
use crate::output::check_output;

pub struct Replay {
    path: PathBuf,
    runs: Runs,
    /// The tests that have lost their first frames.
    shortened: Vec<String>,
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

/// Gives each call into the machine a frame.
struct Framer {
    recorder: Recorder,
    agent: Agent,
    now: Time,
    /// Of the call that is under way.
    dt: Time,
    is_stopped: bool,
}

impl Mark {
    pub fn of(failure: &Failure, sources: &Sources) -> Self {
        let (labels, notes) = super::failure::mismatch(failure, sources);
        let (span, title) = match labels[..] {
            [only] => only,
            _ => (failure.span, "this is false"),
        };
        Self { time: failure.time, title: title.to_owned(), span, notes }
    }

    fn with_source(self, sources: &Sources) -> runs::Mark {
        let Self { time, title, span, notes } = self;
        let (text, (_, line)) = (sources.text(span.file), line_of(span, sources));
        let before = text[..span.start as usize].rsplit('\n').next().unwrap_or_default();
        let after = text[span.end as usize..].lines().next().unwrap_or_default();
        let source = [before, sources.snippet(span), after].map(str::to_owned);
        runs::Mark {
            time,
            title,
            place: format!("{}:{line}", sources.name(span.file)),
            source,
            notes,
        }
    }
}

impl Replay {
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        check_output(path, inputs)?;
        Ok(Self { path: path.to_owned(), runs: Runs::default(), shortened: Vec::new() })
    }

    /// Runs the test once more, with a tracer.
    pub fn add(&mut self, test: &Test, mark: Option<Mark>, program: &Program, sources: &Sources) {
        let mut recorder = self.runs.recorder(sources.name(test.span.file));
        let agent = recorder.agent(&test.name);
        let (now, dt) = Default::default();
        let mut framer = Framer { recorder, agent, now, dt, is_stopped: false };
        _ = run_test_traced(program, test, sources, &mut framer);

        // A machine that is done traces nothing, but the test's clock runs on.
        let Framer { mut recorder, now, is_stopped, .. } = framer;
        let rest = mark.as_ref().map_or(Time::ZERO, |mark| mark.time.saturating_sub(now));
        if is_stopped || !rest.is_zero() {
            recorder.end_frame(rest);
        }
        self.shortened.extend((recorder.frames_dropped() > 0).then(|| printable(&test.name)));
        self.runs.add(recorder, mark.map(|mark| mark.with_source(sources)));
    }

    /// With nothing to show, an older page stays as it is.
    pub fn save(self, console: &mut Console) -> Result<(), Error> {
        let path = printable_path(&self.path);
        if self.runs.is_empty() {
            console.warning(&format!("there is nothing to replay, so `{path}` was not written"));
            return Ok(());
        }
        for name in self.shortened {
            console
                .warning(&format!("\"{name}\" is too long for `{path}`, which has only its end"));
        }
        self.runs.save(&self.path).map_err(|cause| Error::Unwritable(self.path, cause))
    }
}

impl Tracer for Framer {
    fn trace(&mut self, trace: &Trace<'_>) {
        match trace.kind {
            Kind::Step { dt, .. } => self.dt = dt,
            Kind::Stop { .. } => self.is_stopped = true,
            _ => {}
        }
        self.agent.trace(trace);
    }

    fn fsm_detail(&mut self, legend: &dyn Described, detail: Detail<'_>) {
        self.agent.fsm_detail(legend, detail);
        if let Detail::End(_) = detail {
            self.now += self.dt;
            self.recorder.end_frame(take(&mut self.dt));
        }
    }
}
