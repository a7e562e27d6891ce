//! One agent's state.

use fsm_runtime::Time;
use fsm_runtime::support::{Clock, Dice, SensorCache, Timer};

use super::Params;
use super::deferred::Deferred;
use super::prepared::Prepared;
use fsm_dsl::ir::{ClockId, EventId, Id, StateId, Table, TimerId, TrackId, Value, VarId};

/// All that one agent's machine remembers between calls.
///
/// The first track and the first clock of the [`Layout`](fsm_dsl::ir::Layout) lie here, so a
/// simple machine needs no heap.
#[derive(Clone, Debug)]
pub struct Brain {
    first_clock: Clock,
    first_track: StateId,
    phase: Phase,
    rest: Option<Box<Rest>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Running,
    Done,
    Stopped,
}

#[derive(Clone, Debug)]
struct Rest {
    tracks: Box<[StateId]>,
    clocks: Box<[Clock]>,
    timers: Box<[Timer]>,
    kept: Box<[SensorCache<Value>]>,
    vars: Box<[Value]>,
    /// For `history`: the child that was active, or else the machine.
    memories: Box<[StateId]>,
    dice: Dice,
    pauses: Option<Box<Pauses>>,
}

/// What only a machine with a `suspend while` or a `defer` needs.
#[derive(Clone, Debug)]
struct Pauses {
    still: Table<StateId, bool>,
    stopped: Table<ClockId, bool>,
    deferred: Deferred,
}

impl Brain {
    pub(super) fn new(machine: &Prepared, params: &Params, seed: u64) -> Self {
        let sizes = &machine.sizes;
        let (tracks, clocks) = (sizes.tracks.saturating_sub(1), sizes.clocks.saturating_sub(1));
        let slots = tracks + clocks + sizes.timers + sizes.memories;
        let has_pauses = machine.suspendable.len() + sizes.deferred > 0;
        let pauses = || Pauses {
            still: machine.states.map(|_| false),
            stopped: std::iter::repeat_n(false, clocks + 1).collect(),
            deferred: Deferred::new(sizes.deferred, sizes.deferred * sizes.event_fields),
        };
        let is_simple =
            !has_pauses && slots + machine.periods.len() + machine.vars.len() == 0 && !sizes.draws;
        let periods = machine.periods.iter().map(|period| period.evaluate_with(params.values()));
        let periods = periods.map(|period| period.map_or(Time::ZERO, Value::time));
        let rest = || Rest {
            tracks: vec![StateId::ROOT; tracks].into(),
            clocks: vec![Clock::ZERO; clocks].into(),
            timers: vec![Timer::READY; sizes.timers].into(),
            kept: periods.map(|period| SensorCache::new(period, seed)).collect(),
            vars: machine.vars.values().map(|var| var.ty.default_value()).collect(),
            memories: vec![StateId::ROOT; sizes.memories].into(),
            dice: Dice::new(seed),
            pauses: has_pauses.then(pauses).map(Box::new),
        };
        Self {
            first_clock: Clock::ZERO,
            first_track: StateId::ROOT,
            phase: Phase::Running,
            rest: (!is_simple).then(rest).map(Box::new),
        }
    }

    /// Moves time on and runs nothing. Time stands still once the machine is done.
    #[inline]
    pub fn skip(&mut self, dt: Time) {
        if !self.is_running() {
            return;
        }
        let Some(rest) = &mut self.rest else { return self.first_clock.advance_unless_parked(dt) };
        let clocks = std::iter::once(&mut self.first_clock).chain(&mut rest.clocks);
        match &rest.pauses {
            None => clocks.for_each(|clock| clock.advance_unless_parked(dt)),
            Some(pauses) => {
                let running = clocks.zip(pauses.stopped.values()).filter(|(_, stopped)| !**stopped);
                running.for_each(|(clock, _)| clock.advance_unless_parked(dt));
            }
        }
        rest.timers.iter_mut().for_each(|timer| timer.advance(dt));
        rest.kept.iter_mut().for_each(|kept| kept.advance(dt));
    }

    /// For a state that has a `suspend while`.
    pub fn is_still(&self, state: StateId) -> bool {
        self.pauses().still[state]
    }

    /// [`Self::stop_clocks`] must follow before time moves.
    pub(super) fn set_still(&mut self, state: StateId, is_still: bool) {
        self.pauses_mut().still[state] = is_still;
    }

    /// Stops the clocks in the states that stand still, and lets all others run.
    pub(super) fn stop_clocks(&mut self, machine: &Prepared) {
        let Pauses { still, stopped, .. } = self.pauses_mut();
        stopped.values_mut().for_each(|it| *it = false);
        for &state in machine.suspendable.iter().filter(|&&it| still[it]) {
            machine.states[state].inner_clocks.iter().for_each(|&clock| stopped[clock] = true);
        }
    }

    /// Each event that is kept, with the state that keeps it and its fields, oldest first.
    pub fn kept_events(&self) -> impl Iterator<Item = (StateId, EventId, &[Value])> {
        let pauses = self.rest.as_ref().and_then(|rest| rest.pauses.as_ref());
        pauses.into_iter().flat_map(|pauses| pauses.deferred.iter())
    }

    pub(super) fn deferred(&self) -> &Deferred {
        &self.pauses().deferred
    }

    pub(super) fn deferred_mut(&mut self) -> &mut Deferred {
        &mut self.pauses_mut().deferred
    }

    /// The active leaf, or else the outermost active `parallel`.
    #[inline]
    pub fn innermost(&self) -> StateId {
        self.first_track
    }

    /// The var of an inactive state holds a leftover.
    #[inline]
    pub fn var(&self, var: VarId) -> Value {
        self.rest().vars[var.index()]
    }

    #[inline]
    pub fn set_var(&mut self, var: VarId, value: Value) {
        self.rest_mut().vars[var.index()] = value;
    }

    #[inline]
    pub fn timer(&self, timer: TimerId) -> Timer {
        self.rest().timers[timer.index()]
    }

    #[inline]
    pub(super) fn timer_mut(&mut self, timer: TimerId) -> &mut Timer {
        &mut self.rest_mut().timers[timer.index()]
    }

    #[inline]
    pub(super) fn is_running(&self) -> bool {
        self.phase == Phase::Running
    }

    #[inline]
    pub(super) fn is_stopped(&self) -> bool {
        self.phase == Phase::Stopped
    }

    #[inline]
    pub(super) fn set_phase(&mut self, phase: Phase) {
        self.phase = phase;
    }

    #[inline]
    pub(super) fn track(&self, track: TrackId) -> StateId {
        match track.index() {
            0 => self.first_track,
            index => self.rest().tracks[index - 1],
        }
    }

    #[inline]
    pub(super) fn set_track(&mut self, track: TrackId, state: StateId) {
        match track.index() {
            0 => self.first_track = state,
            index => self.rest_mut().tracks[index - 1] = state,
        }
    }

    #[inline]
    pub(super) fn clock(&self, clock: ClockId) -> Clock {
        match clock.index() {
            0 => self.first_clock,
            index => self.rest().clocks[index - 1],
        }
    }

    #[inline]
    pub(super) fn clock_mut(&mut self, clock: ClockId) -> &mut Clock {
        match clock.index() {
            0 => &mut self.first_clock,
            index => &mut self.rest_mut().clocks[index - 1],
        }
    }

    #[inline]
    pub(super) fn kept(&self, slot: usize) -> &SensorCache<Value> {
        &self.rest().kept[slot]
    }

    #[inline]
    pub(super) fn kept_mut(&mut self, slot: usize) -> &mut SensorCache<Value> {
        &mut self.rest_mut().kept[slot]
    }

    #[inline]
    pub(super) fn memory(&self, slot: usize) -> StateId {
        self.rest().memories[slot]
    }

    #[inline]
    pub(super) fn remember(&mut self, slot: usize, child: StateId) {
        self.rest_mut().memories[slot] = child;
    }

    pub(super) fn dice(&self) -> Dice {
        self.rest().dice
    }

    #[inline]
    pub(super) fn dice_mut(&mut self) -> &mut Dice {
        &mut self.rest_mut().dice
    }

    fn pauses(&self) -> &Pauses {
        self.rest().pauses.as_deref().expect(FOREIGN_BRAIN)
    }

    fn pauses_mut(&mut self) -> &mut Pauses {
        self.rest_mut().pauses.as_deref_mut().expect(FOREIGN_BRAIN)
    }

    #[inline]
    fn rest(&self) -> &Rest {
        self.rest.as_deref().expect(FOREIGN_BRAIN)
    }

    #[inline]
    fn rest_mut(&mut self) -> &mut Rest {
        self.rest.as_deref_mut().expect(FOREIGN_BRAIN)
    }
}

const FOREIGN_BRAIN: &str = "the brain belongs to another machine";
