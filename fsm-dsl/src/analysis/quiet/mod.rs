//! For each state, what must be true for a step to do nothing but move time on.
//!
//! Generated code turns this into a table of boxes, and runs its rules only outside the box.
//!
//! A constraint is sufficient, and need not be necessary. If it asks for too much, a step tries
//! the rules and finds that none fires, which only costs time. So every approximation here makes a
//! constraint stronger: of several ways to be quiet it keeps one, and whatever it cannot express
//! becomes [`Constraint::Impossible`].
#![warn(clippy::wildcard_enum_match_arm)]

mod row;
mod ticks;

use fsm_runtime::support::Scale;

use self::row::Row;
use crate::ir::*;

/// Beyond this many range tests a step, the rules themselves are cheaper.
pub const MOST_LANES: usize = 8;
const MOST_LANES_BESIDE_TICKS: usize = 3;
/// Each switch doubles the rows. A machine has one anyway, and more while they fit in here.
const MOST_ROWS: usize = 256;
const MOST_SWITCHES: usize = 4;

#[derive(Debug)]
pub struct QuietBounds<'a> {
    /// What the boxes bound. With none, each constraint is either impossible or nothing.
    pub lanes: Vec<Lane>,
    /// What picks one of a state's boxes: a `bool`, or a clock, which is on until it is due. That
    /// is cheaper than a range test, and tells apart cases that no one box holds.
    pub switches: Vec<Lane>,
    /// For each state that a track can hold, and each setting of the switches as a binary number
    /// with the first switch as its highest bit.
    pub constraints: Table<StateId, Vec<Constraint<'a>>>,
    /// The states whose `tick` blocks the boxes leave out, so that a quiet step has to run them.
    pub ticks: Table<StateId, bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Input(InputId),
    Var(VarId),
    Clock(ClockId),
    /// What remains of it.
    Timer(TimerId),
}

#[derive(Clone, Debug)]
pub enum Constraint<'a> {
    Impossible,
    Bound(Bound<'a>),
    All(Vec<Self>),
    /// Only where `tuning`, which reads params alone, has the value `is`.
    If {
        tuning: &'a Expr,
        is: bool,
        then: Box<Self>,
    },
}

/// `lane * factor comparison limit`.
#[derive(Clone, Copy, Debug)]
pub struct Bound<'a> {
    pub lane: Lane,
    pub comparison: Comparison,
    pub limit: Limit<'a>,
    pub factor: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Limit<'a> {
    /// In the manner of [`Value::as_f64`].
    Constant(f64),
    Tuning(&'a Expr),
}

impl<'a> QuietBounds<'a> {
    /// `None` if the test would cost more than it saves.
    pub fn of(machine: &'a Machine, layout: &Layout) -> Option<Self> {
        Self::without(machine, layout, machine.states.map(|_| false))
    }

    /// The same, for a step that can run `tick` blocks without trying any rule.
    pub fn with_ticks(machine: &'a Machine, layout: &Layout) -> Option<Self> {
        let ticks = ticks::separable(machine, layout);
        let is_plain = |id| !machine.path_up(id).any(|it| it != StateId::ROOT && ticks[it]);
        // If most steps branch on the state for a `tick` anyway, only a short test pays.
        let seldom_branches = share(machine, StateId::ROOT, &is_plain) >= 0.5;
        Self::without(machine, layout, ticks).filter(|bounds| {
            let switches = bounds.switches.iter().filter(|it| !matches!(it, Lane::Clock(_)));
            seldom_branches
                || !bounds.ticks.values().any(|&it| it)
                || bounds.lanes.len() + switches.count() <= MOST_LANES_BESIDE_TICKS
        })
    }

    fn without(machine: &'a Machine, layout: &Layout, ticks: Table<StateId, bool>) -> Option<Self> {
        let rows = |switches: &[Lane]| constraints_of_rows(machine, layout, &ticks, switches);
        let switches = choose_switches(machine, &rows(&[]));
        let constraints = rows(&switches);
        let mut lanes = commonest_lanes(&constraints);
        lanes.truncate(MOST_LANES / layout.track_count);
        let constraints = constraints.map(|constraints| {
            constraints.iter().map(|constraint| constraint.within(&lanes)).collect()
        });
        let bounds = Self { lanes, switches, constraints, ticks };
        let tests_anything = !(bounds.lanes.is_empty() && bounds.switches.is_empty())
            || layout.alarms().next().is_some();
        let has_box = |id| !bounds.constraints[id].iter().all(Constraint::is_impossible);
        (tests_anything && share(machine, StateId::ROOT, &has_box) >= 0.5).then_some(bounds)
    }

    /// For each row, whether it is quiet whatever the host's inputs and params are. `None` if too
    /// few are for a test of that to pay.
    pub fn waiting_rows(&self, machine: &Machine) -> Option<Vec<bool>> {
        let inputs = (self.switches.iter())
            .fold(0, |bits, switch| bits << 1 | usize::from(matches!(switch, Lane::Input(_))));
        let waits = |id: StateId, setting: usize| {
            let rows = self.constraints[id].iter().enumerate();
            let mut alike = rows.filter(|(other, _)| other | inputs == setting | inputs);
            let has_work = |it| self.ticks[it] || machine.is_suspendable(it);
            !machine.path_up(id).any(has_work) && alike.all(|(_, row)| row.is_nothing())
        };
        let rows = |id| (0..1 << self.switches.len()).map(move |setting| waits(id, setting));
        let can_wait = |id| rows(id).any(|waits| waits);
        (share(machine, StateId::ROOT, &can_wait) >= 0.5)
            .then(|| machine.states.ids().flat_map(rows).collect())
    }
}

/// The share of the ways for the state to be active in which each track's state passes `test`.
fn share(machine: &Machine, id: StateId, test: &dyn Fn(StateId) -> bool) -> f64 {
    let state = &machine.states[id];
    let inner = state.children.iter().map(|&child| share(machine, child, test));
    match state.kind {
        StateKind::Compound => inner.sum::<f64>() / state.children.len() as f64,
        _ if !test(id) => 0.0,
        StateKind::Leaf | StateKind::Final | StateKind::Parallel => inner.product(),
    }
}

impl Lane {
    pub fn ty(self, machine: &Machine) -> Type {
        match self {
            Self::Input(input) => machine.inputs[input].ty,
            Self::Var(var) => machine.vars[var].ty,
            Self::Clock(_) | Self::Timer(_) => Type::Time,
        }
    }

    /// How the lane's values become keys.
    pub fn scale(self, machine: &Machine) -> Scale {
        let low = match self {
            Self::Input(input) => machine.inputs[input].bounds.low.as_ref(),
            Self::Var(_) | Self::Clock(_) | Self::Timer(_) => None,
        };
        match self.ty(machine) {
            Type::I32 => Scale::Signed,
            Type::Time => Scale::Time,
            Type::F32 if low.and_then(Expr::constant).is_some_and(|it| it.as_f64() >= 0.0) => {
                Scale::Magnitude
            }
            Type::Distance => Scale::Magnitude,
            Type::F32 | Type::F64 | Type::Percent => Scale::Float,
            Type::Bool | Type::U32 | Type::Enum(_) | Type::Host(_) => Scale::Unsigned,
        }
    }
}

/// Clocks come first, clock 0 before all: its switch shares a word with the state's id.
fn choose_switches(machine: &Machine, constraints: &Table<StateId, Vec<Constraint>>) -> Vec<Lane> {
    let mut switches = commonest_lanes(constraints);
    switches.retain(|&lane| matches!(lane, Lane::Clock(_)) || lane.ty(machine) == Type::Bool);
    switches.sort_by_key(|&lane| !matches!(lane, Lane::Clock(_)));
    let fitting = (MOST_ROWS / machine.states.len()).max(2).ilog2() as usize;
    switches.truncate(fitting.min(MOST_SWITCHES));
    switches.sort_by_key(|&lane| lane != Lane::Clock(ClockId(0)));
    switches
}

fn constraints_of_rows<'a>(
    machine: &'a Machine,
    layout: &Layout,
    ticks: &Table<StateId, bool>,
    switches: &[Lane],
) -> Table<StateId, Vec<Constraint<'a>>> {
    let constraint = |state: StateId, setting| match machine.states[state].kind {
        // Only an inactive region's track holds the machine's own id.
        _ if state == StateId::ROOT => Constraint::NOTHING,
        StateKind::Compound => Constraint::Impossible,
        StateKind::Leaf | StateKind::Final | StateKind::Parallel => {
            Row { machine, layout, ticks, state, switches, setting }.constraint()
        }
    };
    let constraints =
        |state| (0..1 << switches.len()).map(|setting| constraint(state, setting)).collect();
    machine.states.ids().map(constraints).collect()
}

fn commonest_lanes(constraints: &Table<StateId, Vec<Constraint>>) -> Vec<Lane> {
    // Enough to choose from, and few enough to search.
    const MOST_CANDIDATES: usize = 64;
    let mut counts: Vec<(Lane, usize)> = Vec::new();
    for constraint in constraints.values().flatten() {
        constraint.visit_lanes(&mut |lane| match counts.iter().position(|(it, _)| *it == lane) {
            Some(index) => counts[index].1 += 1,
            None if counts.len() < MOST_CANDIDATES => counts.push((lane, 1)),
            None => {}
        });
    }
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.into_iter().map(|(lane, _)| lane).collect()
}

impl<'a> Constraint<'a> {
    const NOTHING: Self = Self::All(Vec::new());

    pub fn is_impossible(&self) -> bool {
        matches!(self, Self::Impossible)
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::All(constraints) if constraints.iter().all(Self::is_nothing))
    }

    fn visit_lanes(&self, visit: &mut dyn FnMut(Lane)) {
        match self {
            Self::Impossible => {}
            Self::Bound(bound) => visit(bound.lane),
            Self::All(constraints) => {
                constraints.iter().for_each(|constraint| constraint.visit_lanes(visit))
            }
            Self::If { then, .. } => then.visit_lanes(visit),
        }
    }

    fn all(constraints: impl IntoIterator<Item = Self>) -> Self {
        let possible = constraints
            .into_iter()
            .map(|constraint| (!constraint.is_impossible()).then_some(constraint));
        possible.collect::<Option<_>>().map_or(Self::Impossible, Self::All)
    }

    fn that(is_so: bool) -> Self {
        if is_so { Self::NOTHING } else { Self::Impossible }
    }

    fn bound(lane: Lane, comparison: Comparison, limit: Limit<'a>) -> Self {
        Self::Bound(Bound { lane, comparison, limit, factor: 1.0 })
    }

    fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_impossible() { other() } else { self }
    }

    /// The same constraint, or a stronger one, where only `lanes` can be tested.
    fn within(&self, lanes: &[Lane]) -> Self {
        match self {
            Self::Bound(bound) if lanes.contains(&bound.lane) => self.clone(),
            Self::Bound(_) | Self::Impossible => Self::Impossible,
            Self::All(constraints) => {
                Self::all(constraints.iter().map(|constraint| constraint.within(lanes)))
            }
            Self::If { then, .. } if lanes.is_empty() => then.within(lanes),
            &Self::If { tuning, is, ref then } => {
                Self::If { tuning, is, then: Box::new(then.within(lanes)) }
            }
        }
    }
}
