//! Which parts of the generated code a machine needs at all.

use std::cmp::Reverse;

use super::routes::Routes;
use crate::ir::*;

/// What entering and leaving each state has to do.
pub struct MovePlan {
    /// Whether entry writes the state's id to its track.
    pub writes_tag: Table<StateId, bool>,
    /// What leaving the state writes to its track, if anything.
    pub tag_after_exit: Table<StateId, Option<StateId>>,
    pub has_entry: Table<StateId, bool>,
    /// Whether there is anything to do on leaving the state or one inside it.
    pub has_leaving: Table<StateId, bool>,
}

/// What one call into the machine carries with it, in `FsmCall`.
pub struct CallPlan {
    /// The sensors whose answer may be good only until the next action.
    pub sensors: Vec<SensorId>,
    /// The choices that may run a block, and so must note which branch they took.
    pub choices: Vec<ChoiceId>,
    pub has_queue: bool,
    /// Whether a step notes which states it has entered, so that they get no turn in it.
    pub has_fresh: bool,
}

/// How queued events come to their rules.
pub struct EventPlan {
    /// For each event that goes straight to its rules, the states that have them, inner ones first.
    pub handlers: Table<EventId, Option<Vec<StateId>>>,
    /// Whether another event can be queued, which is then offered from the machine inwards.
    pub queues_others: bool,
}

impl EventPlan {
    /// An event can go straight to its rules if the host cannot send it, and if the first rule that
    /// fires ends its way: no other region gets it, and no state keeps it or is passed over.
    pub fn of(machine: &Machine, layout: &Layout, is_small: bool) -> Self {
        let is_simple = is_small && machine.suspendable_states().next().is_none();
        let mut handlers = machine.events.map(|it| (is_simple && it.is_private).then(Vec::new));
        for rule in machine.rules.values() {
            if let Timing::Event { event, .. } = rule.timing
                && let Some(states) = &mut handlers[event]
            {
                states.push(rule.state);
            }
        }
        for handlers in handlers.values_mut() {
            let Some(states) = handlers else { continue };
            states.sort_by_key(|&state| Reverse(state));
            states.dedup();
            if states.iter().any(|&it| layout.states[it].track != layout.states[states[0]].track) {
                *handlers = None;
            }
        }
        let deferrals = machine.deferrals();
        deferrals.iter().for_each(|deferral| handlers[deferral.event] = None);
        let mut queues_others = !deferrals.is_empty();
        machine.visit_statements(&mut |statement| {
            if let StatementKind::Raise(event, _) = statement.kind {
                queues_others |= handlers[event].is_none();
            }
        });
        Self { handlers, queues_others }
    }
}

impl MovePlan {
    pub fn of(machine: &Machine, layout: &Layout) -> Self {
        // `in()` can see a transition half done. Without it, a track can go from leaf to leaf.
        let mut shows_each_move = false;
        machine.visit_exprs(&mut |expr| shows_each_move |= matches!(expr.kind, ExprKind::In(_)));
        let writes_tag = machine.states.map(|it| it.kind != StateKind::Compound || shows_each_move);
        let tag_after_exit = |(id, state): (StateId, &State)| match machine.is_region(id) {
            true => Some(StateId::ROOT),
            false => state.parent.filter(|_| shows_each_move),
        };
        let tag_after_exit: Table<_, _> = machine.states.iter().map(tag_after_exit).collect();
        let has_entry = machine.states.iter().map(|(id, state)| {
            writes_tag[id]
                || !(state.vars.is_empty() && state.enter.is_empty())
                || layout.states[id].clock.is_some()
                || state.rules.iter().any(|&rule| layout.rules[rule].is_some())
                || state.parent.is_some_and(|parent| layout.states[parent].remembers)
        });
        let has_entry = has_entry.collect();
        let has_leaving = machine.any_within(|id| {
            let State { exit, suspensions, deferrals, .. } = &machine.states[id];
            !(exit.is_empty() && suspensions.is_empty() && deferrals.is_empty())
                || tag_after_exit[id].is_some()
        });
        Self { writes_tag, tag_after_exit, has_entry, has_leaving }
    }
}

impl CallPlan {
    pub fn of(machine: &Machine, routes: &Routes) -> Self {
        let mut sensors = machine.reused_sensors();
        sensors.retain(|&id| machine.sensors[id].kept_period().and_then(Expr::constant).is_none());
        let choices = machine.choices.ids().filter(|&id| machine.choices[id].may_run_block());
        Self {
            sensors,
            choices: choices.collect(),
            has_queue: machine.has_queue(),
            has_fresh: routes.has_fresh,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sensors.is_empty() && self.choices.is_empty() && !self.has_queue && !self.has_fresh
    }
}
