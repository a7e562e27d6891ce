//! Why a claim is undecided.

use fsm_dsl::ir::Observer;
use fsm_dsl::source::Sources;

use super::{list, text};
use crate::problem::Problem;
use crate::symbolic::{Detail, Obstacle, Precision, Timed};

/// What was in the way, and what may help.
pub fn explain(
    problem: &Problem<'_>,
    precision: &Precision,
    obstacle: &Obstacle,
    sources: &Sources,
) -> (String, &'static str) {
    let names = |details: &[Detail]| {
        let names = details.iter().filter_map(|&it| name(problem, it, sources));
        list(&names.map(|it| format!("`{it}`")).collect::<Vec<_>>(), "and")
    };
    match obstacle {
        Obstacle::Inexact(details) if matches!(details[..], [Detail::Answers(_), ..]) => (
            format!(
                "it may depend on {} giving two answers for the same arguments in one call, which no test can play",
                names(details)
            ),
            "keep the answer in a `let`, or ask a sensor without arguments",
        ),
        Obstacle::Inexact(details) => (
            match &names(details)[..] {
                "" => {
                    "the runs that the search finds do not happen when they are played".to_owned()
                }
                names => format!(
                    "the search cannot follow {names} exactly, and the runs that it finds do not happen"
                ),
            },
            "a claim with a wider margin, or one about states and calls alone, may be decidable",
        ),
        Obstacle::Budget => {
            let growing = precision
                .tracked()
                .filter(|it| it.1 > 1 && matches!(it.0, Detail::Var(_) | Detail::Counter(_)));
            let growing: Vec<_> = growing.map(|it| it.0).collect();
            let mut all: Vec<_> = precision.tracked().map(|it| it.0).collect();
            all.sort_by_key(|it| matches!(it, Detail::Clock(_)));
            let reason = match (&growing[..], &names(&all)[..]) {
                ([_], _) => {
                    format!("the budget ran out, as {} takes too many values", names(&growing))
                }
                ([_, ..], _) => {
                    format!("the budget ran out, as {} take too many values", names(&growing))
                }
                (_, _) if all.len() < 2 => {
                    "the budget ran out, as the machine has too many states".to_owned()
                }
                (_, names) => format!("the budget ran out, as {names} combine in too many ways"),
            };
            (
                reason,
                "narrow the runs with an `assume`, name one variant, or run `fsm prove --budget 10`",
            )
        }
    }
}

fn name(problem: &Problem<'_>, detail: Detail, sources: &Sources) -> Option<String> {
    let machine = problem.machine;
    Some(match detail {
        Detail::Var(var) | Detail::Clock(Timed::Var(var)) => machine.vars[var].name.text.clone(),
        Detail::Clock(Timed::Timer(timer)) => machine.timers[timer].text.clone(),
        Detail::Clock(Timed::Rule(rule)) => text(machine.rules[rule].span, sources),
        Detail::Clock(Timed::Elapsed(state)) | Detail::Region(state) => machine.path_name(state),
        Detail::Kept(sensor) | Detail::Answers(sensor) => machine.sensors[sensor].name.text.clone(),
        Detail::Fields(event) => format!("defer {}", machine.events[event].name.text),
        Detail::Counter(counter) => match &problem.claim.observers[counter.plus] {
            Observer::Count(pattern) => format!("count({})", pattern.subject.name(machine).text),
            _ => return None,
        },
        Detail::Clock(_) | Detail::Frames | Detail::Guards => return None,
    })
}
