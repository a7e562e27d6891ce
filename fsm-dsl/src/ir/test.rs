//! `test` blocks.

use super::*;
use crate::source::Span;

#[derive(Debug)]
pub struct Test {
    pub name: String,
    /// The name's string.
    pub span: Span,
    pub machine: MachineId,
    pub variant: Option<VariantId>,
    pub seed: u64,
    /// Holds exactly one `Start`, put in where it was implied. Before it, expressions read only
    /// params and counts. Only `Expect` and `ExpectCalls` follow a `Stop`, which leaves no state
    /// active and the machine not done.
    pub steps: Vec<TestStep>,
}

#[derive(Debug)]
pub struct TestStep {
    pub kind: TestStepKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum TestStepKind {
    SetInput(InputId, Expr),
    /// Without arguments, the answer to all that have none of their own. Arguments match, and
    /// so do those of calls, if they are equal or both NaN.
    SetSensor {
        sensor: SensorId,
        arguments: Option<Vec<Expr>>,
        answer: Expr,
    },
    SetParam(ParamId, Expr),
    SetVar(VarId, Expr),
    Roll(Expr),
    Start,
    Stop,
    Step(Expr),
    Run {
        total: Expr,
        by: Expr,
        until: Option<Expr>,
    },
    Send(EventId, Vec<Expr>),
    Expect(Expr),
    ExpectCalls(Vec<(ActionId, Vec<Expr>)>),
    ForgetCalls,
}

impl Test {
    /// How many calls are kept for a failure to show. The rest are not, so that a long `run`
    /// needs no more memory than a short one.
    pub fn most_calls(&self) -> usize {
        const BEYOND_THOSE_EXPECTED: usize = 20;
        let expected = self.steps.iter().map(|step| {
            if let TestStepKind::ExpectCalls(calls) = &step.kind { calls.len() } else { 0 }
        });
        expected.max().unwrap_or(0) + BEYOND_THOSE_EXPECTED
    }
}
