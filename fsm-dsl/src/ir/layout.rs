//! Where a running machine keeps its states and times. Both back ends follow this.

use fsm_runtime::Time;

use super::*;

/// Slots are shared by states that are never active together.
///
/// A *track* holds the id of the innermost active state on one line of nesting: track 0 runs from
/// the machine down to a leaf or a `parallel`, and each region begins another. A state is active
/// exactly while its track holds an id of its subtree. The track of an inactive region holds 0.
///
/// A *clock* is a [`Clock`](fsm_runtime::support::Clock). All clocks advance on each step. One
/// that no active state owns holds a leftover, which nothing may read.
#[derive(Debug)]
pub struct Layout {
    pub track_count: usize,
    pub clocks: Table<ClockId, ClockSlot>,
    pub states: Table<StateId, StateLayout>,
    /// Set for the rules that have a [time](Timing::time).
    pub rules: Table<RuleId, Option<RuleClock>>,
    is_saved: bool,
}

#[derive(Debug, Default)]
pub struct ClockSlot {
    /// In the order written.
    pub owners: Vec<StateId>,
    /// Whether some owner parks it, so that it must advance by `advance_unless_parked`.
    pub parks: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct StateLayout {
    pub track: TrackId,
    pub clock: Option<StateClock>,
    /// Whether `history` needs the child that was active when this state was last left.
    pub remembers: bool,
}

/// Started on entry, before the vars are set, to come due at `delay`. It serves `elapsed`, and
/// then `delay` is zero; and those `after` rules that have a constant time and always leave.
#[derive(Clone, Copy, Debug)]
pub struct StateClock {
    pub id: ClockId,
    pub delay: Time,
}

#[derive(Clone, Copy, Debug)]
pub enum RuleClock {
    /// An `after` that is due once its state's clock has reached `mark`.
    Shared { id: ClockId, mark: Time },
    /// Started after the `enter` block, or parked there for a `for`. An `after` that does not
    /// always leave parks it on firing.
    Own(ClockId),
}

impl RuleClock {
    #[inline]
    pub fn id(self) -> ClockId {
        match self {
            Self::Shared { id, .. } | Self::Own(id) => id,
        }
    }

    /// The reading from which an `after` or an `every` is due.
    #[inline]
    pub fn mark(self) -> Time {
        match self {
            Self::Shared { mark, .. } => mark,
            Self::Own(_) => Time::ZERO,
        }
    }
}

/// The first slots that are still free.
#[derive(Clone, Copy)]
struct Free {
    track: usize,
    clock: usize,
}

impl Layout {
    pub fn of(machine: &Machine) -> Self {
        Self::new(machine, false)
    }

    /// With the `elapsed` of every state, and a clock for each `after` that can mark it as spent.
    /// A save of another version of the machine may need either.
    pub fn saved(machine: &Machine) -> Self {
        Self::new(machine, true)
    }

    pub fn tracks(&self) -> impl Iterator<Item = TrackId> + use<> {
        (0..self.track_count).map(TrackId::from_index)
    }

    /// The clock of a rule that has a time.
    pub fn clock_of(&self, rule: &Rule) -> RuleClock {
        self.rules[rule.id].expect("each rule with a time is given a clock")
    }

    fn new(machine: &Machine, is_saved: bool) -> Self {
        let blank = StateLayout { track: TrackId(0), clock: None, remembers: false };
        let mut layout = Self {
            track_count: 0,
            clocks: Table::default(),
            states: machine.states.map(|_| blank),
            rules: machine.rules.map(|_| None),
            is_saved,
        };
        let mut reads_elapsed = machine.states.map(|state| is_saved && !state.is_hidden);
        machine.visit_exprs(&mut |expr| {
            if let ExprKind::Elapsed(state) = expr.kind {
                reads_elapsed[state] = true;
            }
        });
        let free = Free { track: 1, clock: 0 };
        layout.track_count = layout.place(machine, &reads_elapsed, StateId::ROOT, free).track;
        layout.mark_memories(machine);
        layout
    }

    fn place(
        &mut self,
        machine: &Machine,
        reads_elapsed: &Table<StateId, bool>,
        state: StateId,
        mut free: Free,
    ) -> Free {
        self.place_clocks(machine, reads_elapsed[state], state, &mut free);
        let mut used = free;
        for &child in &machine.states[state].children {
            if machine.states[state].kind == StateKind::Parallel {
                self.states[child].track = TrackId::from_index(used.track);
                used.track += 1;
                used = self.place(machine, reads_elapsed, child, used);
            } else {
                self.states[child].track = self.states[state].track;
                let inner = self.place(machine, reads_elapsed, child, free);
                used =
                    Free { track: used.track.max(inner.track), clock: used.clock.max(inner.clock) };
            }
        }
        used
    }

    fn place_clocks(
        &mut self,
        machine: &Machine,
        reads_elapsed: bool,
        state: StateId,
        free: &mut Free,
    ) {
        // A wait is never spent, in any version of the machine.
        let is_saved = self.is_saved && !machine.states[state].is_hidden;
        let parks = |rule: &Rule| {
            machine.parks_clock(rule) || is_saved && matches!(rule.timing, Timing::Once { .. })
        };
        let shared_delay = |rule: &Rule| {
            let Timing::Once { delay } = &rule.timing else { return None };
            delay.constant().filter(|_| !parks(rule)).map(Value::time)
        };
        let delays = machine.polled_rules(state).filter_map(shared_delay);
        let delay = delays.chain(reads_elapsed.then_some(Time::ZERO)).min();
        let clock =
            delay.map(|delay| StateClock { id: self.take_clock(state, false, free), delay });
        self.states[state].clock = clock;

        for rule in machine.polled_rules(state).filter(|rule| rule.timing.time().is_some()) {
            self.rules[rule.id] = Some(match (clock, shared_delay(rule)) {
                (Some(clock), Some(delay)) => {
                    RuleClock::Shared { id: clock.id, mark: delay - clock.delay }
                }
                _ => RuleClock::Own(self.take_clock(state, parks(rule), free)),
            });
        }
    }

    fn take_clock(&mut self, owner: StateId, parks: bool, free: &mut Free) -> ClockId {
        if free.clock == self.clocks.len() {
            self.clocks.push(ClockSlot::default());
        }
        let id = ClockId::from_index(free.clock);
        free.clock += 1;
        self.clocks[id].owners.push(owner);
        self.clocks[id].parks |= parks;
        id
    }

    fn mark_memories(&mut self, machine: &Machine) {
        let of_rules = machine.rules.values().flat_map(|rule| rule.effect.jumps());
        let branches = machine.choices.values().flat_map(|choice| &choice.branches);
        let mut wanted = machine.states.map(|_| History::Ignored);
        for jump in of_rules.chain(branches.map(|branch| &branch.jump)) {
            if let Target::State(aim) = jump.target {
                wanted[aim.state] = wanted[aim.state].max(aim.history);
            }
        }
        for (id, state) in machine.states.iter() {
            if state.parent.is_some_and(|parent| wanted[parent] == History::Deep) {
                wanted[id] = History::Deep;
            }
            self.states[id].remembers = wanted[id] != History::Ignored
                && state.kind == StateKind::Compound
                && state.sequence.is_none();
        }
    }
}
