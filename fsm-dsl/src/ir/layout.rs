//! Where a running machine keeps its states and times. Both back ends follow one of these.

use fsm_runtime::Time;

use super::demand::{Demand, Purpose, Role, demands};
use super::*;

/// Each leaf parks the alarms that it does not use, so their number must not grow with the machine.
const MOST_ALARMS: usize = 8;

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
}

#[derive(Debug, Default)]
pub struct ClockSlot {
    /// In the order written.
    pub owners: Vec<StateId>,
    /// Whether some owner parks it, so that it must advance by `advance_unless_parked`.
    pub parks: bool,
    /// The bits that its phases take.
    pub phase_bits: u32,
    /// Whether a step tests its sign before all else, and is not quiet if it is due. That suits a
    /// clock whose owners all act when it is due, and one that is due every few frames.
    pub is_alarm: bool,
    /// Whether it is an alarm that some owner sets for a few frames ahead.
    pub is_frequent: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct StateLayout {
    pub track: TrackId,
    pub clock: Option<StateClock>,
    /// Whether `history` needs the child that was active when this state was last left.
    pub remembers: bool,
    /// A bit for each alarm that nothing uses while the track is at this state. Entry parks them.
    spare_alarms: u8,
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
    /// An `after` of a timeline. The clock counts for it in this phase: firing moves the clock on
    /// to the next, or parks it. Only generated code has these.
    Phase { id: ClockId, phase: usize },
}

impl RuleClock {
    #[inline]
    pub fn id(self) -> ClockId {
        match self {
            Self::Shared { id, .. } | Self::Own(id) | Self::Phase { id, .. } => id,
        }
    }

    /// The reading from which an `after` or an `every` is due.
    #[inline]
    pub fn mark(self) -> Time {
        match self {
            Self::Shared { mark, .. } => mark,
            Self::Own(_) | Self::Phase { .. } => Time::ZERO,
        }
    }
}

type Demands<'a> = Table<StateId, Vec<Demand<'a>>>;

/// The first slots that are still free.
#[derive(Clone, Copy)]
struct Free {
    track: usize,
    clock: usize,
}

impl Layout {
    pub fn of(machine: &Machine) -> Self {
        Self::new(machine, Purpose { is_saved: false, is_compiled: false })
    }

    /// With the `elapsed` of every state, and a clock for each `after` that can mark it as spent.
    /// A save of another version of the machine may need either.
    pub fn saved(machine: &Machine) -> Self {
        Self::new(machine, Purpose { is_saved: true, is_compiled: false })
    }

    /// With timelines and alarms. If it `is_saved`, the slots are those of [`Layout::saved`].
    pub fn compiled(machine: &Machine, is_saved: bool) -> Self {
        Self::new(machine, Purpose { is_saved, is_compiled: true })
    }

    pub fn alarms(&self) -> impl Iterator<Item = ClockId> + Clone {
        self.clocks.ids().take(MOST_ALARMS).filter(|&id| self.clocks[id].is_alarm)
    }

    /// The alarms that entering `state` parks.
    pub fn spare_alarms(&self, state: StateId) -> impl Iterator<Item = ClockId> {
        self.alarms().filter(move |id| self.states[state].spare_alarms >> id.index() & 1 == 1)
    }

    pub fn tracks(&self) -> impl Iterator<Item = TrackId> + use<> {
        (0..self.track_count).map(TrackId::from_index)
    }

    /// The clock of a rule that has a time.
    pub fn clock_of(&self, rule: &Rule) -> RuleClock {
        self.rules[rule.id].expect("each rule with a time is given a clock")
    }

    fn new(machine: &Machine, purpose: Purpose) -> Self {
        let demands = demands(machine, purpose);
        let mut layout = Self::placed(machine, &demands, &[|_| true]);
        if layout.clocks.len() > 1 {
            // A slot makes a better alarm if nothing else uses it.
            let apart =
                Self::placed(machine, &demands, &[|it| it.acts_when_due, |it| !it.acts_when_due]);
            if purpose.is_saved || apart.clocks.len() == layout.clocks.len() {
                layout = apart;
            }
        }
        if purpose.is_compiled {
            layout.mark_alarms(machine, &demands);
        }
        layout.mark_memories(machine);
        layout
    }

    /// Gives each of the `pools` of demands slots of its own.
    fn placed(machine: &Machine, demands: &Demands, pools: &[fn(&Demand) -> bool]) -> Self {
        let blank =
            StateLayout { track: TrackId(0), clock: None, remembers: false, spare_alarms: 0 };
        let mut layout = Self {
            track_count: 0,
            clocks: Table::default(),
            states: machine.states.map(|_| blank),
            rules: machine.rules.map(|_| None),
        };
        for &pool in pools {
            let free = Free { track: 1, clock: layout.clocks.len() };
            layout.track_count = layout.place(machine, demands, pool, StateId::ROOT, free).track;
        }
        layout
    }

    fn place(
        &mut self,
        machine: &Machine,
        demands: &Demands,
        pool: fn(&Demand) -> bool,
        state: StateId,
        mut free: Free,
    ) -> Free {
        for demand in demands[state].iter().filter(|it| pool(it)) {
            self.give(ClockId::from_index(free.clock), state, demand);
            free.clock += 1;
        }
        let mut used = free;
        for &child in &machine.states[state].children {
            if machine.states[state].kind == StateKind::Parallel {
                self.states[child].track = TrackId::from_index(used.track);
                used.track += 1;
                used = self.place(machine, demands, pool, child, used);
            } else {
                self.states[child].track = self.states[state].track;
                let inner = self.place(machine, demands, pool, child, free);
                used =
                    Free { track: used.track.max(inner.track), clock: used.clock.max(inner.clock) };
            }
        }
        used
    }

    fn give(&mut self, id: ClockId, owner: StateId, Demand { role, rules, .. }: &Demand) {
        if id.index() == self.clocks.len() {
            self.clocks.push(ClockSlot::default());
        }
        let slot = &mut self.clocks[id];
        slot.owners.push(owner);
        match *role {
            Role::State(delay) => self.states[owner].clock = Some(StateClock { id, delay }),
            Role::Timeline => slot.phase_bits = slot.phase_bits.max(rules.len().ilog2() + 1),
            Role::Own { parks } => slot.parks |= parks,
        }
        for (phase, rule) in rules.iter().enumerate() {
            self.rules[rule.id] = match *role {
                Role::State(delay) => {
                    rule.constant_delay().map(|time| RuleClock::Shared { id, mark: time - delay })
                }
                Role::Timeline => Some(RuleClock::Phase { id, phase }),
                Role::Own { .. } => Some(RuleClock::Own(id)),
            };
        }
    }

    fn mark_alarms(&mut self, machine: &Machine, demands: &Demands) {
        // These are sets of slots, with a bit for each.
        let (mut idling, mut frequent) = (0, 0);
        let mut owned = machine.states.map(|_| 0_u8);
        for (state, demands) in demands.iter() {
            for demand in demands {
                let slot = match demand.rules.first() {
                    Some(rule) => Some(self.clock_of(rule).id()),
                    None => self.states[state].clock.map(|clock| clock.id),
                };
                let bit = slot.and_then(|id| 1_u8.checked_shl(id.0)).unwrap_or(0);
                owned[state] |= bit;
                idling |= if demand.acts_when_due { 0 } else { bit };
                frequent |= if demand.is_frequent { bit } else { 0 };
            }
        }
        for (index, slot) in self.clocks.values_mut().take(MOST_ALARMS).enumerate() {
            slot.is_frequent = frequent >> index & 1 == 1;
            slot.is_alarm = slot.is_frequent || idling >> index & 1 == 0;
        }
        let mut within = owned.map(|&slots| slots);
        for (id, state) in machine.states.iter().rev() {
            if let Some(parent) = state.parent {
                within[parent] |= within[id];
            }
        }
        for (id, _) in machine.states.iter().filter(|(_, it)| it.kind != StateKind::Compound) {
            let track = self.states[id].track;
            let path = machine.path_up(id).take_while(|&it| self.states[it].track == track);
            let (on_track, used) =
                path.fold((0, within[id]), |(_, used), it| (within[it], used | owned[it]));
            self.states[id].spare_alarms = on_track & !used;
        }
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
