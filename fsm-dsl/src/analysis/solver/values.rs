//! Concrete values for a formula that can be satisfied.

use super::set::{Key, Set, value_at};
use super::{Formula, Meaning, ORDERS, Solver};
use crate::analysis::condition::is_quantity;
use crate::ir::{Comparison, Expr, ExprKind, Type, Value};

impl Solver<'_> {
    /// A value for each input, sensor, var, binding and param that `solution` narrows. Fails if
    /// it narrows anything worked out from these, or if two that are compared get no values.
    pub fn values(&self, solution: &[(usize, Set)]) -> Option<Vec<(Expr, Value)>> {
        let mut sets = solution.to_vec();
        for (variable, orders) in solution {
            if let Meaning::Order(first, second) = self.meaning(*variable) {
                let keys = self.keys_in_order([first, second], orders, &sets)?;
                sets.retain(|(it, _)| *it != first && *it != second);
                sets.extend([(first, Set::only(keys[0])), (second, Set::only(keys[1]))]);
            }
        }
        let mut values = Vec::new();
        for (variable, set) in sets {
            let Meaning::Value(expr) = self.meaning(variable) else { continue };
            match expr.kind {
                ExprKind::TimerReady(_) | ExprKind::TimerRemaining(_) => continue,
                ExprKind::Param(_) => {}
                _ if is_quantity(expr) && !matches!(expr.ty, Type::Host(_)) => {}
                _ => return None,
            }
            values.push((
                expr.clone(),
                value_at(expr.ty, set.example(expr.ty, &self.sets[variable])?),
            ));
        }
        values.sort_by_key(|(expr, _)| expr.span);
        Some(values)
    }

    /// The answers of one sensor to different arguments depend on each other, in a way that only
    /// the host knows: `near(8)` is never true while `near(10)` is false.
    pub fn asks_two_questions(&self, formula: &Formula) -> bool {
        let mut questions = Vec::new();
        formula.visit_variables(&mut |variable| {
            let sides = match self.meaning(variable) {
                Meaning::Order(first, second) => [first, second],
                _ => [variable; 2],
            };
            for side in sides {
                if let Meaning::Value(&Expr { kind: ExprKind::Sensor(id, _), .. }) =
                    self.meaning(side)
                {
                    questions.push((id, side));
                }
            }
        });
        questions.sort();
        questions.dedup();
        questions.windows(2).any(|pair| pair[0].0 == pair[1].0)
    }

    /// Tries a few likely keys for two variables that are compared with each other.
    fn keys_in_order(
        &self,
        pair: [usize; 2],
        orders: &Set,
        sets: &[(usize, Set)],
    ) -> Option<[Key; 2]> {
        let Meaning::Value(&Expr { ty, .. }) = self.meaning(pair[0]) else { return None };
        let [first, second] = pair.map(|variable| {
            sets.iter().find(|(it, _)| *it == variable).map_or(&self.sets[variable], |(_, set)| set)
        });
        let mut keys = Vec::new();
        for (set, variable) in [(first, pair[0]), (second, pair[1])] {
            let whole = Set::range(self.keys_of(ty).0, self.keys_of(ty).1);
            let key = set.example(ty, &self.sets[variable])?;
            keys.push(key);
            for side in [Set::range(key + 1, Key::MAX), Set::range(Key::MIN, key - 1)] {
                keys.extend(side.intersection(&whole).example(ty, &whole));
            }
        }
        let is_in_order = |&[a, b]: &[Key; 2]| {
            let compares_alike = |(x, y): (f32, f32)| {
                [Comparison::Less, Comparison::Equal, Comparison::Greater]
                    .into_iter()
                    .all(|it| value_at(ty, a).compare(it, value_at(ty, b)) == it.is_true(x, y))
            };
            first.contains(a)
                && second.contains(b)
                && (pair[0] != pair[1] || a == b)
                && (0..)
                    .zip(ORDERS)
                    .any(|(key, order)| orders.contains(key) && compares_alike(order))
        };
        keys.iter().flat_map(|&a| keys.iter().map(move |&b| [a, b])).find(is_in_order)
    }
}
