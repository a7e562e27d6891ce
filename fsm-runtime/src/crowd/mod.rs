//! Many machines of one type, of which only those with something to do are stepped.
//!
//! A [`Crowd`] owns the brains. The game keeps its own data, and lends it through [`Hosts`]. Agents
//! talk to each other through [`Mail`]. The manual's `docs/crowds.md` has the rest.
//!
//! The examples of this module share these `mines`, `spots` and `ids`:
//!
//! ```
//! use fsm_lang::{Time, crowd::*};
//!
//! fsm_lang::fsm! {
//!     machine Mine {
//!         var fuse: time = 2s;
//!         event Touched;
//!         state Buried { on Touched -> Ticking; }
//!         state Ticking { after fuse -> Spent; }
//!         final Spent;
//!     }
//! }
//! use mine::{Event, Mine, State};
//!
//! struct Spot;
//! impl mine::Host for Spot {}
//!
//! let (mut spots, mut mines) = ([Spot, Spot, Spot], Crowd::<Mine>::new());
//! let ids = spots.each_mut().map(|spot| mines.spawn(spot, 0));
//!
//! mines.send(&mut spots, ids[1], Event::Touched).unwrap();
//! mines.step(&mut spots, Time::from_secs(2));
//! assert_eq!(mines.get(ids[1]).unwrap().state(), State::Spent);
//! ```

mod allocator;
mod bits;
mod block;
mod error;
mod grouping;
mod hosts;
mod id;
mod mail;
mod memory;
mod moment;
#[cfg(feature = "rayon")]
mod parallel;
mod placing;
mod queue;
mod report;
#[cfg(feature = "serde")]
mod saving;
mod schedule;
mod slot;
mod sweep;
mod turns;
mod visit;
mod wake_check;
mod wheel;

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::{fmt, mem};

pub use error::AgentError;
pub use hosts::{Hosts, Turn};
pub use id::AgentId;
pub use mail::Mail;
#[cfg(feature = "rayon")]
pub use parallel::{Outbox, ParHosts};
pub use report::Report;
#[cfg(feature = "serde")]
pub use saving::{SavedCrowd, SavedMail};
#[doc(hidden)]
pub use wake_check::WakeCheck;

use crate::support::KindOf;
use crate::{Drive, Machine, Time};
use allocator::IdAllocator;
use schedule::Schedule;

/// Runs many machines of type `M`, and lets those sleep that only wait.
///
/// Each agent takes the same actions on the same frames as if it were stepped on every frame. The
/// crowd brings a sleeper's clocks up to date before the agent is run or read. Call
/// [`wake`](Self::wake) when a pushed input or a param changes; a debug build warns if you forget.
///
/// A clone runs on exactly as the original does, with the same ids, which serves for rollback:
///
/// ```
#[doc = minefield!()]
/// let checkpoint = mines.clone();
/// mines.send_all(&mut spots, Event::Touched);
/// mines = checkpoint;
/// assert_eq!(mines.get(ids[0]).unwrap().state(), State::Buried);
/// ```
#[derive(Clone)]
pub struct Crowd<M> {
    allocator: IdAllocator,
    schedule: Schedule<M>,
    /// The version of the machine at the last step. Only hot reload changes it.
    version: u64,
    /// The index at which the next step's wake check begins.
    next_to_check: usize,
    /// The indices of those that sleep as a save has said, and have not been asked since.
    unconfirmed: Vec<usize>,
}

impl<M> Crowd<M> {
    /// An empty crowd. It allocates nothing.
    ///
    /// ```
    #[doc = minefield!()]
    /// const NONE: Crowd<Mine> = Crowd::new();
    /// assert_eq!(NONE.len(), 0);
    /// ```
    #[must_use]
    pub const fn new() -> Self {
        Self {
            allocator: IdAllocator::new(),
            schedule: Schedule::new(),
            version: 0,
            next_to_check: 0,
            unconfirmed: Vec::new(),
        }
    }

    /// An empty crowd with room for so many agents.
    ///
    /// ```
    #[doc = minefield!()]
    /// let mut field = Crowd::<Mine>::with_capacity(10_000);
    /// assert_eq!(field.spawn(&mut Spot, 0).index(), 0);
    /// ```
    #[must_use]
    pub fn with_capacity(agents: usize) -> Self {
        let mut crowd = Self::new();
        crowd.allocator.reserve(agents);
        crowd.schedule.slots.reserve_exact(agents);
        crowd
    }

    /// The number of agents.
    ///
    /// ```
    #[doc = minefield!()]
    /// mines.remove(ids[0]);
    /// assert_eq!(mines.len(), 2);
    /// ```
    #[must_use]
    pub fn len(&self) -> usize {
        self.allocator.len()
    }

    /// Whether there are no agents.
    ///
    /// ```
    #[doc = minefield!()]
    /// ids.iter().for_each(|&id| _ = mines.remove(id));
    /// assert!(mines.is_empty());
    /// ```
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Counts the agents that the next step will run, however short it is.
    ///
    /// ```
    #[doc = minefield!()]
    /// mines.send_all(&mut spots, Event::Touched);
    /// assert_eq!(mines.count_awake(), 0); // They sleep until their fuses end.
    /// ```
    #[must_use]
    pub fn count_awake(&self) -> usize {
        self.schedule.ready.count()
    }

    /// Whether `id` names an agent that is still here.
    ///
    /// ```
    #[doc = minefield!()]
    /// mines.remove(ids[0]);
    /// assert!(!mines.contains(ids[0]) && mines.contains(ids[1]));
    /// ```
    #[must_use]
    pub fn contains(&self, id: AgentId<M>) -> bool {
        self.allocator.contains(id)
    }

    /// The id that the next agent will get, for a host that needs it while its machine starts.
    ///
    /// Its index is the lowest that is free, so it is at most one past any index used so far.
    ///
    /// ```
    #[doc = minefield!()]
    /// mines.remove(ids[1]);
    /// let id = mines.next_id();
    /// spots[id.index()] = Spot;
    /// assert_eq!(mines.spawn(&mut spots[id.index()], 0), id);
    /// ```
    #[must_use]
    pub fn next_id(&self) -> AgentId<M> {
        self.allocator.next_id()
    }

    /// The agent that now has this [index](AgentId::index), if any.
    ///
    /// ```
    #[doc = minefield!()]
    /// assert_eq!((mines.id_at(2), mines.id_at(3)), (Some(ids[2]), None));
    /// ```
    #[must_use]
    pub fn id_at(&self, index: usize) -> Option<AgentId<M>> {
        self.allocator.current(index)
    }

    /// The ids of all agents, by rising index.
    ///
    /// ```
    #[doc = minefield!()]
    /// mines.remove(ids[1]);
    /// assert!(mines.ids().eq([ids[0], ids[2]]));
    /// ```
    pub fn ids(&self) -> impl Iterator<Item = AgentId<M>> {
        (0..self.allocator.end()).filter_map(|index| self.id_at(index))
    }
}

impl<M: Machine> Crowd<M> {
    /// Starts a machine and adds it.
    ///
    /// ```
    #[doc = minefield!()]
    /// let id = mines.spawn(&mut Spot, 7);
    /// assert_eq!(mines.get(id).unwrap().state(), State::Buried);
    /// ```
    ///
    /// # Panics
    /// If the crowd would hold 2^31 agents.
    pub fn spawn<H: ?Sized>(&mut self, host: &mut H, seed: u64) -> AgentId<M>
    where
        M: Drive<H>,
    {
        self.add_started(M::start(host, seed), host)
    }

    /// Starts a machine of this kind and adds it, in a crowd of the `Brain` of an interface.
    ///
    /// ```
    /// use fsm_lang::crowd::Crowd;
    ///
    /// fsm_lang::fsm! {
    ///     interface Pest {}
    ///     machine Moth: Pest { state Fly { after 2s -> Gone; } final Gone; }
    ///     machine Flea: Pest { state Hop { after 1s -> Gone; } final Gone; }
    /// }
    /// struct Attic;
    /// impl pest::Host for Attic {}
    /// impl moth::Host for Attic {}
    /// impl flea::Host for Attic {}
    ///
    /// let mut pests = Crowd::<pest::Brain>::new();
    /// let id = pests.spawn_kind(pest::Kind::Flea, &mut Attic, 7);
    /// assert_eq!(pests.get(id).unwrap().kind(), pest::Kind::Flea);
    /// ```
    ///
    /// # Panics
    /// If the crowd would hold 2^31 agents.
    pub fn spawn_kind<H: ?Sized>(
        &mut self,
        kind: impl KindOf<M>,
        host: &mut H,
        seed: u64,
    ) -> AgentId<M>
    where
        M: Drive<H>,
    {
        self.add_started(M::fsm_start_kind(kind.fsm_index(), host, seed), host)
    }

    fn add_started<H: ?Sized>(&mut self, brain: M, host: &H) -> AgentId<M>
    where
        M: Drive<H>,
    {
        let sleep = turns::sleep_of(&brain, host);
        let id = self.insert(brain);
        self.allocator.wake_check.record::<M, H>(id.index(), host);
        self.schedule.put_to_sleep(id.index(), sleep);
        id
    }

    /// Adds a machine that is already running, such as one from a save. It is awake.
    ///
    /// ```
    #[doc = minefield!()]
    /// let mut live = Mine::start(&mut Spot, 0);
    /// live.send(&mut Spot, Event::Touched);
    /// let id = mines.insert(live);
    /// assert_eq!(mines.get(id).unwrap().state(), State::Ticking);
    /// ```
    ///
    /// # Panics
    /// If the crowd would hold 2^31 agents.
    pub fn insert(&mut self, brain: M) -> AgentId<M> {
        let id = self.allocator.allocate();
        self.occupy(id.index(), brain);
        id
    }

    /// Runs an agent's `exit` blocks and removes it.
    ///
    /// ```
    #[doc = minefield!()]
    /// assert_eq!(mines.despawn(&mut spots, ids[0]), Ok(()));
    /// assert_eq!(mines.despawn(&mut spots, ids[0]), Err(AgentError::Stale));
    /// ```
    ///
    /// # Errors
    /// If the id is stale or the agent has no host; nothing is then removed.
    pub fn despawn<S>(&mut self, hosts: &mut S, id: AgentId<M>) -> Result<(), AgentError>
    where
        S: Hosts<M> + ?Sized,
    {
        let brain = self.get(id).ok_or(AgentError::Stale)?.into_owned();
        turns::stop(hosts, id, brain).ok_or(AgentError::NoHost)?;
        self.vacate(id);
        Ok(())
    }

    /// Takes an agent out without running anything; `None` if the id is stale.
    ///
    /// ```
    #[doc = minefield!()]
    /// let dug_up = mines.remove(ids[0]).unwrap();
    /// assert_eq!((dug_up.state(), mines.len()), (State::Buried, 2));
    /// ```
    pub fn remove(&mut self, id: AgentId<M>) -> Option<M> {
        let brain = self.get(id)?.into_owned();
        self.vacate(id);
        Some(brain)
    }

    /// Moves time on by `dt`, and steps each agent that is awake or has come due.
    ///
    /// Agents go by rising index, unless the hosts allow [any order](Hosts::ANY_ORDER). For an
    /// agent without a host time passes but nothing runs: what is due stays due, and the count of
    /// a `when … for` stands still.
    ///
    /// ```
    #[doc = minefield!()]
    /// mines.send(&mut spots, ids[0], Event::Touched).unwrap();
    /// // Ten seconds of frames take one step of one mine.
    /// let steps: u64 = (0..600).map(|_| mines.step(&mut spots, Time::frame(60)).ran).sum();
    /// assert_eq!(steps, 1);
    /// ```
    pub fn step<S>(&mut self, hosts: &mut S, dt: impl Into<Time>) -> Report
    where
        S: Hosts<M> + ?Sized,
    {
        let dt = dt.into();
        self.prepare_step(hosts, dt);
        self.schedule.step(&self.allocator, hosts, dt)
    }

    /// Hands an event to one agent at once, and returns whether a rule fired for it or a state
    /// kept it.
    ///
    /// ```
    #[doc = minefield!()]
    /// assert_eq!(mines.send(&mut spots, ids[0], Event::Touched), Ok(true));
    /// assert_eq!(mines.send(&mut spots, ids[0], Event::Touched), Ok(false));
    /// ```
    ///
    /// # Errors
    /// If the id is stale or the agent has no host.
    pub fn send<S>(
        &mut self,
        hosts: &mut S,
        id: AgentId<M>,
        event: M::Event,
    ) -> Result<bool, AgentError>
    where
        S: Hosts<M> + ?Sized,
    {
        if !self.contains(id) {
            return Err(AgentError::Stale);
        }
        // An agent that is awake stays awake, because `wake` has promised it the next step.
        let slept = !self.schedule.slots[id.index()].is_awake();
        let brain = self.schedule.wake(id.index());
        let (fired, sleep) = turns::send(hosts, id, brain, event).ok_or(AgentError::NoHost)?;
        if slept {
            turns::record(hosts, id, &self.allocator.wake_check);
            self.schedule.put_to_sleep(id.index(), sleep);
        }
        Ok(fired)
    }

    /// Hands an event to every agent at once, by rising index.
    ///
    /// ```
    #[doc = minefield!()]
    /// assert_eq!(mines.send_all(&mut spots, Event::Touched).ran, 3);
    /// ```
    pub fn send_all<S>(&mut self, hosts: &mut S, event: M::Event) -> Report
    where
        S: Hosts<M> + ?Sized,
    {
        let mut report = Report::default();
        for index in 0..self.allocator.end() {
            if let Some(id) = self.id_at(index) {
                report.count(self.send(hosts, id, event));
            }
        }
        report
    }

    /// Makes the next step run an agent. Call it when one of its pushed inputs or params changes.
    ///
    /// Returns false if the id is stale.
    ///
    /// ```
    #[doc = minefield!()]
    /// assert!(mines.wake(ids[0]));
    /// assert_eq!(mines.step(&mut spots, Time::frame(60)).ran, 1);
    /// ```
    pub fn wake(&mut self, id: AgentId<M>) -> bool {
        self.get_mut(id).is_some()
    }

    /// Makes the next step run every agent.
    ///
    /// ```
    #[doc = minefield!()]
    /// mines.wake_all();
    /// assert_eq!(mines.count_awake(), 3);
    /// ```
    pub fn wake_all(&mut self) {
        for index in 0..self.allocator.end() {
            if let Some(id) = self.id_at(index) {
                self.wake(id);
            }
        }
    }

    /// An agent's machine as it is now; `None` if the id is stale.
    ///
    /// For a sleeper this is a copy with its clocks up to date, and the agent sleeps on.
    ///
    /// ```
    #[doc = minefield!()]
    /// assert_eq!(mines.get(ids[0]).unwrap().vars().fuse, Time::from_secs(2));
    /// ```
    #[must_use]
    pub fn get(&self, id: AgentId<M>) -> Option<Cow<'_, M>> {
        self.contains(id).then(|| self.read(id))
    }

    /// Wakes an agent and lends its machine, to change its vars; `None` if the id is stale.
    ///
    /// ```
    #[doc = minefield!()]
    /// mines.get_mut(ids[0]).unwrap().vars_mut().fuse = Time::from_secs(1);
    /// mines.send_all(&mut spots, Event::Touched);
    /// mines.step(&mut spots, Time::from_secs(1));
    /// assert!(mines.get(ids[0]).unwrap().is_done() && !mines.get(ids[1]).unwrap().is_done());
    /// ```
    pub fn get_mut(&mut self, id: AgentId<M>) -> Option<&mut M> {
        self.contains(id).then(|| self.schedule.wake(id.index()))
    }

    /// All agents by rising index, each as [`get`](Self::get) gives it.
    ///
    /// ```
    #[doc = minefield!()]
    /// mines.send(&mut spots, ids[2], Event::Touched).unwrap();
    /// let ticking = mines.iter().find(|(_, mine)| mine.is_in(State::Ticking));
    /// assert_eq!(ticking.unwrap().0, ids[2]);
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = (AgentId<M>, Cow<'_, M>)> {
        self.ids().map(|id| (id, self.read(id)))
    }

    /// Visits each value of the host type `T` in each agent, as [`Machine::visit_host_values`]
    /// does. This wakes the agents in which a value changes.
    ///
    /// ```
    #[doc = hunter!()]
    /// let mut hunters = fsm_lang::crowd::Crowd::new();
    /// let id = hunters.insert(brain);
    /// hunters.visit_host_values(|target: &mut Option<u32>| *target = target.map(|it| it + 100));
    /// assert_eq!(hunters.get(id).unwrap().vars().target, Some(107));
    /// ```
    pub fn visit_host_values<T>(&mut self, mut visit: impl FnMut(&mut T))
    where
        T: Copy + PartialEq + 'static,
    {
        for index in 0..self.allocator.end() {
            let Some(id) = self.id_at(index) else { continue };
            let (mut brain, mut has_changed) = (self.read(id).into_owned(), false);
            brain.visit_host_values(|value: &mut T| {
                let before = *value;
                visit(value);
                has_changed |= *value != before;
            });
            if has_changed {
                *self.schedule.wake(index) = brain;
            }
        }
    }

    /// Wakes everyone after a hot reload. A debug build also looks for a forgotten `wake`.
    #[inline]
    fn prepare_step<S: Hosts<M> + ?Sized>(&mut self, hosts: &mut S, dt: Time) {
        let version = M::fsm_version();
        if mem::replace(&mut self.version, version) != version {
            self.wake_all();
        }
        if !self.unconfirmed.is_empty() {
            self.confirm_sleep(hosts);
        }
        if const { WakeCheck::is_on::<M>() } {
            let (end, step_end) = (self.schedule.slots.len(), self.schedule.wheel.now().after(dt));
            for _ in 0..end.min(WakeCheck::AGENTS_PER_STEP) {
                let (index, slot) = (self.next_to_check, &self.schedule.slots[self.next_to_check]);
                let is_left_out = !slot.is_awake() && step_end < slot.alarm;
                if let Some(id) = self.id_at(index).filter(|_| is_left_out) {
                    turns::check(hosts, id, &self.allocator.wake_check, &self.read(id), dt);
                }
                self.next_to_check = (index + 1) % end;
            }
        }
    }

    /// Shortens the sleep of loaded agents where a patch, or a host that is not as it was, calls
    /// for that. Those without a host are asked once they have one.
    #[cold]
    fn confirm_sleep<S: Hosts<M> + ?Sized>(&mut self, hosts: &mut S) {
        let now = self.schedule.wheel.now();
        for index in mem::take(&mut self.unconfirmed) {
            let slot = &self.schedule.slots[index];
            let Some(id) = self.id_at(index).filter(|_| !slot.is_awake()) else { continue };
            let Some(sleep) = turns::ask(hosts, id, &*self.read(id)) else {
                self.unconfirmed.push(index);
                continue;
            };
            turns::record(hosts, id, &self.allocator.wake_check);
            if let Some(sleep) = sleep.filter(|&sleep| now.after(sleep) < slot.alarm) {
                self.schedule.wake(index);
                self.schedule.put_to_sleep(index, sleep);
            }
        }
    }

    fn occupy(&mut self, index: usize, brain: M) {
        self.allocator.wake_check.reserve::<M>(index);
        self.schedule.occupy(index, brain, self.allocator.end());
    }

    fn read(&self, id: AgentId<M>) -> Cow<'_, M> {
        self.schedule.slots[id.index()].read(self.schedule.wheel.now())
    }

    fn vacate(&mut self, id: AgentId<M>) {
        self.allocator.free(id.index());
        self.schedule.vacate(id.index());
    }
}

impl<M> Default for Crowd<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Machine + fmt::Debug> fmt::Debug for Crowd<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
