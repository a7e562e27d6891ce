//! Seeks a goal in all runs at once, and refines what it tracks until the answer is a real one.

mod blame;
mod call;
mod decisions;
mod model;
mod precision;
mod schedule;
mod search;
mod state;
mod state_set;
mod terms;
mod widening;
mod witness;
mod zone;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use fsm_dsl::ir::StateId;

pub use precision::{Detail, Precision, Timed};

use blame::Lesson;
use model::{Model, track_named};
use search::Search;

use crate::concrete::{Run, entered_by};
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
    Budget,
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

/// The states of a [`Goal::Enter`] that real runs enter, as far as one search finds them. To seek
/// them one by one would take a search for each.
pub fn sweep(problem: &Problem<'_>, goal: &Goal, precision: &Precision) -> BTreeSet<StateId> {
    let model = Model::new(problem, goal, precision);
    let mut search = Search::new(&model);
    search.entries = Some(Default::default());
    problem.budget.within(problem.budget.left() / 4, || search.next_paths());
    let entries = search.entries.take().unwrap_or_default().into_iter();
    let mut entries: Vec<_> = entries
        .filter(|it| matches!(goal, Goal::Enter(states) if states.contains(&it.0)))
        .collect();
    // The longest runs enter many of the others' states on the way.
    entries.sort_by_key(|it| Reverse(it.1.from));
    let mut entered = BTreeSet::new();
    problem.budget.within(problem.budget.left() / 2, || {
        for (state, edge) in entries {
            if !entered.contains(&state) && !problem.budget.is_spent() {
                let legs = witness::legs_of(&search, &search.path_to(edge));
                let run = legs.and_then(|mut legs| witness::solve(problem, &mut legs));
                entered.extend(run.iter().flat_map(|run| entered_by(problem, run)));
            }
        }
    });
    entered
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
        _ if problem.budget.is_spent() => Outcome::Unknown(Obstacle::Budget),
        _ => Outcome::Unreachable,
    })
}
