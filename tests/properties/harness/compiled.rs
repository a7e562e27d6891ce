//! Generated code behind the dynamic interface.

use std::any::Any;
use std::hash::{DefaultHasher, Hash, Hasher};

use fsm_dsl::ir::*;
use fsm_lang::crowd::{AgentId, Crowd};
use fsm_lang::{Drive, Time};

use super::agent::{Agent, Body, View};
use super::player::{Move, Setting, Tuning};
use super::value::Exact;
use super::world::World;

/// What the build script implements for each machine.
pub trait Subject: Drive<Body<Self::Params>> + Clone + PartialEq + Hash + 'static {
    type Params: Clone;

    fn variant(variant: Option<VariantId>) -> Self::Params;
    fn with(params: Self::Params, param: ParamId, value: Value) -> Self::Params;
    fn param_values(params: &Self::Params) -> Vec<Value>;
    fn event(event: EventId, fields: &[Value]) -> Self::Event;
    fn var_values(&self) -> Vec<Value>;
    fn set_var(&mut self, var: VarId, value: Value);
    fn is_active(&self, state: StateId) -> bool;
    fn leaves(&self) -> Vec<StateId>;
    /// Whether it lies within its quiet bounds, if it has any.
    fn is_quiet(&self, body: &Body<Self::Params>) -> Option<bool>;
}

/// An agent whose brain has the traits of generated code.
pub trait Compiled: Agent {
    fn duplicate(&self) -> Box<dyn Compiled>;
    fn has_equal_brain(&self, other: &dyn Compiled) -> bool;
    fn copy_brain_from(&mut self, other: &dyn Compiled);
    fn checksum(&self) -> u64;
    /// Whether a step of `dt` would take the quiet path, if there is one.
    fn is_quiet_after(&self, dt: Time) -> Option<bool>;
    /// Stops a copy of the brain.
    fn stop(&mut self);
}

/// A [`Crowd`] and its hosts. Agents go by their index.
pub trait AnyCrowd {
    fn spawn(&mut self, setting: &Setting) -> usize;
    fn despawn(&mut self, index: usize);
    /// Steps all agents, and gives how many ran.
    fn step(&mut self, dt: Time) -> usize;
    /// Any move but a step or a restart.
    fn play(&mut self, index: usize, next: &Move) -> Option<bool>;
    fn world(&mut self, index: usize) -> &mut World;
    fn view(&self, index: usize) -> View;
}

pub fn start<M: Subject>(setting: &Setting) -> Box<dyn Compiled> {
    Box::new(Single::<M>::start(setting))
}

pub fn crowd<M: Subject>() -> Box<dyn AnyCrowd> {
    Box::new(CrowdOf::<M> { crowd: Crowd::new(), ids: Vec::new(), bodies: Vec::new() })
}

/// Copies of the agents, after one `step_all`.
pub fn step_all<M: Subject>(agents: &[Box<dyn Compiled>], dt: Time) -> Vec<Box<dyn Compiled>> {
    let (mut brains, mut bodies) = (Vec::new(), Vec::new());
    for agent in agents {
        let Single { brain, body } = Single::<M>::of(&**agent).clone();
        brains.push(brain);
        bodies.push(body);
    }
    fsm_lang::step_all(&mut brains, &mut bodies, dt).unwrap();
    brains
        .into_iter()
        .zip(bodies)
        .map(|(brain, body)| Box::new(Single { brain, body }) as _)
        .collect()
}

#[derive(Clone)]
pub struct Single<M: Subject> {
    pub brain: M,
    pub body: Body<M::Params>,
}

struct CrowdOf<M: Subject> {
    crowd: Crowd<M>,
    ids: Vec<AgentId<M>>,
    bodies: Vec<Body<M::Params>>,
}

fn params<M: Subject>(tuning: &Tuning) -> M::Params {
    let mut params = M::variant(tuning.variant);
    for &(param, value) in &tuning.given {
        params = M::with(params, param, value);
    }
    params
}

fn body<M: Subject>(setting: &Setting) -> Body<M::Params> {
    Body { world: setting.world.clone(), params: params::<M>(&setting.tuning) }
}

fn view<M: Subject>(brain: &M, machine: &Machine) -> View {
    View {
        leaves: brain.leaves(),
        states: active_states(machine, &|state| brain.is_active(state)),
        is_done: brain.is_done(),
        vars: Exact::all(brain.var_values()),
    }
}

// Not generic, so that it is compiled once.
fn active_states(machine: &Machine, is_active: &dyn Fn(StateId) -> bool) -> Vec<StateId> {
    machine.states.ids().filter(|&state| is_active(state)).collect()
}

impl<M: Subject> Agent for Single<M> {
    fn world(&mut self) -> &mut World {
        &mut self.body.world
    }

    fn play(&mut self, next: &Move) -> Option<bool> {
        let Self { brain, body } = self;
        match next {
            // The two halves must do what the whole does.
            Move::Step(dt) if dt.as_millis() % 2 == 1 => {
                if brain.fsm_begin_step(body, *dt) {
                    brain.fsm_finish_step(body, *dt);
                }
            }
            Move::Step(dt) => brain.step(body, *dt),
            Move::Send(event, fields) => return Some(brain.send(body, M::event(*event, fields))),
            Move::Change(change) => body.world.apply(change),
            Move::SetVar(var, value) => brain.set_var(*var, *value),
            Move::Tune(tuning) => body.params = params::<M>(tuning),
            Move::Restart(seed) => {
                brain.clone().stop(body);
                *brain = M::start(body, *seed);
            }
        }
        None
    }

    fn skip(&mut self, dt: Time) {
        self.brain.skip(dt);
    }

    fn next_wake(&self) -> Option<Time> {
        self.brain.next_wake(&self.body)
    }

    fn view(&self) -> View {
        view(&self.brain, self.body.world.machine)
    }

    fn param_values(&self) -> Vec<Exact> {
        Exact::all(M::param_values(&self.body.params))
    }
}

impl<M: Subject> Single<M> {
    pub fn start(setting: &Setting) -> Self {
        let mut body = body::<M>(setting);
        Self { brain: M::start(&mut body, setting.seed), body }
    }

    fn of(agent: &dyn Any) -> &Self {
        agent.downcast_ref().expect("an agent of the same machine")
    }
}

impl<M: Subject> Compiled for Single<M> {
    fn duplicate(&self) -> Box<dyn Compiled> {
        Box::new(self.clone())
    }

    fn has_equal_brain(&self, other: &dyn Compiled) -> bool {
        self.brain == Self::of(other).brain
    }

    fn copy_brain_from(&mut self, other: &dyn Compiled) {
        self.brain = Self::of(other).brain.clone();
    }

    fn stop(&mut self) {
        self.brain.clone().stop(&mut self.body);
    }

    fn is_quiet_after(&self, dt: Time) -> Option<bool> {
        let mut brain = self.brain.clone();
        brain.skip(dt);
        brain.is_quiet(&self.body).map(|is_quiet| is_quiet && !brain.is_done())
    }

    fn checksum(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.brain.hash(&mut hasher);
        hasher.finish()
    }
}

impl<M: Subject> AnyCrowd for CrowdOf<M> {
    fn spawn(&mut self, setting: &Setting) -> usize {
        let mut body = body::<M>(setting);
        let id = self.crowd.spawn(&mut body, setting.seed);
        if id.index() < self.ids.len() {
            (self.ids[id.index()], self.bodies[id.index()]) = (id, body);
        } else {
            self.ids.push(id);
            self.bodies.push(body);
        }
        id.index()
    }

    fn despawn(&mut self, index: usize) {
        self.crowd.despawn(&mut self.bodies[..], self.ids[index]).unwrap();
    }

    fn step(&mut self, dt: Time) -> usize {
        self.crowd.step(&mut self.bodies[..], dt).ran as usize
    }

    fn play(&mut self, index: usize, next: &Move) -> Option<bool> {
        let Self { crowd, bodies, .. } = self;
        let id = self.ids[index];
        match next {
            Move::Send(event, fields) => {
                return Some(crowd.send(&mut bodies[..], id, M::event(*event, fields)).unwrap());
            }
            Move::Change(change) => bodies[index].world.apply(change),
            Move::SetVar(var, value) => crowd.get_mut(id).unwrap().set_var(*var, *value),
            Move::Tune(tuning) => bodies[index].params = params::<M>(tuning),
            Move::Step(_) | Move::Restart(_) => unreachable!("not a move for one agent"),
        }
        if next.must_be_announced(bodies[index].world.machine) {
            assert!(crowd.wake(id));
        }
        None
    }

    fn world(&mut self, index: usize) -> &mut World {
        &mut self.bodies[index].world
    }

    fn view(&self, index: usize) -> View {
        view(&*self.crowd.get(self.ids[index]).unwrap(), self.bodies[index].world.machine)
    }
}
