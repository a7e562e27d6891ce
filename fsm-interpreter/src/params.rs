//! The params of an interpreted machine, and the tables that follow from them.

use super::prepared::{LimitId, Prepared};
use super::quiet::{QuietPlan, QuietTable};
use fsm_dsl::ir::{ParamId, Table, Value};

/// Tuning values, ready to run. Build one for each kind of agent.
#[derive(Clone, Debug)]
pub struct Params {
    values: Table<ParamId, Value>,
    /// What guards compare inputs with, worked out from `values`.
    limits: Box<[f64]>,
    quiet: QuietTable,
}

impl Params {
    pub(super) fn new(
        machine: &Prepared,
        quiet: Option<&QuietPlan>,
        values: Table<ParamId, Value>,
    ) -> Self {
        let limits = machine.limits.iter().map(|limit| limit.evaluate_with(&values));
        let limits = limits.map(|limit| limit.map_or(f64::NAN, Value::as_f64)).collect();
        let quiet = quiet.map(|plan| plan.table(&values)).unwrap_or_default();
        Self { values, limits, quiet }
    }

    #[inline]
    pub fn values(&self) -> &Table<ParamId, Value> {
        &self.values
    }

    #[inline]
    pub(super) fn quiet(&self) -> &QuietTable {
        &self.quiet
    }

    #[inline]
    pub(super) fn limit(&self, limit: LimitId) -> f64 {
        self.limits[limit.0 as usize]
    }
}
