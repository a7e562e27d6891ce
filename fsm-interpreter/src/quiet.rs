//! The bounds of [`fsm_dsl::analysis::quiet`], within which a step need try no rule.

use std::fmt;

use fsm_runtime::support::{self as rt, BoxBuilder, Quiet, Scale, Side};

use super::{Brain, Host};
use fsm_dsl::analysis::quiet::{Bound, Constraint, Lane, Limit, MOST_LANES, QuietBounds};
use fsm_dsl::ir::*;
use fsm_dsl::source::Span;

#[derive(Debug)]
pub(super) struct QuietPlan {
    lanes: Vec<Lane>,
    switches: Vec<Lane>,
    scales: [Scale; MOST_LANES],
    tracks: usize,
    /// For each state, one for each setting of the switches.
    rows: Vec<OwnedConstraint>,
}

/// A box for each row of the plan, for one set of params.
#[derive(Clone, Default)]
pub(super) struct QuietTable(Box<[Quiet<MOST_LANES>]>);

/// A [`Constraint`] that borrows nothing.
#[derive(Debug)]
enum OwnedConstraint {
    Impossible,
    Bound { lane: usize, factor: f64, side: Side, limit: Expr },
    All(Vec<Self>),
    If { tuning: Expr, is: bool, then: Box<Self> },
}

impl QuietPlan {
    pub fn new(machine: &Machine, layout: &Layout) -> Option<Self> {
        let QuietBounds { lanes, switches, constraints, .. } = QuietBounds::of(machine, layout)?;
        let mut scales = [Scale::Unsigned; MOST_LANES];
        for (scale, lane) in scales.iter_mut().zip(&lanes) {
            *scale = match lane.scale(machine) {
                // `key` sees only the value, so all floats have one scale here.
                Scale::Magnitude => Scale::Float,
                other @ (Scale::Signed | Scale::Unsigned | Scale::Float | Scale::Time) => other,
            };
        }
        let rows = constraints
            .values()
            .flatten()
            .map(|constraint| OwnedConstraint::new(constraint, &lanes))
            .collect();
        Some(Self { lanes, switches, scales, tracks: layout.track_count, rows })
    }

    pub fn table(&self, params: &Table<ParamId, Value>) -> QuietTable {
        let row = |constraint: &OwnedConstraint| {
            let mut builder = BoxBuilder::new(self.scales);
            constraint.narrow(&mut builder, params);
            builder.finish()
        };
        QuietTable(self.rows.iter().map(row).collect())
    }

    /// Takes no branch on the state, which a crowd in mixed states would mispredict.
    #[inline]
    pub fn contains(&self, brain: &Brain, host: &(impl Host + ?Sized)) -> bool {
        let QuietTable(table) = host.params().quiet();
        let setting = self.switches.iter().fold(0, |setting, &switch| {
            let is_on = match switch {
                Lane::Clock(clock) => !brain.clock(clock).is_due(),
                Lane::Input(_) | Lane::Var(_) | Lane::Timer(_) => key(switch, brain, host) != 0,
            };
            rt::with_switch(setting, is_on)
        });
        (0..self.tracks).map(TrackId::from_index).all(|track| {
            table.get(brain.track(track).index() << self.switches.len() | setting).is_some_and(
                |row| {
                    let lanes = (0..MOST_LANES).zip(&self.lanes);
                    // With no lanes, any key tells an open box from a closed one.
                    let is_open = !self.lanes.is_empty() || row.contains(0, 0);
                    lanes.fold(is_open, |all, (index, &it)| {
                        all & row.contains(index, key(it, brain, host))
                    })
                },
            )
        })
    }
}

impl OwnedConstraint {
    fn new(constraint: &Constraint<'_>, lanes: &[Lane]) -> Self {
        match *constraint {
            Constraint::Impossible => Self::Impossible,
            Constraint::All(ref constraints) => {
                Self::All(constraints.iter().map(|it| Self::new(it, lanes)).collect())
            }
            Constraint::If { tuning, is, ref then } => {
                Self::If { tuning: tuning.clone(), is, then: Box::new(Self::new(then, lanes)) }
            }
            Constraint::Bound(Bound { lane, comparison, limit, factor }) => {
                let Some(lane) = lanes.iter().position(|&it| it == lane) else {
                    return Self::Impossible;
                };
                let limit = match limit {
                    Limit::Tuning(expr) => expr.clone(),
                    Limit::Constant(value) => {
                        let kind = ExprKind::Constant(Value::F64(value));
                        Expr { kind, ty: Type::F64, span: Span::default() }
                    }
                };

                Self::Bound { lane, factor, side: side(comparison), limit }
            }
        }
    }

    fn narrow(&self, builder: &mut BoxBuilder<MOST_LANES>, params: &Table<ParamId, Value>) {
        match self {
            Self::Impossible => builder.close(),
            Self::All(constraints) => constraints.iter().for_each(|it| it.narrow(builder, params)),
            Self::If { tuning, is, then } => {
                if tuning.evaluate_with(params).is_none_or(|it| it.is_true() == *is) {
                    then.narrow(builder, params);
                }
            }
            Self::Bound { lane, factor, side, limit } => {
                let limit = limit.evaluate_with(params).map_or(f64::NAN, Value::as_f64);
                builder.narrow(*lane, *factor, *side, limit);
            }
        }
    }
}

impl fmt::Debug for QuietTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} boxes", self.0.len())
    }
}

#[inline]
fn key(lane: Lane, brain: &Brain, host: &(impl Host + ?Sized)) -> u32 {
    let value = match lane {
        Lane::Input(input) => host.input(input),
        Lane::Var(var) => brain.var(var),
        Lane::Clock(clock) => return rt::clock_key(brain.clock(clock)),
        Lane::Timer(timer) => Value::Time(brain.timer(timer).remaining()),
    };
    match value {
        Value::Bool(value) => value.into(),
        Value::I32(value) => rt::signed_key(value),
        Value::U32(value) | Value::Enum(_, value) | Value::Host(TextId(value)) => value,
        Value::F32(value) => rt::float_key(value),
        Value::F64(value) => rt::float_key(value as f32),
        Value::Percent(value) => rt::float_key(value.get()),
        Value::Time(value) => rt::time_key(value),
    }
}

fn side(comparison: Comparison) -> Side {
    match comparison {
        Comparison::Equal => Side::Equal,
        Comparison::NotEqual => Side::NotEqual,
        Comparison::Less => Side::Less,
        Comparison::LessOrEqual => Side::LessOrEqual,
        Comparison::Greater => Side::Greater,
        Comparison::GreaterOrEqual => Side::GreaterOrEqual,
    }
}
