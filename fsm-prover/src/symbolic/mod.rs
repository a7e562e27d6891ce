//! Seeks a goal in all runs at once, and refines what it tracks until the answer is a real one.

mod blame;
mod call;
mod decisions;
mod model;
mod precision;
mod schedule;
mod search;
mod state;
mod terms;
mod widening;
mod witness;
mod zone;

pub use precision::{Detail, Precision, Timed};

use blame::Lesson;
use model::{Model, track_named};
use search::Search;

use crate::concrete::Run;
use crate::problem::{Goal, Problem};

/// How many paths that are not real, and teach nothing, a search gets past before it gives up.
const MOST_FALSE_PATHS: usize = 40;

/// No brain goes this way.
#[derive(Clone, Copy, Debug)]
pub struct Impossible;

pub enum Outcome {
    /// The interpreter has played the run, and its last call meets the goal.
    Found(Run),
    Unreachable,
    Unknown(Obstacle),
}

#[derive(Clone, Debug)]
pub enum Obstacle {
    /// The budget ran out, with so many states in the last search.
    Budget(usize),
    /// The paths to the goal did not replay. Ranges and zones may have lost something of these.
    Inexact(Vec<Detail>),
}

/// `precision` keeps what was learned, for the next search for the same goal.
pub fn seek(problem: &Problem<'_>, goal: &Goal, precision: &mut Precision) -> Outcome {
    if !problem.has_host() {
        return Outcome::Unreachable;
    }
    track_named(precision, problem, goal);
    loop {
        precision.has_grown.set(false);
        match search_once(problem, goal, precision) {
            Ok(outcome) => return outcome,
            Err(details) => details.into_iter().for_each(|detail| precision.raise(detail)),
        }
    }
}

/// The error is what the next search must track better.
fn search_once(
    problem: &Problem<'_>,
    goal: &Goal,
    precision: &Precision,
) -> Result<Outcome, Vec<Detail>> {
    let model = Model::new(problem, goal, precision);
    let mut search = Search::new(&model);
    let left_out = precision.tracked().map(|it| it.0).filter(|it| matches!(it, Detail::Answers(_)));
    let mut inexact = Some(left_out.collect::<Vec<_>>()).filter(|it| !it.is_empty());
    let mut false_paths = 0;
    while false_paths < MOST_FALSE_PATHS {
        let paths = search.next_paths();
        if paths.is_empty() {
            break;
        }
        let mut to_raise = None;
        for path in paths {
            false_paths += 1;
            match blame::replay(&model, &search, &path) {
                Lesson::Real(run) => return Ok(Outcome::Found(run)),
                Lesson::Raise(details) => _ = to_raise.get_or_insert(details),
                Lesson::Nothing(details) => _ = inexact.get_or_insert(details),
            }
        }
        if let Some(details) = to_raise {
            return Err(details);
        }
    }
    Ok(match inexact {
        Some(details) if !details.is_empty() || !problem.budget.is_spent() => {
            Outcome::Unknown(Obstacle::Inexact(details))
        }
        _ if problem.budget.is_spent() => Outcome::Unknown(Obstacle::Budget(search.state_count())),
        _ => Outcome::Unreachable,
    })
}
