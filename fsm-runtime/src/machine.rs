use core::any::Any;
use core::fmt::Debug;

use crate::Time;

/// What every machine can do without its host.
///
/// `fsm!` implements this and [`Drive`] for each machine, so that code can be generic over
/// machines. A game that names its machine's type can use the inherent methods instead.
///
/// ```
/// use fsm_lang::{Machine, Time};
///
/// fn bury_the_dead<M: Machine>(brains: &mut Vec<M>) {
///     brains.retain(|brain| !brain.is_done());
/// }
///
/// fsm_lang::fsm! {
///     machine Spark {
///         state Lit { after 1s -> Out; }
///         final Out;
///     }
/// }
/// struct Air;
/// impl spark::Host for Air {}
///
/// let mut sparks = vec![spark::Spark::start(&mut Air, 0); 2];
/// sparks[0].step(&mut Air, Time::from_secs(1));
/// bury_the_dead(&mut sparks);
/// assert_eq!(sparks.len(), 1);
/// ```
pub trait Machine: Clone {
    /// The events that the host can send.
    type Event: Copy;

    /// False if no configuration can ever sleep, being done apart.
    #[doc(hidden)]
    const FSM_CAN_SLEEP: bool = true;

    /// Whether any state has a `tick` block.
    #[doc(hidden)]
    const FSM_TICKS: bool = false;

    /// Whether [`Drive::fsm_begin_step`] ends most steps. If not, a plain loop is quicker.
    #[doc(hidden)]
    const FSM_SPLITS: bool = false;

    /// The bound of [`Machine::fsm_main_tag`].
    #[doc(hidden)]
    const FSM_STATES: usize = 1;

    /// Whether any state has an `exit` block.
    #[doc(hidden)]
    const FSM_HAS_EXITS: bool = true;

    /// Whether this is the `Brain` of an interface, which starts from a `Kind`.
    #[doc(hidden)]
    const FSM_HAS_KINDS: bool = false;

    /// The values whose changes a sleeper must be woken for, such as "pushed input `seen`".
    #[doc(hidden)]
    const FSM_PUSHED: &'static [&'static str] = &[];

    /// Changes with each hot reload. A scheduler then wakes all its agents.
    #[doc(hidden)]
    #[inline]
    fn fsm_version() -> u64 {
        0
    }

    /// The name of the `Kind` with this index. A single machine has none.
    #[doc(hidden)]
    fn fsm_kind_name(_kind: usize) -> Option<&'static str> {
        None
    }

    /// The index of the `Kind` that has or had this name.
    #[doc(hidden)]
    fn fsm_kind_named(_name: &str) -> Option<usize> {
        None
    }

    /// The id of the innermost active state of the first track. A crowd steps agents with the same
    /// id one after another, so that their branches are predicted.
    #[doc(hidden)]
    #[inline]
    fn fsm_main_tag(&self) -> usize {
        0
    }

    /// Whether the outermost state has reached a `final`.
    fn is_done(&self) -> bool;

    /// Moves time on and runs nothing. This makes up for steps that [`Drive::next_wake`] allowed
    /// to be left out.
    fn skip(&mut self, dt: impl Into<Time>);

    /// Like `skip`, for steps that were needed but could not be taken. No guard was tested in that
    /// time, so the count of each `when … for` stands still.
    #[doc(hidden)]
    #[inline]
    fn fsm_skip_unobserved(&mut self, dt: Time) {
        self.skip(dt);
    }

    /// Visits each value of the host type `T` that the brain holds, such as the ids that a load
    /// must remap. They are in the vars of active states, the kept answers of sensors, the bindings
    /// of a `do` and deferred events.
    ///
    /// `T` is the whole Rust type of a `type` declaration. A machine that sleeps must be woken
    /// after a change.
    ///
    /// ```
    #[doc = hunter!()]
    /// brain.visit_host_values(|target: &mut Option<u32>| *target = target.map(|it| it + 100));
    /// assert_eq!(brain.vars().target, Some(107));
    /// ```
    fn visit_host_values<T: 'static>(&mut self, mut visit: impl FnMut(&mut T)) {
        self.fsm_visit_held(&mut |value| _ = value.downcast_mut().map(&mut visit));
    }

    /// Visits the values of all host types that the brain holds.
    #[doc(hidden)]
    fn fsm_visit_held(&mut self, _visit: &mut dyn FnMut(&mut dyn Any)) {}

    /// Visits those of an event's fields that are of host types.
    #[doc(hidden)]
    fn fsm_visit_event(_event: &mut Self::Event, _visit: &mut dyn FnMut(&mut dyn Any)) {}
}

/// Runs a machine against a host of type `H`.
///
/// ```
/// use fsm_lang::{Drive, Time};
///
/// /// Starts any machine, sends it an event, and leaps from wake to wake until it only waits.
/// fn time_to_settle<M: Drive<H>, H>(host: &mut H, event: M::Event) -> Time {
///     let (mut brain, mut total) = (M::start(host, 0), Time::ZERO);
///     brain.send(host, event);
///     while let Some(wake) = brain.next_wake(host) {
///         let dt = wake.max(Time::frame(60));
///         brain.skip(dt - Time::frame(60));
///         brain.step(host, Time::frame(60));
///         total += dt;
///     }
///     brain.stop(host);
///     total
/// }
///
/// fsm_lang::fsm! {
///     machine Door {
///         event Knock;
///         state Shut { on Knock -> Open; }
///         state Open { after 3s -> Closing; }
///         state Closing { after 1s -> Shut; }
///     }
/// }
/// struct Doorway;
/// impl door::Host for Doorway {}
///
/// let time = time_to_settle::<door::Door, _>(&mut Doorway, door::Event::Knock);
/// assert_eq!(time, Time::from_secs(4));
/// ```
pub trait Drive<H: ?Sized>: Machine {
    /// Enters the initial states. The seed decides every draw.
    ///
    /// The `Brain` of an interface needs a `Kind` to start, so calling this for one is a compile
    /// error.
    fn start(host: &mut H, seed: u64) -> Self;

    /// `start` with the index of a `Kind`, which a single machine has no use for.
    #[doc(hidden)]
    #[inline]
    fn fsm_start_kind(_kind: usize, host: &mut H, seed: u64) -> Self {
        Self::start(host, seed)
    }

    /// Moves time on by `dt` and gives each active state a turn.
    fn step(&mut self, host: &mut H, dt: impl Into<Time>);

    /// The first half of `step`, which does not branch on the state. If it returns true,
    /// [`Drive::fsm_finish_step`] must follow with the same `dt`.
    ///
    /// It asks the host only whether it has a tracer. Other agents may therefore act between the
    /// halves, even if that changes this agent's inputs or params.
    #[doc(hidden)]
    #[inline(always)]
    fn fsm_begin_step(&mut self, _host: &mut H, _dt: Time) -> bool {
        true
    }

    /// The second half of `step`.
    #[doc(hidden)]
    #[inline(always)]
    fn fsm_finish_step(&mut self, host: &mut H, dt: Time) {
        self.step(host, dt);
    }

    /// Handles an event, and returns whether a rule fired for it or a state kept it.
    fn send(&mut self, host: &mut H, event: Self::Event) -> bool;

    /// Runs the `exit` blocks of all active states.
    fn stop(self, host: &mut H);

    /// How long the machine can sleep; `None` is no limit.
    ///
    /// A step may be left out while the `dt`s left out, its own included, add up to less than
    /// this. The answer holds until the machine, a pushed input or a param changes.
    fn next_wake(&self, host: &H) -> Option<Time>;

    /// `next_wake` for a scheduler that also watches [`Machine::fsm_version`].
    #[doc(hidden)]
    #[inline(always)]
    fn fsm_sleep(&self, host: &H) -> Option<Time> {
        self.next_wake(host)
    }

    /// Visits the values that [`Machine::FSM_PUSHED`] names, in that order.
    #[doc(hidden)]
    fn fsm_visit_pushed(_host: &H, _visit: &mut dyn FnMut(&dyn Debug)) {}
}
