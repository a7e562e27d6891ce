//! Plays a path on the interpreter, and if the two part, finds what the search was wrong about.

use super::model::Model;
use super::precision::{Detail, Timed};
use super::search::{Edge, Search};
use super::state::Slot;
use super::witness::{Leg, legs_of, solve};
use crate::concrete::{Player, Run};
use crate::range::{Key, Range};

pub enum Lesson {
    Real(Run),
    /// Search again, with each of these tracked better. With none, the limits have grown.
    Raise(Vec<Detail>),
    /// Nothing would help. These are what the path knew only roughly.
    Nothing(Vec<Detail>),
}

/// What one leg may have been wrong about, the likeliest first.
type Suspects = [Vec<Detail>; 3];

pub fn replay(model: &Model<'_>, search: &Search<'_>, path: &[Edge]) -> Lesson {
    let (problem, precision) = (model.problem, model.precision);
    let Some(mut legs) = legs_of(search, path) else { return Lesson::Nothing(Vec::new()) };
    let run = solve(problem, &mut legs);
    if run.is_none() && (precision.has_grown.get() || problem.budget.is_spent()) {
        return Lesson::Raise(Vec::new());
    }
    let mut suspects: Vec<Suspects> = Vec::new();
    match run {
        Some(mut run) => {
            if let Some(length) = follow(model, &legs, &run, &mut suspects) {
                run.calls.truncate(length);
                return Lesson::Real(run);
            }
        }
        None => suspects.extend(legs.iter().map(|leg| suspects_of(leg, None))),
    }

    let is_open = |it: &Detail| match it {
        Detail::Var(_) | Detail::Counter(_)
            if precision.tracks(*it) && !search.widening.widened.contains(it) =>
        {
            false
        }
        _ => precision.can_raise(*it),
    };
    let latest_first = || suspects.iter().rev();
    let rest = search.widening.widened.iter().copied().collect();
    // A cooldown is the usual reason for a claim about time, and is cheap to track.
    let guesses = || legs.iter().flat_map(|leg| &leg.guesses).map(|it| it.0);
    let timers = guesses().filter(|it| matches!(it, Detail::Clock(Timed::Timer(_)))).collect();
    let likely = latest_first().flat_map(|it| [&it[0], &timers, &it[1]]);
    let mut ranked = likely.chain(latest_first().map(|it| &it[2])).chain([&rest]);
    let is_last_resort = |it: &Detail| matches!(it, Detail::Guards | Detail::Answers(_));
    let blamed = ranked.find_map(|details| {
        let open: Vec<_> =
            details.iter().copied().filter(|it| is_open(it) && !is_last_resort(it)).collect();
        Some(with_neighbours(model, open)).filter(|it| !it.is_empty())
    });
    match blamed.or_else(|| precision.has_grown.get().then(Vec::new)) {
        Some(details) => Lesson::Raise(details),
        None => match guesses().filter(|it| is_last_resort(it) && is_open(it)).min() {
            Some(detail) => Lesson::Raise(vec![detail]),
            None => Lesson::Nothing(rough_details(&legs)),
        },
    }
}

/// Plays the run. Returns how many calls it takes to meet the goal, or else notes the suspects of
/// each leg up to the first that goes another way.
fn follow(
    model: &Model<'_>,
    legs: &[Leg<'_>],
    run: &Run,
    suspects: &mut Vec<Suspects>,
) -> Option<usize> {
    let mut player = Player::new(model.problem, run.seed);
    let (mut played, mut has_parted) = (0, false);
    let mut slots: &[Slot] = &[];
    for leg in legs {
        let mut own = suspects_of(leg, Some(&player));
        for (slot, need) in slots.iter().zip(&leg.needs) {
            if let Slot::Var(var) = *slot
                && player.var(var).is_some_and(|it| !need.covers(Range::only(it)))
            {
                own[0].push(Detail::Var(var));
            }
        }
        slots = &leg.after.0.slots;
        let mut is_discarded = false;
        while played < leg.end && !is_discarded {
            let record = player.play(&run.calls[played], &[model.goal]);
            played += 1;
            is_discarded = record.is_none();
            if record.is_some_and(|it| !it.met.is_empty()) {
                return Some(played);
            }
        }
        let (control, data) = &leg.after;
        let count = |id| Key::from(player.count(id));
        let counters = model.counters.iter().map(|it| it.0).zip(&data.counters);
        let wrong = counters
            .filter(|(it, range)| !range.contains(count(it.plus) - it.minus.map_or(0, count)));
        let wrong: Vec<_> = wrong.map(|it| Detail::Counter(it.0)).collect();
        if !has_parted {
            has_parted = !wrong.is_empty() || control.active.iter().any(|&it| !player.is_in(it));
            own[0].extend(wrong);
            suspects.push(own);
        }
        if is_discarded {
            break;
        }
    }
    None
}

/// First the vars and timers that were supposed to have another value than they had before the leg, then the
/// guesses that cannot be checked, then the other vars.
fn suspects_of(leg: &Leg<'_>, player: Option<&Player<'_>>) -> Suspects {
    let mut suspects = Suspects::default();
    for &(detail, supposed) in &leg.guesses {
        let rank = match (detail, supposed) {
            (Detail::Var(var), Some(range)) => {
                let value = player.and_then(|it| it.var(var));
                if value.is_some_and(|it| !range.covers(Range::only(it))) { 0 } else { 2 }
            }
            (Detail::Clock(Timed::Timer(timer)), Some(range)) => {
                let left = player.and_then(|it| it.remaining(timer));
                if left.is_some_and(|it| !range.covers(Range::only(it))) { 0 } else { 1 }
            }
            _ => 1,
        };
        suspects[rank].push(detail);
    }
    suspects
}

/// One var at a time is enough. The clocks of one region cost little more than one of them, so
/// they are tracked together, which saves a search for each.
fn with_neighbours(model: &Model<'_>, mut details: Vec<Detail>) -> Vec<Detail> {
    let machine = model.machine;
    if let Some(Detail::Var(_)) = details.first() {
        details.truncate(1);
    }
    let region = |state| machine.path_up(state).find(|&it| machine.is_region(it));
    let is_blind = |rule| !model.tracks_clock(Timed::Rule(rule));
    let blind = details.iter().filter_map(|it| match *it {
        Detail::Clock(Timed::Rule(rule)) if is_blind(rule) => {
            Some(region(machine.rules[rule].state))
        }
        _ => None,
    });
    let regions: Vec<_> = blind.collect();
    let timed =
        machine.rules.values().filter(|rule| rule.timing.time().is_some() && is_blind(rule.id));
    let beside = timed.filter(|rule| regions.contains(&region(rule.state)));
    details.extend(beside.map(|rule| Detail::Clock(Timed::Rule(rule.id))));
    details.sort();
    details.dedup();
    details
}

/// The vars that the path knew only a range of, and the clocks that stood still on it.
fn rough_details(legs: &[Leg<'_>]) -> Vec<Detail> {
    let mut details = Vec::new();
    for (control, data) in legs.iter().map(|leg| &leg.after) {
        for (slot, range) in control.slots.iter().zip(&data.values) {
            match *slot {
                Slot::Var(var) if range.low < range.high => details.push(Detail::Var(var)),
                _ => {}
            }
        }
        let frozen = control.clocks.iter().filter(|it| it.1 == super::state::Mode::Frozen);
        details.extend(frozen.map(|it| Detail::Clock(it.0)));
    }
    details.sort();
    details.dedup();
    details
}
