//! The values at which a guard may change its answer.

use fsm_dsl::ir::*;

use crate::problem::Problem;
use crate::range::{Key, Range, key_of, nearest};

/// The keys of the constants that something is compared with, or else set to, and the keys beside
/// them. `is_read` tells the expressions that read it. They are sorted.
pub fn thresholds(
    problem: &Problem<'_>,
    ty: Type,
    is_read: impl Fn(&ExprKind) -> bool,
) -> Vec<Key> {
    let mut sources: Vec<&Expr> = Vec::new();
    let mut visit = |expr| {
        problem.budget.charge(1);
        if matches!(expr, &Expr { kind: ExprKind::Compare(..), .. })
            && expr.find(|it| is_read(&it.kind)).is_some()
        {
            sources.push(expr);
        }
    };
    problem.machine.visit_exprs(&mut visit);
    for line in &problem.claim.lines {
        line.condition()
            .into_iter()
            .chain(line.guard())
            .for_each(|it| problem.walk(it, &mut visit));
    }
    problem.machine.visit_statements(&mut |statement| match &statement.kind {
        StatementKind::Assign(var, value) if is_read(&ExprKind::Var(*var)) => sources.push(value),
        _ => {}
    });
    let vars = problem.machine.vars.iter().filter(|(id, _)| is_read(&ExprKind::Var(*id)));
    sources.extend(vars.map(|(_, var)| &var.initialiser));

    let mut keys = vec![0];
    while let Some(expr) = sources.pop() {
        match problem.constant(expr) {
            // Only a share of a range has this type.
            Some(Value::F64(share)) => keys.push(key_of(nearest(ty, share / 100.0))),
            Some(value) if !value.as_f64().is_nan() => {
                keys.push(key_of(nearest(ty, value.as_f64())))
            }
            _ => expr.visit_operands(&mut |operand| sources.push(operand)),
        }
    }
    let all = Range::of_host(problem.program, ty);
    let mut keys: Vec<_> =
        keys.iter().flat_map(|key| key - 1..=key + 1).filter(|&it| all.contains(it)).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}
