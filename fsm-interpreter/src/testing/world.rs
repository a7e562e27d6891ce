//! The host of a test: it answers what the test has set, and notes what the machine does.

use std::collections::VecDeque;

use fsm_runtime::trace::Tracer;

use super::Counts;
use crate::{Host, Params, Point};
use fsm_dsl::ir::*;

pub(super) struct World {
    pub params: Params,
    pub inputs: Table<InputId, Value>,
    sensors: Table<SensorId, Answers>,
    rolls: VecDeque<f32>,
    call_counts: Table<ActionId, u32>,
    /// The first `most_calls` since the last check.
    pub calls: Vec<Call>,
    most_calls: usize,
    pub further_calls: u64,
    /// Set if coverage is wanted.
    pub counts: Option<Counts>,
}

/// The world during one statement.
pub(super) struct Stage<'a, 't> {
    pub world: &'a mut World,
    pub texts: &'a Table<TextId, String>,
    pub tracer: Option<&'a mut (dyn Tracer + 't)>,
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

impl World {
    pub fn new(machine: &Machine, params: Params, most_calls: usize) -> Self {
        Self {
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
            counts: None,
        }
    }

    pub fn set_answer(&mut self, sensor: SensorId, arguments: Option<Vec<Value>>, answer: Value) {
        let answers = &mut self.sensors[sensor];
        match arguments {
            Some(arguments) => answers.by_arguments.push((arguments, answer)),
            None => answers.otherwise = answer,
        }
    }

    pub fn usual_answer(&self, sensor: SensorId) -> Value {
        self.sensors[sensor].otherwise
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
}

impl Host for Stage<'_, '_> {
    fn params(&self) -> &Params {
        &self.world.params
    }

    fn input(&self, input: InputId) -> Value {
        self.world.inputs[input]
    }

    fn sensor(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        let answers = &mut self.world.sensors[sensor];
        answers.askings = answers.askings.saturating_add(1);
        let own = answers.by_arguments.iter().rfind(|(set, _)| arguments_match(set, arguments));
        own.map_or(answers.otherwise, |(_, answer)| *answer)
    }

    fn action(&mut self, action: ActionId, arguments: &[Value]) {
        let world = &mut *self.world;
        world.call_counts[action] = world.call_counts[action].saturating_add(1);
        if world.calls.len() < world.most_calls {
            world.calls.push(Call { action, arguments: arguments.to_vec() });
        } else {
            world.further_calls += 1;
        }
    }

    fn roll(&mut self) -> Option<f32> {
        self.world.rolls.pop_front()
    }

    fn tracer(&mut self) -> Option<&mut dyn Tracer> {
        self.tracer.as_deref_mut().map(|tracer| tracer as _)
    }

    fn reached(&mut self, point: Point) {
        if let Some(counts) = &mut self.world.counts {
            *counts.entry(point).or_default() += 1;
        }
    }

    fn describe(&self, _: HostTypeId, handle: TextId) -> String {
        format!("{:?}", self.texts[handle])
    }
}
