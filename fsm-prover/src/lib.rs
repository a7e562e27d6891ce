//! Proves a claim about every run of a machine, or finds a run that breaks it.
//!
//! Each line of a claim becomes a *goal*: the failure of an `always` or a `never`, or what a `can`
//! asks for. `symbolic` seeks a goal in a set of runs that holds all real ones, so a goal that it
//! cannot reach is never met. `concrete` plays runs on the interpreter, and only such a run counts
//! as meeting one.
//!
//! Its API is internal and changes without notice.
#![doc(hidden)]

mod budget;
mod concrete;
mod problem;
mod range;
mod report;
mod symbolic;
mod tasks;
mod thresholds;

use std::fmt;

use fsm_dsl::ir::{Claim, Machine, Program};
use fsm_dsl::source::{Sources, Span};
use fsm_interpreter::Interpreter;

use budget::Budget;
use problem::Problem;
use symbolic::Precision;

/// The work that one claim may take, which is a second or two in a release build.
const BUDGET: f64 = 80e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Proved,
    Refuted,
    Vacuous,
    Undecided,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub verdict: Verdict,
    /// One line.
    pub message: String,
    /// The line that the verdict is about, or else the claim's name.
    pub span: Span,
    /// The story of a run has several lines.
    pub notes: Vec<String>,
    pub helps: Vec<String>,
    /// A `test` that plays the refuting run, for a file that imports the claim's.
    pub test: Option<String>,
    pub work: u64,
}

/// Decides a claim of a program that has no errors. `budget` multiplies the work that it may take.
pub fn prove(program: &Program, sources: &Sources, claim: &Claim, budget: f64) -> Report {
    decide(program, sources, claim, budget, |_| Precision::default())
}

/// Like [`prove`], but tracks every var and clock from the start, which is slower. Tests need it,
/// because a run that is found while little is tracked hides the faults of all the rest.
pub fn prove_eagerly(program: &Program, sources: &Sources, claim: &Claim, budget: f64) -> Report {
    decide(program, sources, claim, budget, Precision::of_everything)
}

fn decide(
    program: &Program,
    sources: &Sources,
    claim: &Claim,
    budget: f64,
    precision: fn(&Machine) -> Precision,
) -> Report {
    let limit = (BUDGET * budget) as u64;
    // To explain a verdict takes searches of its own.
    let budget = Budget::new(limit.saturating_add(limit / 2));
    let machine = &program.machines[claim.machine];
    let interpreter = Interpreter::new(machine);
    let all = machine.variants.ids().map(Some).filter(|_| claim.variant.is_none());
    let mut problems: Vec<Problem<'_>> = Vec::new();
    for variant in [claim.variant].into_iter().chain(all) {
        let problem = Problem::new(program, claim, variant, &interpreter, &budget);
        if problems.iter().all(|it| it.params != problem.params) {
            problems.push(problem);
        }
    }
    let mut tasks = tasks::of(&problems, precision);
    budget.within(limit, || tasks::settle(&problems, &mut tasks));
    let report = budget.within(limit / 2, || report::of(&problems, tasks, sources));
    Report { work: budget.spent(), ..report }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Proved => "proved",
            Self::Refuted => "refuted",
            Self::Vacuous => "vacuous",
            Self::Undecided => "undecided",
        })
    }
}
