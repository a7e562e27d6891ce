//! An agent's brain, run by the interpreter on the newest version of its machine.

use std::sync::Arc;

use fsm_dsl::ir::{StateId, TextId};
use fsm_interpreter::{Brain, Interpreter};
use fsm_runtime::save::support::{Image, fit};
use fsm_runtime::save::{Error, Save};
use fsm_runtime::support::{Leaves, OneLeaf, Reloadable, ReloadableWith, Repair, StateOf};
use fsm_runtime::{Drive, Machine, Time};

use crate::bridge::{Bridge, Lent};
use crate::feed::Feed;
use crate::handles::Handles;
use crate::tuning::Tuning;
use crate::version::Version;

/// A sleeper learns of a new version only when it is stepped.
const LONGEST_SLEEP: Time = Time::from_millis(100);
/// How many host values may pile up beyond those that the brain can hold.
const SPARE_HANDLES: usize = 32;

/// The machine `M` as its file is now, rather than as it was when the game was built.
///
/// The first `start` begins to watch the machine's file and its imports. After an edit each agent
/// moves to the new version in its next call that takes the host, by the rules of `restore`.
///
/// `State`, `Group` and `Vars` are those of the build, so what an edit adds runs, but cannot be
/// named from Rust. `Debug` shows it.
///
/// The examples of its methods share this `brain`, and this `src/bomb.fsm`:
///
/// ```text
#[doc = include_str!("bomb.fsm")]
/// ```
///
/// ```
/// use fsm_lang::{Live, Time};
///
/// fsm_lang::fsm!(#[live] #[serde] "src/bomb.fsm");
/// use bomb::{Bomb, Event, State};
///
/// struct Case;
/// impl bomb::Host for Case {}
///
/// let mut brain = Live::<Bomb>::start(&mut Case, 0);
/// brain.send(&mut Case, Event::Light);
/// brain.step(&mut Case, Time::from_secs(3));
/// assert_eq!(brain.state(), State::Spent);
/// ```
pub struct Live<M: Reloadable> {
    feed: &'static Feed,
    pub(crate) version: Arc<Version>,
    pub(crate) interpreter: Interpreter,
    pub(crate) brain: Brain,
    handles: Handles<M>,
    tuning: Tuning,
    /// A copy of the brain's top-level vars, which `vars_mut` may have changed since.
    vars: M::Vars,
    are_vars_lent: bool,
    /// The last leaf that was active and that the build knows.
    leaf: usize,
}

impl<M: Reloadable> Live<M> {
    /// Enters the initial states. The seed decides every draw.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// assert_eq!(Live::<Bomb>::start(&mut Case, 7).state(), State::Safe);
    /// ```
    #[must_use]
    pub fn start<H: ?Sized>(host: &mut H, seed: u64) -> Self
    where
        M: ReloadableWith<H>,
    {
        let (feed, handles) = (Feed::of::<M>(), Handles::new());
        let version = feed.latest();
        let tuning = Tuning::new::<M>(&version, Some(M::fsm_params(host)));
        let (host, params) = (Lent::ToRun(host), &tuning.params);
        let mut bridge = Bridge { host, version: &version, params, handles: &handles };
        let brain = version.interpreter.clone().start(&mut bridge, seed);
        Self::holding(feed, version, brain, handles)
    }

    /// Moves time on by `dt`, a `Time` or a `Duration`, and gives each active state a turn.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// brain.send(&mut Case, Event::Light);
    /// (0..180).for_each(|_| brain.step(&mut Case, Time::frame(60)));
    /// assert_eq!(brain.state(), State::Spent);
    /// ```
    pub fn step<H: ?Sized>(&mut self, host: &mut H, dt: impl Into<Time>)
    where
        M: ReloadableWith<H>,
    {
        self.catch_up(host);
        self.run(host, |interpreter, brain, bridge| interpreter.step(brain, bridge, dt.into()));
    }

    /// Handles an event, and returns whether a rule fired for it.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// assert!(brain.send(&mut Case, Event::Light));
    /// assert!(!brain.send(&mut Case, Event::Light));
    /// ```
    pub fn send<H: ?Sized>(&mut self, host: &mut H, event: M::Event) -> bool
    where
        M: ReloadableWith<H>,
    {
        self.catch_up(host);
        let mut values = Vec::new();
        let index = M::fsm_event_fields(event, &mut |value| values.push(value));
        let Some(id) = self.version.bindings.events[index] else { return false };
        self.run(host, |interpreter, brain, bridge| {
            let fields = values.into_iter().zip(&bridge.version.machine().events[id].fields);
            let fields: Vec<_> =
                fields.map(|(value, field)| bridge.handles.inward(value, field.ty)).collect();
            interpreter.send(brain, bridge, id, &fields)
        })
    }

    /// Runs the `exit` blocks of all active states.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// brain.stop(&mut Case);
    /// ```
    pub fn stop<H: ?Sized>(mut self, host: &mut H)
    where
        M: ReloadableWith<H>,
    {
        self.catch_up(host);
        self.run(host, |interpreter, brain, bridge| interpreter.stop(brain, bridge));
    }

    /// How long the machine can sleep. Until it is done that is 100 ms at most, so that a sleeper
    /// takes up an edit too.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// brain.send(&mut Case, Event::Light);
    /// assert_eq!(brain.next_wake(&Case), Some(Time::from_millis(100)));
    /// ```
    #[must_use]
    pub fn next_wake<H: ?Sized>(&self, host: &H) -> Option<Time>
    where
        M: ReloadableWith<H>,
    {
        let is_current = self.feed.is_at(&self.version)
            && self.tuning.is_for::<M>(&self.version, M::fsm_params(host));
        if self.is_done() {
            return None;
        } else if self.are_vars_lent || !is_current {
            return Some(Time::ZERO);
        }
        let (handles, params) = (&self.handles.clone(), &self.tuning.params);
        let bridge = Bridge { host: Lent::ToRead(host), version: &self.version, params, handles };
        let wake = self.interpreter.next_wake(&self.brain, &bridge);
        Some(wake.unwrap_or(LONGEST_SLEEP).min(LONGEST_SLEEP))
    }

    /// Moves time on and runs nothing.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// brain.send(&mut Case, Event::Light);
    /// brain.skip(Time::from_millis(2950));
    /// assert_eq!(brain.next_wake(&Case), Some(Time::from_millis(50)));
    /// ```
    pub fn skip(&mut self, dt: impl Into<Time>) {
        self.brain.skip(dt.into());
    }

    /// The active leaf state. While that is one that an edit has added, this gives the leaf of the
    /// build that lies around it, or else the last one that was active.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// assert_eq!(brain.state(), State::Safe);
    /// ```
    #[must_use]
    pub fn state(&self) -> M::State
    where
        M: OneLeaf,
    {
        M::FSM_LEAVES[self.leaf]
    }

    /// The leaf states of the build that are active, in the order written.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// assert!(brain.active().eq([State::Safe]));
    /// ```
    pub fn active(&self) -> impl Iterator<Item = M::State> + Clone + use<M> {
        let active = M::FSM_LEAVES.iter().copied().filter(|&leaf| self.is_in(leaf));
        active.collect::<Vec<_>>().into_iter()
    }

    /// Whether a `State` or a `Group` is active.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// brain.send(&mut Case, Event::Light);
    /// assert!(brain.is_in(State::Burning));
    /// ```
    #[must_use]
    pub fn is_in(&self, state: impl StateOf<M>) -> bool {
        let state = self.version.bindings.states[usize::from(state.fsm_id())];
        state.is_some_and(|state| self.interpreter.is_in(&self.brain, state))
    }

    /// Whether the outermost state has reached a `final`.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// brain.send(&mut Case, Event::Light);
    /// brain.step(&mut Case, Time::from_secs(3));
    /// assert!(brain.is_done());
    /// ```
    #[must_use]
    pub fn is_done(&self) -> bool {
        self.interpreter.is_done(&self.brain, StateId::ROOT)
    }

    /// The top-level vars. One that an edit has removed, or given another type, stays as it was.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// assert_eq!(brain.vars().fuse, Time::from_secs(3));
    /// ```
    #[must_use]
    pub fn vars(&self) -> &M::Vars {
        &self.vars
    }

    /// The top-level vars, to change. A sleeping machine must then be woken.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// brain.vars_mut().fuse = Time::from_secs(1);
    /// brain.send(&mut Case, Event::Light);
    /// brain.step(&mut Case, Time::from_secs(1));
    /// assert!(brain.is_done());
    /// ```
    pub fn vars_mut(&mut self) -> &mut M::Vars {
        self.are_vars_lent = true;
        &mut self.vars
    }

    pub(crate) fn holding(
        feed: &'static Feed,
        version: Arc<Version>,
        brain: Brain,
        handles: Handles<M>,
    ) -> Self {
        let (interpreter, tuning) = (version.interpreter.clone(), Tuning::new::<M>(&version, None));
        let vars = M::fsm_blank_vars();
        let mut live = Self {
            feed,
            version,
            interpreter,
            brain,
            handles,
            tuning,
            vars,
            are_vars_lent: false,
            leaf: 0,
        };
        live.publish();
        live
    }

    /// `encode` turns a host value into text.
    pub(crate) fn save_with(
        &self,
        encode: impl Fn(M::HostValue) -> Result<String, String>,
    ) -> Result<Save, Error> {
        let mut settled = self.clone();
        settled.take_back_vars();
        let version = &self.version;
        settled.image().to_save(&version.outline.schema(), &|ty, handle| {
            let ty = version.program.host_types.iter().find(|(_, it)| it.name.text == ty);
            let value = ty.and_then(|(ty, _)| settled.handles.get(version, ty, handle));
            encode(value.ok_or("the value is lost")?)
        })
    }

    fn image(&self) -> Image<TextId> {
        self.interpreter.image(&self.brain, &self.version.outline)
    }

    pub(crate) fn repair<H: ?Sized>(&mut self, host: &mut H, repairs: &[Repair])
    where
        M: ReloadableWith<H>,
    {
        self.run(host, |interpreter, brain, bridge| interpreter.repair(brain, bridge, repairs));
    }

    /// Moves to the newest version.
    fn catch_up<H: ?Sized>(&mut self, host: &mut H)
    where
        M: ReloadableWith<H>,
    {
        if self.feed.is_at(&self.version) {
            return;
        }
        self.take_back_vars();
        let next = self.feed.latest();
        // Host values stay where they are, so their handles stand in for them.
        let save = self
            .image()
            .to_save(&self.version.outline.schema(), &|_, handle| Ok(handle.0.to_string()));
        let fit = save.and_then(|save| {
            fit(&save, &next.outline.schema(), &mut |_, text| text.parse().ok().map(TextId))
        });
        let fit = fit.expect("a save that was just made is whole, and is of this machine");
        self.brain = next.brain_of(&fit.image);
        self.interpreter = next.interpreter.clone();
        self.tuning = Tuning::new::<M>(&next, Some(M::fsm_params(host)));
        self.version = next;
        self.version.announce::<M>(&fit.report);
        self.repair(host, &fit.repairs);
    }

    fn run<H: ?Sized, T>(
        &mut self,
        host: &mut H,
        call: impl FnOnce(&mut Interpreter, &mut Brain, &mut Bridge<M, H>) -> T,
    ) -> T
    where
        M: ReloadableWith<H>,
    {
        self.take_back_vars();
        if !self.tuning.is_for::<M>(&self.version, M::fsm_params(host)) {
            self.tuning = Tuning::new::<M>(&self.version, Some(M::fsm_params(host)));
        }
        let (version, params, handles) = (&*self.version, &self.tuning.params, &self.handles);
        let mut bridge = Bridge { host: Lent::ToRun(host), version, params, handles };
        let result = call(&mut self.interpreter, &mut self.brain, &mut bridge);
        self.publish();
        self.drop_stale_handles();
        result
    }

    fn take_back_vars(&mut self) {
        if !std::mem::take(&mut self.are_vars_lent) {
            return;
        }
        for &(index, id) in &self.version.bindings.vars {
            if let Some(value) = M::fsm_var(&self.vars, index) {
                self.brain
                    .set_var(id, self.handles.inward(value, self.version.machine().vars[id].ty));
            }
        }
    }

    /// Brings what the game reads up to date with the brain.
    fn publish(&mut self) {
        let version = &*self.version;
        for &(index, id) in &version.bindings.vars {
            let value =
                self.handles.outward(version, self.brain.var(id), version.machine().vars[id].ty);
            value.and_then(|value| M::fsm_set_var(&mut self.vars, index, value));
        }
        self.leaf = version.bindings.leaves[self.brain.innermost()].unwrap_or(self.leaf);
    }

    fn drop_stale_handles(&mut self) {
        let outline = &self.version.outline;
        if self.handles.len() > outline.vars.len() + outline.sensors.len() + SPARE_HANDLES {
            let mut image = self.image();
            self.handles.keep_only(&mut image);
            self.brain = self.version.brain_of(&image);
        }
    }
}

impl<M: Reloadable> Clone for Live<M> {
    fn clone(&self) -> Self {
        Self {
            version: Arc::clone(&self.version),
            interpreter: self.interpreter.clone(),
            brain: self.brain.clone(),
            handles: self.handles.clone(),
            tuning: self.tuning.clone(),
            ..*self
        }
    }
}

impl<M: Reloadable> Machine for Live<M> {
    type Event = M::Event;

    fn is_done(&self) -> bool {
        self.is_done()
    }

    fn skip(&mut self, dt: impl Into<Time>) {
        self.skip(dt);
    }
}

#[doc(hidden)]
impl<M: Reloadable<State: PartialEq + Send + Sync>> Leaves for Live<M> {
    type Leaf = M::State;

    fn fsm_active(&self) -> impl Iterator<Item = M::State> + Clone + use<M> {
        self.active()
    }
}

impl<M: ReloadableWith<H>, H: ?Sized> Drive<H> for Live<M> {
    fn start(host: &mut H, seed: u64) -> Self {
        Self::start(host, seed)
    }

    fn step(&mut self, host: &mut H, dt: impl Into<Time>) {
        self.step(host, dt);
    }

    fn send(&mut self, host: &mut H, event: M::Event) -> bool {
        self.send(host, event)
    }

    fn stop(self, host: &mut H) {
        self.stop(host);
    }

    fn next_wake(&self, host: &H) -> Option<Time> {
        self.next_wake(host)
    }
}
