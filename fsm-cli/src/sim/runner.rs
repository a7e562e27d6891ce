//! One version of the files, and a run of its machine.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fsm_dsl::Compilation;
use fsm_dsl::ir::{Machine, MachineId, Program, TestStep, TestStepKind, VariantId};
use fsm_dsl::source::FileId;
use fsm_interpreter::Interpreter;
use fsm_interpreter::testing::Session;
use fsm_runtime::Time;
use fsm_runtime::trace::Tracer;

use super::story::Story;
use super::typed::{Typed, is_cut_short};
use crate::console::{GOOD, STRONG};
use crate::report::history::leaves;
use crate::snapshot::{self, Snapshot};
use crate::subject::Subject;

/// How many calls `expect calls` can check at once.
const MOST_CALLS: usize = 1000;

pub struct Runner {
    pub files: Snapshot,
    pub subject: Subject,
    pub program: Program,
    pub session: Session,
    machine: MachineId,
    variant: Option<VariantId>,
    interpreter: Interpreter,
    /// What traces call the file.
    home: String,
    /// The lines so far that bear on how the next is compiled. The rest are left out, so that a
    /// line takes no longer as the script grows.
    context: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    /// It has all been done, but an `expect` was false.
    Failed,
    /// It has errors, and nothing has been done.
    Refused,
    /// Only part of it has been done.
    CutShort,
}

impl Runner {
    pub fn new(
        files: Snapshot,
        mut compilation: Compilation,
        subject: Subject,
        interrupt: &Arc<AtomicBool>,
    ) -> Result<Self, String> {
        let program = compilation.program.take().ok_or_else(|| snapshot::errors(&compilation))?;
        let (machine, variant) = subject.find(&program)?;
        let sources = &compilation.sources;
        let interpreter = Interpreter::traceable(&program, &program.machines[machine], sources);
        let mut session = Session::new(interpreter.clone(), &program, machine, variant, MOST_CALLS);
        session.interrupt = Arc::clone(interrupt);
        let (home, context) = (sources.name(FileId(0)).to_owned(), String::new());
        Ok(Self { files, subject, program, session, machine, variant, interpreter, home, context })
    }

    pub fn machine(&self) -> &Machine {
        &self.program.machines[self.machine]
    }

    /// Goes back to before the first statement.
    pub fn rewind(&mut self) {
        let (interpreter, interrupt) = (self.interpreter.clone(), self.session.interrupt.clone());
        self.session =
            Session::new(interpreter, &self.program, self.machine, self.variant, MOST_CALLS);
        self.session.interrupt = interrupt;
        self.context.clear();
    }

    /// Adds to `said` what went wrong and, if it `narrates`, what happened.
    pub fn perform(&mut self, text: &str, narrates: bool, said: &mut String) -> Outcome {
        let typed = Typed::compile(&mut self.files, &self.subject, &self.context, text);
        let (program, test) = match typed.test() {
            Ok(compiled) => compiled,
            Err(errors) => {
                *said += &errors;
                return Outcome::Refused;
            }
        };
        let steps: Vec<_> = test.steps.iter().filter(|step| typed.holds(step)).collect();
        let stops = steps.iter().any(|step| matches!(step.kind, TestStepKind::Stop));
        // Strings are numbered in the order in which they first appear.
        if self.session.brain().is_none() || stops || text.contains('"') {
            self.context += &format!("{text}\n");
        }
        self.session.seed = test.seed;

        let (mut outcome, mut is_status_due) = (Outcome::Passed, false);
        for step in steps {
            let mut story = self.story_of(step);
            let tracer = narrates.then_some(&mut story as &mut dyn Tracer);
            let result = self.session.perform(program, step, tracer);
            if narrates && moves(step) {
                *said += &story.finish();
                is_status_due = true;
            }
            match result {
                Ok(()) if narrates && is_expectation(step) => {
                    *said += &format!("{GOOD}ok{GOOD:#}\n")
                }
                Ok(()) => {}
                Err(failure) => {
                    *said += &typed.failure(&failure);
                    if is_cut_short(&failure) {
                        return Outcome::CutShort;
                    }
                    outcome = Outcome::Failed;
                }
            }
        }
        if is_status_due {
            *said += &self.status();
        }
        // A line of strings may bring new ones, which `:show` has to know.
        self.program.texts = program.texts.clone();
        outcome
    }

    /// One line: the time and the active states.
    pub fn status(&self) -> String {
        let (now, active) = (self.session.now(), leaves(self.machine(), &self.session.active()));
        match self.session.brain() {
            None => "not started\n".to_owned(),
            Some(_) if active.is_empty() => format!("at {now}, stopped\n"),
            Some(_) if self.session.is_running() => {
                format!("at {now} in {STRONG}{active}{STRONG:#}\n")
            }
            Some(_) => format!("at {now} in {STRONG}{active}{STRONG:#}, done\n"),
        }
    }

    fn story_of(&self, step: &TestStep) -> Story {
        let now = self.session.now();
        let length = match &step.kind {
            TestStepKind::Step(length) | TestStepKind::Run { total: length, .. } => {
                self.session.value(length).map_or(Time::ZERO, |length| length.time())
            }
            _ => Time::ZERO,
        };
        Story::new(self.home.clone(), now, now + length)
    }
}

fn moves(step: &TestStep) -> bool {
    use TestStepKind::*;
    matches!(step.kind, Start | Stop | Step(_) | Run { .. } | Send(..))
}

fn is_expectation(step: &TestStep) -> bool {
    matches!(step.kind, TestStepKind::Expect(_) | TestStepKind::ExpectCalls(_))
}
