//! The host of a test: it answers what the test has set, and notes what the machine does.

use std::collections::VecDeque;

use fsm_runtime::Time;

use super::Transition;
use crate::interpreter::{Host, Params};
use crate::model::*;

const KEPT_TRANSITIONS: usize = 5;

pub(super) struct World<'a> {
    machine: &'a Machine,
    pub params: Params,
    pub inputs: Table<InputId, Value>,
    sensors: Table<SensorId, Answers>,
    rolls: VecDeque<f32>,
    call_counts: Table<ActionId, u32>,
    /// The first `most_calls` since the last check.
    pub calls: Vec<Call>,
    most_calls: usize,
    pub further_calls: u64,
    pub now: Time,
    /// The rule that fired last.
    pub cause: Option<RuleId>,
    pub transitions: VecDeque<Transition>,
}

struct Answers {
    by_arguments: Vec<(Vec<Value>, Value)>,
    otherwise: Value,
    askings: u32,
}

pub(super) struct Call {
    pub action: ActionId,
    pub arguments: Vec<Value>,
}

impl PartialEq for Call {
    fn eq(&self, other: &Self) -> bool {
        self.action == other.action && arguments_match(&self.arguments, &other.arguments)
    }
}

fn arguments_match(left: &[Value], right: &[Value]) -> bool {
    let is_nan = |value: &Value| value.as_f64().is_nan();
    left.iter().zip(right).all(|(left, right)| left == right || is_nan(left) && is_nan(right))
}

impl<'a> World<'a> {
    pub fn new(machine: &'a Machine, params: Params, most_calls: usize) -> Self {
        Self {
            machine,
            params,
            inputs: machine.inputs.map(|input| input.ty.default_value()),
            sensors: machine.sensors.map(|sensor| Answers {
                by_arguments: Vec::new(),
                otherwise: sensor.ty.default_value(),
                askings: 0,
            }),
            rolls: VecDeque::new(),
            call_counts: machine.actions.map(|_| 0),
            calls: Vec::new(),
            most_calls,
            further_calls: 0,
            now: Time::ZERO,
            cause: None,
            transitions: VecDeque::from([Transition::default()]),
        }
    }

    pub fn set_answer(&mut self, sensor: SensorId, arguments: Option<Vec<Value>>, answer: Value) {
        let answers = &mut self.sensors[sensor];
        match arguments {
            Some(arguments) => answers.by_arguments.push((arguments, answer)),
            None => answers.otherwise = answer,
        }
    }

    pub fn queue_roll(&mut self, roll: f32) {
        self.rolls.push_back(roll);
    }

    pub fn forget_calls(&mut self) {
        self.calls.clear();
        self.further_calls = 0;
    }

    pub fn count(&self, counted: Counted) -> u32 {
        match counted {
            Counted::Action(action) => self.call_counts[action],
            Counted::Sensor(sensor) => self.sensors[sensor].askings,
        }
    }

    /// Each transition leaves a leaf before it enters any, so that marks where one begins.
    fn begin_transition(&mut self) {
        if self.transitions.len() == KEPT_TRANSITIONS {
            self.transitions.pop_front();
        }
        let (time, rule) = (self.now, self.cause);
        self.transitions.push_back(Transition { time, rule, ..Transition::default() });
    }
}

impl Host for World<'_> {
    fn params(&self) -> &Params {
        &self.params
    }

    fn input(&self, input: InputId) -> Value {
        self.inputs[input]
    }

    fn sensor(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        let answers = &mut self.sensors[sensor];
        answers.askings = answers.askings.saturating_add(1);
        let own = answers.by_arguments.iter().rfind(|(set, _)| arguments_match(set, arguments));
        own.map_or(answers.otherwise, |(_, answer)| *answer)
    }

    fn action(&mut self, action: ActionId, arguments: &[Value]) {
        self.call_counts[action] = self.call_counts[action].saturating_add(1);
        if self.calls.len() < self.most_calls {
            self.calls.push(Call { action, arguments: arguments.to_vec() });
        } else {
            self.further_calls += 1;
        }
    }

    fn roll(&mut self) -> Option<f32> {
        self.rolls.pop_front()
    }

    fn rule_fired(&mut self, rule: RuleId) {
        self.cause = Some(rule);
    }

    fn state_exited(&mut self, state: StateId) {
        if self.transitions.back().is_some_and(|last| !last.entered.is_empty()) {
            self.begin_transition();
        }
        if let Some(last) = self.transitions.back_mut()
            && self.machine.states[state].is_leaf()
        {
            last.left.insert(0, state);
        }
    }

    fn state_entered(&mut self, state: StateId) {
        if let Some(last) = self.transitions.back_mut()
            && self.machine.states[state].is_leaf()
        {
            last.entered.push(state);
        }
    }
}
