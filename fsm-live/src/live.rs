//! An agent's brain, run by the interpreter on the newest version of its machine.

use std::any::Any;
use std::sync::Arc;

use fsm_dsl::ir::{StateId, TextId};
use fsm_interpreter::{Brain, Interpreter};

use fsm_runtime::save::support::Image;
use fsm_runtime::save::{Error, Save};
use fsm_runtime::support::{Leaves, OneLeaf, Reloadable, ReloadableWith, StateOf};
use fsm_runtime::{Drive, Machine, Time};

use crate::bridge::{Bridge, Lent};
use crate::feed::Feed;
use crate::handles::Handles;
use crate::setting::Setting;
use crate::tuning::Tuning;
use crate::vars::Vars;
use crate::version::Version;

/// A game's own scheduler lets a sleeper take up a new version only by stepping it.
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
    pub(crate) feed: &'static Feed,
    pub(crate) version: Arc<Version>,
    pub(crate) interpreter: Interpreter,
    pub(crate) brain: Brain,
    pub(crate) handles: Handles<M>,
    pub(crate) tuning: Tuning,
    pub(crate) vars: Vars<M>,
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
        Self::start_on(Feed::of::<M>(), host, seed)
    }

    /// For tests: starts an agent that follows `text` in place of the files.
    #[doc(hidden)]
    pub fn fsm_start_from<H: ?Sized>(text: &str, host: &mut H, seed: u64) -> Self
    where
        M: ReloadableWith<H>,
    {
        Self::start_on(Feed::of_text::<M>(text), host, seed)
    }

    fn start_on<H: ?Sized>(feed: &'static Feed, host: &mut H, seed: u64) -> Self
    where
        M: ReloadableWith<H>,
    {
        let handles = Handles::new();

        feed.require::<M>(Setting::of_params::<M>(M::fsm_params(host)));
        let version = feed.latest();
        let tuning = Tuning::new::<M>(&version, Some(M::fsm_params(host)));
        let (host, params) = (Lent::ToRun(host), &tuning.params);
        let mut bridge = Bridge { host, version: &version, params, handles: &handles };
        let brain = version.interpreter.clone().start(&mut bridge, seed);
        Self { tuning, ..Self::holding(feed, version, brain, handles) }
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
        self.publish();
    }

    /// Handles an event, and returns whether a rule fired for it or a state kept it.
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
        let fired = self.version.bindings.events[index].is_some_and(|id| {
            self.run(host, |interpreter, brain, bridge| {
                let fields = values.into_iter().zip(&bridge.version.machine().events[id].fields);
                let fields: Vec<_> =
                    fields.map(|(value, field)| bridge.handles.inward(value, field.ty)).collect();
                interpreter.send(brain, bridge, id, &fields)
            })
        });
        self.publish();
        fired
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

    /// How long the machine can sleep. That is 100 ms at most, even when it is done, so that it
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
        Some(self.fsm_sleep(host).unwrap_or(LONGEST_SLEEP).min(LONGEST_SLEEP))
    }

    /// As long as the compiled machine would sleep. A crowd and Bevy wake it for a new version.
    fn fsm_sleep<H: ?Sized>(&self, host: &H) -> Option<Time>
    where
        M: ReloadableWith<H>,
    {
        let is_current =
            self.feed.is_at(&self.version) && self.tuning.is_for::<M>(M::fsm_params(host));
        if self.vars.before_lending.is_some() || !is_current {
            return Some(Time::ZERO);
        }
        let (handles, params) = (&self.handles.clone(), &self.tuning.params);
        let bridge = Bridge { host: Lent::ToRead(host), version: &self.version, params, handles };
        self.interpreter.next_wake(&self.brain, &bridge)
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
        &self.vars.current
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
        self.vars.before_lending.get_or_insert(self.vars.current);
        &mut self.vars.current
    }

    /// For tests: from its next call on, this agent alone follows `text` in place of the files.
    #[doc(hidden)]
    pub fn fsm_edit(&mut self, text: &str) {
        self.feed = Feed::of_text::<M>(text);
    }

    pub(crate) fn holding(
        feed: &'static Feed,
        version: Arc<Version>,
        brain: Brain,
        handles: Handles<M>,
    ) -> Self {
        let (interpreter, tuning) = (version.interpreter.clone(), Tuning::new::<M>(&version, None));
        let vars = Vars { current: M::fsm_blank_vars(), before_lending: None };
        let mut live = Self {
            feed,
            version,
            interpreter,
            brain,
            handles,
            tuning,
            vars,
            leaf: M::FSM_INITIAL_LEAF,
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
        settled.image().to_save(&version.schema.borrow(), &|ty, handle| {
            encode(settled.handles.get_by_name(version, ty, handle).ok_or("the value is lost")?)
        })
    }

    pub(crate) fn image(&self) -> Image<TextId> {
        self.interpreter.image(&self.brain, &self.version.schema)
    }

    pub(crate) fn run<H: ?Sized, T>(
        &mut self,
        host: &mut H,
        call: impl FnOnce(&mut Interpreter, &mut Brain, &mut Bridge<M, H>) -> T,
    ) -> T
    where
        M: ReloadableWith<H>,
    {
        let (version, params, handles) = (&*self.version, &self.tuning.params, &self.handles);
        let mut bridge = Bridge { host: Lent::ToRun(host), version, params, handles };
        call(&mut self.interpreter, &mut self.brain, &mut bridge)
    }

    /// Brings what the game reads up to date with the brain, and drops the host values that the
    /// brain no longer holds.
    pub(crate) fn publish(&mut self) {
        self.publish_vars();
        self.leaf = self.version.bindings.leaves[self.brain.innermost()].unwrap_or(self.leaf);
        let schema = &self.version.schema;
        let kept =
            schema.deferrals.iter().map(|it| it.capacity * schema.events[it.event].field_count);
        if self.handles.len()
            > schema.vars.len() + schema.sensors.len() + kept.sum::<usize>() + SPARE_HANDLES
        {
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
            vars: self.vars.clone(),
            ..*self
        }
    }
}

impl<M: Reloadable> Machine for Live<M> {
    type Event = M::Event;

    const FSM_HAS_EXITS: bool = M::FSM_HAS_EXITS;
    const FSM_PUSHED: &'static [&'static str] = M::FSM_PUSHED;

    fn fsm_version() -> u64 {
        Feed::of::<M>().number()
    }

    fn fsm_skip_unobserved(&mut self, dt: Time) {
        self.interpreter.skip_unobserved(&mut self.brain, dt);
    }

    fn fsm_visit_held(&mut self, visit: &mut dyn FnMut(&mut dyn Any)) {
        self.visit_held(visit);
    }

    fn fsm_visit_event(event: &mut M::Event, visit: &mut dyn FnMut(&mut dyn Any)) {
        M::fsm_visit_event(event, visit);
    }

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

impl<M: ReloadableWith<H> + Drive<H>, H: ?Sized> Drive<H> for Live<M> {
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

    fn fsm_sleep(&self, host: &H) -> Option<Time> {
        self.fsm_sleep(host)
    }

    fn fsm_visit_pushed(host: &H, visit: &mut dyn FnMut(&dyn std::fmt::Debug)) {
        M::fsm_visit_pushed(host, visit);
    }
}
