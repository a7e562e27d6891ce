//! How a machine came to be where it is: its last transitions.

use std::collections::VecDeque;

use fsm_dsl::ir::{Machine, StateId};
use fsm_runtime::Time;
use fsm_runtime::trace::{Kind, Trace, Tracer, Verdict};

use super::reasons::{Reasons, place};

const KEPT_TRANSITIONS: usize = 5;
const KEPT_REASONS: usize = 12;

pub struct History<'a> {
    machine: &'a Machine,
    /// The file whose lines need no name.
    home: &'a str,
    now: Time,
    end: Time,
    /// The rule that fired last.
    cause: Option<String>,
    transitions: VecDeque<Transition>,
    reasons: Reasons,
    /// Of the last step, and of the events since. The line of a branch that is weighed has its id.
    unfired: VecDeque<(String, Option<u32>)>,
}

/// The leaves that were left and entered. The start leaves none, and `stop` enters none.
#[derive(Default)]
struct Transition {
    time: Time,
    cause: Option<String>,
    left: Vec<StateId>,
    entered: Vec<StateId>,
}

impl<'a> History<'a> {
    /// For a run that ends at `end`.
    pub fn new(machine: &'a Machine, home: &'a str, end: Time) -> Self {
        Self {
            machine,
            home,
            now: Time::ZERO,
            end,
            cause: None,
            transitions: VecDeque::from([Transition::default()]),
            reasons: Reasons::default(),
            unfired: VecDeque::new(),
        }
    }

    /// A line for each, oldest first.
    pub fn transitions(&self) -> Vec<String> {
        let width = self.transitions.iter().map(|it| it.time.to_string().len()).max().unwrap_or(0);
        let side = |states: &[StateId], none: &str| {
            if states.is_empty() { none.to_owned() } else { leaves(self.machine, states) }
        };
        let lines = self.transitions.iter().map(|Transition { time, cause, left, entered }| {
            let cause = cause.as_deref().unwrap_or_default();
            format!("{time:>width$}  {} -> {}{cause}", side(left, "start"), side(entered, "stop"))
        });
        lines.collect()
    }

    /// A line for each rule that was tried at the end and did not fire.
    pub fn unfired(&self) -> Vec<String> {
        self.unfired.iter().map(|(line, _)| line.clone()).collect()
    }

    fn note_exit(&mut self, state: StateId) {
        // Each transition leaves a leaf before it enters any, so that marks where one begins.
        if self.transitions.back().is_some_and(|last| !last.entered.is_empty()) {
            let (time, cause) = (self.now, self.cause.take());
            let next = Transition { time, cause, ..Transition::default() };
            keep_last(&mut self.transitions, next, KEPT_TRANSITIONS);
        }
        if let Some(last) = self.transition_with(state) {
            last.left.insert(0, state);
        }
    }

    fn note_reason(&mut self, kind: &Kind<'_>, reason: String) {
        let weighed = match kind {
            Kind::Tried { rule, verdict: Verdict::Fired, .. } => {
                // The branch that wins stays, since its weight tells why the others lost.
                let winner = self.unfired.iter_mut().rfind(|it| it.1 == Some(rule.id));
                return winner.into_iter().for_each(|(line, _)| *line += "; it is chosen");
            }
            Kind::Tried { rule, verdict: Verdict::Weighed, .. } => Some(rule.id),
            _ => None,
        };
        self.unfired.retain(|(line, _)| *line != reason);
        keep_last(&mut self.unfired, (reason, weighed), KEPT_REASONS);
    }

    /// The last transition, if it should name `state`.
    fn transition_with(&mut self, state: StateId) -> Option<&mut Transition> {
        self.transitions.back_mut().filter(|_| self.machine.states[state].is_written_leaf())
    }
}

impl Tracer for History<'_> {
    fn trace(&mut self, trace: &Trace<'_>) {
        match trace.kind {
            Kind::Step { dt, .. } => {
                self.now += dt;
                self.unfired.clear();
            }
            Kind::Stop { .. } => self.cause = None,
            Kind::Exited { state, .. } if self.machine.states[StateId(state.id)].is_hidden => {}
            Kind::Exited { state, .. } => self.note_exit(StateId(state.id)),
            Kind::Entered { state, .. } => {
                if let Some(last) = self.transition_with(StateId(state.id)) {
                    last.entered.push(StateId(state.id));
                }
            }
            Kind::Tried { rule, .. } if trace.is_news() => {
                self.cause = Some(format!(", by `{}` ({})", rule.text, place(&rule, self.home)));
            }
            _ => {}
        }
        if self.now == self.end
            && let Some(reason) = self.reasons.follow(trace, self.home)
        {
            self.note_reason(&trace.kind, reason);
        }
    }
}

/// `Gun.Idle + Legs.Walk`.
pub fn leaves(machine: &Machine, states: &[StateId]) -> String {
    states.iter().map(|&state| machine.path_name(state)).collect::<Vec<_>>().join(" + ")
}

fn keep_last<T>(list: &mut VecDeque<T>, item: T, most: usize) {
    if list.len() == most {
        list.pop_front();
    }
    list.push_back(item);
}
