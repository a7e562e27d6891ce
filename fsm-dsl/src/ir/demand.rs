//! The clocks that each state needs, before [`Layout`] gives them slots.

use fsm_runtime::Time;
use fsm_runtime::support::SPARE_BITS;

use super::*;

/// A rule that comes due this soon does so every few frames.
const SHORT_TIME: Time = Time::from_millis(150);
/// The highest phase marks a parked clock.
const MOST_PHASES: usize = (1 << SPARE_BITS) - 1;

/// What a layout is for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Purpose {
    pub is_saved: bool,
    pub is_compiled: bool,
}

/// One clock of one state.
pub(super) struct Demand<'a> {
    pub role: Role,
    /// In the order written.
    pub rules: Vec<&'a Rule>,
    /// Whether the state has something to do whenever the clock is due.
    pub acts_when_due: bool,
    /// Whether it comes due every few frames, with the default params.
    pub is_frequent: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    /// The [`StateClock`], with its delay.
    State(Time),
    /// Its rules take turns, each in its [phase](RuleClock::Phase).
    Timeline,
    Own {
        parks: bool,
    },
}

pub(super) fn demands(machine: &Machine, purpose: Purpose) -> Table<StateId, Vec<Demand<'_>>> {
    let mut reads_elapsed = machine.states.map(|state| purpose.is_saved && !state.is_hidden);
    machine.visit_exprs(&mut |expr| {
        if let ExprKind::Elapsed(state) = expr.kind {
            reads_elapsed[state] = true;
        }
    });
    let params = machine.param_values(None, |_| None);
    let is_frequent = |rule: &&Rule| {
        let time = rule.timing.time().and_then(|time| time.evaluate_with(&params));
        always_acts(rule) && time.is_some_and(|time| time.time() <= SHORT_TIME)
    };
    let of_state = |state| {
        let demand = |(role, rules): (Role, Vec<_>)| Demand {
            acts_when_due: !(matches!(role, Role::State(_)) && reads_elapsed[state])
                && rules.iter().copied().all(always_acts),
            is_frequent: rules.iter().any(is_frequent),
            role,
            rules,
        };
        roles(machine, state, purpose, reads_elapsed[state]).into_iter().map(demand).collect()
    };
    machine.states.ids().map(of_state).collect()
}

fn roles(
    machine: &Machine,
    state: StateId,
    purpose: Purpose,
    reads_elapsed: bool,
) -> Vec<(Role, Vec<&Rule>)> {
    // A wait is never spent, in any version of the machine.
    let is_saved = purpose.is_saved && !machine.states[state].is_hidden;
    let is_after = |rule: &Rule| matches!(rule.timing, Timing::Once { .. });
    let parks = |rule: &Rule| machine.parks_clock(rule) || is_saved && is_after(rule);

    let mut rules: Vec<_> =
        machine.polled_rules(state).filter(|rule| rule.timing.time().is_some()).collect();
    // A save of another version can have spent any of the rules, and not only the first ones.
    let timeline =
        if purpose.is_compiled && !is_saved { timeline(machine, &rules) } else { Vec::new() };
    rules.retain(|rule| !timeline.iter().any(|it| it.id == rule.id));
    let (shared, own): (Vec<_>, Vec<_>) =
        rules.into_iter().partition(|rule| rule.constant_delay().is_some() && !parks(rule));
    let delays = shared.iter().filter_map(|rule| rule.constant_delay());
    let delay = delays.chain(reads_elapsed.then_some(Time::ZERO)).min();

    let mut roles = Vec::from_iter(delay.map(|delay| (Role::State(delay), shared)));
    roles.extend((!timeline.is_empty()).then_some((Role::Timeline, timeline)));
    roles.extend(own.into_iter().map(|rule| {
        // A phase marks the rule as spent, so that its clock need not stop.
        let has_phase = purpose.is_compiled && is_after(rule) && parks(rule);
        (if has_phase { Role::Timeline } else { Role::Own { parks: parks(rule) } }, vec![rule])
    }));
    roles
}

/// Those of a state's `rules` that are certain to fire one after another: their times are constant
/// and do not fall, and nothing can keep any but the last from firing once it is due.
fn timeline<'a>(machine: &Machine, rules: &[&'a Rule]) -> Vec<&'a Rule> {
    let (mut members, mut last, mut time) = (Vec::new(), None, Time::ZERO);
    for &rule in rules.iter().filter(|rule| !rule.stops_when_done) {
        let Some(delay) = rule.constant_delay().filter(|&delay| delay >= time) else { continue };
        let stays = machine.parks_clock(rule) && machine.hands_on_overshoot(rule);
        if stays && members.len() + 1 < MOST_PHASES {
            members.push(rule);
            (last, time) = (None, delay);
        } else if !members.is_empty() {
            last = last.or(Some(rule));
        }
    }
    members.extend(last);
    members
}

fn always_acts(rule: &Rule) -> bool {
    match rule.timing {
        Timing::Once { .. } => rule.guard.is_none(),
        Timing::Periodic { .. } => true,
        Timing::EachStep | Timing::Sustained { .. } | Timing::Event { .. } | Timing::Completion => {
            false
        }
    }
}
