//! The lines of a claim.

use super::{Builder, Built, Pair, Parts, Rule, written};
use crate::syntax::tree::{ClaimLine, ClaimLineKind, Moment, Quantifier};

impl Builder {
    pub fn claim_line(&mut self, pair: Pair) -> Built<ClaimLine> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let kind = if let Some(mut set) = parts.optional(Rule::set).map(Parts::of) {
            let name = self.name(set.required());
            let arguments = set.optional(Rule::arguments).map(|it| self.arguments(it, 0));
            let (arguments, value) = (arguments.transpose()?, self.assigned(&mut set)?);
            ClaimLineKind::Set { name, arguments, value }
        } else if parts.optional(Rule::reach).is_some() {
            ClaimLineKind::ReachEveryState
        } else {
            let moment = self.moment(&mut parts)?;
            let quantifier = match written(&parts.required()) {
                "always" => Quantifier::Always,
                "never" => Quantifier::Never,
                "can" => Quantifier::Can,
                _ => Quantifier::Assume,
            };
            ClaimLineKind::Condition { moment, quantifier, condition: self.expr(parts.required())? }
        };
        Ok(ClaimLine { kind, span })
    }

    fn moment(&self, line: &mut Parts) -> Built<Moment> {
        if line.optional(Rule::after_stop).is_some() {
            return Ok(Moment::AfterStop);
        }
        let Some(mut on) = line.optional(Rule::on).map(Parts::of) else {
            return Ok(Moment::Return);
        };
        Ok(Moment::On {
            subject: self.name(on.required()),
            bindings: on.optional(Rule::bindings).map(|it| self.names(it)).unwrap_or_default(),
            guard: self.optional_expr(&mut on)?,
        })
    }
}
