//! One dynamic interface to both back ends.

use std::any::Any;

use fsm_dsl::ir::*;
use fsm_interpreter::{Brain, Interpreter};
use fsm_lang::Time;
use fsm_lang::trace::Tracer;

use super::player::{Move, Setting};
use super::value::{Dynamic, Exact, Handle};
use super::world::World;

/// A running machine and its host.
pub trait Agent: Any {
    fn world(&mut self) -> &mut World;
    /// Gives the result of a `send`.
    fn play(&mut self, next: &Move) -> Option<bool>;
    fn skip(&mut self, dt: Time);
    fn next_wake(&self) -> Option<Time>;
    fn view(&self) -> View;
    fn param_values(&self) -> Vec<Exact>;
}

/// All that a game can read from a brain.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub leaves: Vec<StateId>,
    pub states: Vec<StateId>,
    pub is_done: bool,
    pub vars: Vec<Exact>,
}

#[derive(Clone)]
pub struct Body<P> {
    pub world: World,
    pub params: P,
}

pub struct Interpreted {
    pub interpreter: Interpreter,
    pub brain: Brain,
    body: Body<fsm_interpreter::Params>,
}

impl Interpreted {
    pub fn start(setting: &Setting) -> Self {
        Self::start_on(Interpreter::new(setting.world.machine), setting)
    }

    pub fn start_on(
        mut interpreter: Interpreter,
        Setting { world, tuning, seed }: &Setting,
    ) -> Self {
        let params = interpreter.params(tuning.values(world.machine));
        let mut body = Body { world: world.clone(), params };
        Self { brain: interpreter.start(&mut body, *seed), interpreter, body }
    }
}

impl Agent for Interpreted {
    fn world(&mut self) -> &mut World {
        &mut self.body.world
    }

    fn play(&mut self, next: &Move) -> Option<bool> {
        let Self { interpreter, brain, body } = self;
        match next {
            Move::Step(dt) => interpreter.step(brain, body, *dt),
            Move::Send(event, fields) => {
                return Some(interpreter.send(brain, body, *event, fields));
            }
            Move::Change(change) => body.world.apply(change),
            Move::SetVar(var, value) => brain.set_var(*var, *value),
            Move::Tune(tuning) => {
                body.params = interpreter.params(tuning.values(body.world.machine))
            }
            Move::Restart(seed) => {
                interpreter.stop(brain, body);
                *brain = interpreter.start(body, *seed);
            }
        }
        None
    }

    fn skip(&mut self, dt: Time) {
        self.brain.skip(dt);
    }

    fn next_wake(&self) -> Option<Time> {
        self.interpreter.next_wake(&self.brain, &self.body)
    }

    fn view(&self) -> View {
        let Self { interpreter, brain, body } = self;
        let states = &body.world.machine.states;
        View {
            leaves: interpreter.active(brain).collect(),
            states: states.ids().filter(|&state| interpreter.is_in(brain, state)).collect(),
            is_done: interpreter.is_done(brain, StateId::ROOT),
            vars: Exact::all(
                states[StateId::ROOT].vars.iter().map(|&var| brain.var(var)).collect(),
            ),
        }
    }

    fn param_values(&self) -> Vec<Exact> {
        let public = self.body.world.machine.params.iter().filter(|(_, param)| param.is_public);
        Exact::all(public.map(|(id, _)| self.body.params.values()[id]).collect())
    }
}

impl fsm_interpreter::Host for Body<fsm_interpreter::Params> {
    fn params(&self) -> &fsm_interpreter::Params {
        &self.params
    }

    fn input(&self, input: InputId) -> Value {
        self.world.input(input)
    }

    fn sensor(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        self.world.ask(sensor, arguments)
    }

    fn action(&mut self, action: ActionId, arguments: &[Value]) {
        self.world.act(action, arguments);
    }

    fn tracer(&mut self) -> Option<&mut dyn Tracer> {
        self.world.tracer()
    }

    fn describe(&self, _: HostTypeId, handle: TextId) -> String {
        format!("{:?}", Handle::from_value(Value::Host(handle)))
    }

    fn roll(&mut self) -> Option<f32> {
        self.world.roll()
    }
}
