//! `dead_code`.

use super::NeverChecker;
use super::blocks::{Escape, Test, is_repeatable};
use crate::analysis::lints::wording::MOST_LISTED;
use crate::analysis::solver::{Formula, View};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;

pub fn after_jump(jump: Span, after: AfterJump) -> Diagnostic {
    Diagnostic::new(Code::DeadCode, after.first, "this statement never runs")
        .related(jump, "this jump ends the block")
        .help("move what follows the jump above it, or remove it")
}

impl<'a> NeverChecker<'a> {
    /// For a rule that waits for something that never comes.
    pub fn dead_rule(&self, rule: &Rule) -> Option<Diagnostic> {
        let (machine, context) = (self.machine, self.context);
        let warning = |reason: String| {
            Diagnostic::new(Code::DeadCode, rule.span, format!("this rule never fires: {reason}"))
        };
        match rule.timing {
            Timing::Event { event, .. }
                if machine.events[event].is_private && !context.is_raised(event) =>
            {
                let name = &machine.events[event].name;
                let warning = warning(format!("nothing raises the private event `{}`", name.text));
                let help = "raise it in a block, let the host send it by removing `private`, or remove this rule";
                Some(warning.related(name.span, "the host cannot send this").help(help))
            }
            Timing::Completion if !machine.can_be_done(rule.state) => {
                let mut endless = rule.state;
                while machine.states[endless].kind == StateKind::Parallel {
                    let mut regions = machine.states[endless].children.iter();
                    endless = *regions.find(|&&it| !machine.can_be_done(it))?;
                }
                let label = format!("{} has no `final` child and no `do`", context.name(endless));
                let warning = warning(format!("{} is never done", context.name(rule.state)));
                let help = "add a `final`, or move this rule to the state that has one";
                Some(warning.related(machine.states[endless].name.span, label).help(help))
            }
            _ => None,
        }
    }

    pub fn dead_if(&mut self, Test { guard, escapes, .. }: &Test<'a>) -> Option<Diagnostic> {
        (!escapes.is_empty() && is_repeatable(guard)).then_some(())?;
        let is_true = self.solver.guard(Some(guard), View::Unsettled);
        let passed: Vec<Formula> = escapes.iter().map(|it| self.passes(it)).collect();
        let blamed = self.winners(&is_true, &passed)?;
        let message = "this is true only when the block has already jumped";
        let mut warning = Diagnostic::new(Code::DeadCode, guard.span, message)
            .help("correct one of the conditions, or put the narrower one first");
        let mut exprs = vec![*guard];
        for escape in blamed.into_iter().take(MOST_LISTED).map(|it| &escapes[it]) {
            warning.related.push((escape.jump, "this jump ends the block first".to_owned()));
            exprs.extend(escape.conditions.iter().map(|it| it.0));
        }
        warning.notes.extend(self.context.note_for_all_tunings(&self.solver, &exprs));
        Some(warning)
    }

    /// What is true if the escape was not taken.
    fn passes(&mut self, escape: &Escape<'a>) -> Formula {
        let differs = |&(guard, value): &(&'a Expr, bool)| {
            let is_true = self.solver.guard(Some(guard), View::Unsettled);
            if value { is_true.negated() } else { is_true }
        };
        let passes = Formula::any(escape.conditions.iter().map(differs).collect());
        // A jump behind a const or a param is how the rest of a block is switched off.
        if passes.is(false) { Formula::TRUE } else { passes }
    }
}
