//! Plays moves on the interpreter, and records all that a claim could look at.

use std::cell::Cell;
use std::collections::VecDeque;

use fsm_dsl::ir::*;
use fsm_interpreter::{Brain, Host, Interpreter, Observation, Params};
use fsm_runtime::Time;

pub type ParamValues = Table<ParamId, Value>;

#[derive(Clone, Debug)]
pub enum Move {
    Input(InputId, Value),
    /// Without arguments, the answer to all that have none of their own.
    Answer(SensorId, Option<Vec<Value>>, Value),
    /// The answer to the next asking of a sensor with arguments.
    AnswerOnce(SensorId, Value),
    Roll(f32),
    Start(u64),
    Step(Time),
    Send(EventId, Vec<Value>),
    /// Stops a copy, so the run can go on.
    Stop,
}

pub struct Run {
    pub moves: Vec<Move>,
    pub calls: Vec<Call>,
    /// Whether the machine got a value that a proof assumes it never gets.
    pub is_unfair: bool,
    interpreter: Interpreter,
    world: World,
    brain: Option<Brain>,
}

pub struct Call {
    /// The index of its move.
    pub position: usize,
    pub now: Time,
    pub inputs: Table<InputId, Value>,
    pub answers: Table<SensorId, Value>,
    pub moments: Vec<(Subject, Vec<Value>, Brain)>,
    pub entered: Vec<StateId>,
    pub returned: Brain,
}

struct World {
    params: Params,
    inputs: Table<InputId, Value>,
    answers: Table<SensorId, Value>,
    own_answers: Vec<(SensorId, Vec<Value>, Value)>,
    next_answers: Vec<(SensorId, Value)>,
    rolls: VecDeque<f32>,
    moments: Vec<(Subject, Vec<Value>, Brain)>,
    entered: Vec<StateId>,
    was_read: Table<InputId, Cell<bool>>,
    answered: Vec<(SensorId, Value)>,
}

impl Run {
    pub fn new(machine: &Machine, interpreter: &Interpreter, params: &ParamValues) -> Self {
        let world = World {
            params: interpreter.params(params.clone()),
            inputs: machine.inputs.map(|it| it.ty.default_value()),
            answers: machine.sensors.map(|it| it.ty.default_value()),
            own_answers: Vec::new(),
            next_answers: Vec::new(),
            rolls: VecDeque::new(),
            moments: Vec::new(),
            entered: Vec::new(),
            was_read: machine.inputs.map(|_| Cell::new(false)),
            answered: Vec::new(),
        };
        let (moves, calls, interpreter) = (Vec::new(), Vec::new(), interpreter.clone());
        Self { moves, calls, is_unfair: false, interpreter, world, brain: None }
    }

    pub fn params(&self) -> &ParamValues {
        self.world.params.values()
    }

    pub fn interpreter(&self) -> &Interpreter {
        &self.interpreter
    }

    pub fn now(&self) -> Time {
        self.calls.last().map_or(Time::ZERO, |call| call.now)
    }

    pub fn is_done(&self) -> bool {
        self.brain.as_ref().is_some_and(|brain| self.interpreter.is_done(brain, StateId::ROOT))
    }

    pub fn next_wake(&self) -> Option<Time> {
        self.interpreter.next_wake(self.brain.as_ref()?, &self.world)
    }

    pub fn play(&mut self, machine: &Machine, next: Move) {
        let (mut now, is_done) = (self.now(), self.is_done());
        self.moves.push(next.clone());
        let Self { interpreter, world, brain, .. } = self;
        let returned = match (next, brain.as_mut()) {
            (Move::Input(id, value), _) => return world.inputs[id] = value,
            (Move::Answer(id, None, value), _) => return world.answers[id] = value,
            (Move::Answer(id, Some(to), value), _) => {
                return world.own_answers.push((id, to, value));
            }
            (Move::AnswerOnce(id, value), _) => return world.next_answers.push((id, value)),
            (Move::Roll(roll), _) => return world.rolls.push_back(roll),
            (Move::Start(seed), _) => brain.insert(interpreter.start(world, seed)).clone(),
            (Move::Stop, Some(brain)) => {
                let mut copy = brain.clone();
                interpreter.stop(&mut copy, world);
                copy
            }
            _ if is_done => return,
            (Move::Step(dt), Some(brain)) => {
                now += dt;
                interpreter.step(brain, world, dt);
                brain.clone()
            }
            (Move::Send(event, arguments), Some(brain)) => {
                let mut fields = machine.events[event].fields.iter().zip(&arguments);
                let (bounds, params) = (Bounds::default(), world.params.values());
                self.is_unfair |=
                    !fields.all(|(it, &value)| is_fair(value, it.ty, &bounds, params));
                interpreter.send(brain, world, event, &arguments);
                brain.clone()
            }
            (_, None) => panic!("the machine has not started"),
        };
        self.is_unfair |= now == Time::MAX || !world.was_fair(machine);
        self.calls.push(Call {
            position: self.moves.len() - 1,
            now,
            inputs: world.inputs.clone(),
            answers: world.answers.clone(),
            moments: std::mem::take(&mut world.moments),
            entered: std::mem::take(&mut world.entered),
            returned,
        });
    }
}

/// Whether a proof assumes that the host may give this value.
pub fn is_fair(value: Value, ty: Type, bounds: &Bounds, params: &ParamValues) -> bool {
    let is_within = |end: &Option<Expr>, comparison| {
        let end = end.as_ref().and_then(|end| end.evaluate_with(params));
        end.is_none_or(|end| value.compare(comparison, end))
    };
    !value.as_f64().is_nan()
        && (ty != Type::Distance || value.as_f64() >= 0.0)
        && is_within(&bounds.low, Comparison::GreaterOrEqual)
        && is_within(&bounds.high, Comparison::LessOrEqual)
}

impl World {
    /// Judges what the machine has read since this was last asked.
    fn was_fair(&mut self, machine: &Machine) -> bool {
        let params = self.params.values();
        let mut read = machine.inputs.iter().filter(|(id, _)| self.was_read[*id].take());
        let mut answered = self.answered.drain(..).map(|(id, value)| (&machine.sensors[id], value));
        read.all(|(id, input)| is_fair(self.inputs[id], input.ty, &input.bounds, params))
            && answered.all(|(sensor, value)| is_fair(value, sensor.ty, &sensor.bounds, params))
    }
}

impl Host for World {
    fn params(&self) -> &Params {
        &self.params
    }

    fn input(&self, input: InputId) -> Value {
        self.was_read[input].set(true);
        self.inputs[input]
    }

    fn sensor(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        let next = self.next_answers.iter().position(|it| it.0 == sensor);
        let next = next.map(|index| self.next_answers.remove(index).1);
        let own = self.own_answers.iter().rfind(|it| it.0 == sensor && are_alike(&it.1, arguments));
        let answer = next.or(own.map(|it| it.2)).unwrap_or(self.answers[sensor]);
        self.answered.push((sensor, answer));
        answer
    }

    fn action(&mut self, _: ActionId, _: &[Value]) {}

    fn roll(&mut self) -> Option<f32> {
        self.rolls.pop_front()
    }

    fn observe(&mut self, brain: &Brain, observation: Observation<'_>) {
        let (subject, arguments) = match observation {
            Observation::Action(id, arguments) => (Subject::Action(id), arguments),
            Observation::Event(id, arguments) => (Subject::Event(id), arguments),
            Observation::Entered(state) => return self.entered.push(state),
            _ => return,
        };
        self.moments.push((subject, arguments.to_vec(), brain.clone()));
    }
}

/// As in a test, one NaN matches another.
pub fn are_alike(left: &[Value], right: &[Value]) -> bool {
    let is_nan = |value: &Value| value.as_f64().is_nan();
    left.iter().zip(right).all(|(a, b)| a.compare(Comparison::Equal, *b) || is_nan(a) && is_nan(b))
}
