//! Runs a machine from its IR, exactly as its generated code would.
//!
//! An [`Interpreter`] serves any number of agents, each of which has a [`Brain`] and a [`Host`].
//! It takes its layout, clocks, dice and arithmetic from the same places as generated code. It
//! uses quiet bounds only if asked to, so it is the reference against which those are tested.
//!
//! Its API is internal and changes without notice.
#![warn(clippy::wildcard_enum_match_arm)]
#![doc(hidden)]

mod brain;
mod deferred;
mod host;
mod params;
mod prepared;
mod quiet;
mod restore;
mod run;
mod scratch;
pub mod testing;
mod tracing;
mod wake;

use std::sync::Arc;

pub use brain::Brain;
use fsm_runtime::Time;
pub use host::{Host, Observation, Point};
pub use params::Params;
use prepared::Prepared;
use quiet::QuietPlan;
use run::Run;
use scratch::Scratch;
use tracing::Tracing;

use fsm_dsl::ir::{EventId, Layout, Machine, ParamId, Program, SensorId, StateId, Table, Value};
use fsm_dsl::source::Sources;

/// A machine that is ready to run, and the working memory for one call into it.
///
/// It borrows nothing from the IR. Clones share the machine, so each thread can have one.
/// Brains and params fit only the interpreter that made them, and its clones. Of the calls that
/// run a brain only `start` allocates, and only the brain, unless there is a tracer.
#[derive(Debug)]
pub struct Interpreter {
    machine: Arc<Prepared>,
    quiet: Option<Arc<QuietPlan>>,
    scratch: Scratch,
}

impl Interpreter {
    /// Prepares a machine of a program that has no errors.
    pub fn new(machine: &Machine) -> Self {
        Self::sharing(Arc::new(Prepared::new(machine, &Layout::of(machine))))
    }

    /// The same, with the names and places that a host's tracer is told.
    pub fn traceable(program: &Program, machine: &Machine, sources: &Sources) -> Self {
        let tracing = Some(Tracing::new(program, machine, sources));
        Self::sharing(Arc::new(Prepared {
            tracing,
            ..Prepared::new(machine, &Layout::of(machine))
        }))
    }

    fn sharing(machine: Arc<Prepared>) -> Self {
        Self { scratch: Scratch::new(&machine), machine, quiet: None }
    }

    /// Makes the steps on which nothing happens several times quicker, for the params that are
    /// prepared from now on. A game wants this. `machine` is the one that was prepared.
    #[must_use]
    pub fn with_quiet_bounds(self, machine: &Machine) -> Self {
        Self { quiet: QuietPlan::new(machine, &Layout::of(machine)).map(Arc::new), ..self }
    }

    /// Prepares what [`Machine::param_values`] gave.
    pub fn params(&self, values: Table<ParamId, Value>) -> Params {
        Params::new(&self.machine, self.quiet.as_deref(), values)
    }

    pub fn start<H: Host + ?Sized>(&mut self, host: &mut H, seed: u64) -> Brain {
        let mut brain = Brain::new(&self.machine, host.params(), seed);
        self.run(&mut brain, host).start();
        brain
    }

    #[inline]
    pub fn step<H: Host + ?Sized>(&mut self, brain: &mut Brain, host: &mut H, dt: Time) {
        if !brain.is_running() {
            return;
        }
        brain.skip(dt);
        let is_quiet = self.quiet.as_ref().is_some_and(|quiet| quiet.contains(brain, host));
        if !is_quiet || host.tracer().is_some() {
            self.take_turns(brain, host, dt);
        } else if !self.machine.suspendable.is_empty() {
            self.note_suspensions(brain, host);
        }
    }

    // Out of line, so that a loop of quiet steps keeps its registers.
    #[inline(never)]
    fn take_turns<H: Host + ?Sized>(&mut self, brain: &mut Brain, host: &mut H, dt: Time) {
        self.run(brain, host).step(dt);
    }

    #[inline(never)]
    fn note_suspensions<H: Host + ?Sized>(&mut self, brain: &mut Brain, host: &mut H) {
        self.run(brain, host).note_suspensions();
    }

    /// How long the brain can sleep, as generated code gives it; `None` is no limit. The time that
    /// is left out goes to [`Brain::skip`].
    pub fn next_wake<H: Host + ?Sized>(&self, brain: &Brain, host: &H) -> Option<Time> {
        if brain.is_running() { self.machine.next_wake(brain, host) } else { None }
    }

    /// Like [`Brain::skip`], but the count of each `when … for` stands still.
    pub fn skip_unobserved(&self, brain: &mut Brain, dt: Time) {
        self.machine.skip_unobserved(brain, dt);
    }

    /// Handles an event, given one argument for each field, and returns whether a rule fired
    /// or a state kept it.
    pub fn send<H: Host + ?Sized>(
        &mut self,
        brain: &mut Brain,
        host: &mut H,
        event: EventId,
        arguments: &[Value],
    ) -> bool {
        brain.is_running() && self.run(brain, host).send(event, arguments)
    }

    /// Exits all active states. The brain's vars and timers can still be read, but no state is
    /// active, it is not done, and no call does anything.
    pub fn stop<H: Host + ?Sized>(&mut self, brain: &mut Brain, host: &mut H) {
        if !brain.is_stopped() {
            self.run(brain, host).stop();
        }
    }

    pub fn is_in(&self, brain: &Brain, state: StateId) -> bool {
        !brain.is_stopped() && self.machine.is_active(brain, state)
    }

    /// Whether `state` is done; for [`StateId::ROOT`], whether the machine is.
    pub fn is_done(&self, brain: &Brain, state: StateId) -> bool {
        self.machine.is_done(brain, state)
    }

    /// The answer that a periodic sensor keeps, if its period has not ended.
    pub fn kept_answer(&self, brain: &Brain, sensor: SensorId) -> Option<Value> {
        brain.kept(self.machine.kept_slots[sensor]?).answer()
    }

    /// The active leaves, in the order written.
    pub fn active(&self, brain: &Brain) -> impl Iterator<Item = StateId> {
        let leaves = self.machine.states.iter().filter(|(_, state)| state.is_written_leaf);
        leaves.map(|(id, _)| id).filter(move |&id| self.is_in(brain, id))
    }

    #[inline]
    fn run<'a, H: Host + ?Sized>(
        &'a mut self,
        brain: &'a mut Brain,
        host: &'a mut H,
    ) -> Run<'a, H> {
        Run::new(&self.machine, &mut self.scratch, brain, host)
    }
}

impl Clone for Interpreter {
    fn clone(&self) -> Self {
        Self { quiet: self.quiet.clone(), ..Self::sharing(Arc::clone(&self.machine)) }
    }
}
