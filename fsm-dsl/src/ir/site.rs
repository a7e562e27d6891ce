//! The places of which a trace gives a verdict.

use super::*;
use crate::source::Span;

/// A rule, a branch of a choice, an arm of an `if`, or a plain `for`. The rules come first, under
/// their own numbers. The copies of a used machine share their spans, but not their sites.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub state: StateId,
    /// Without the block. For an arm, only the guard.
    pub span: Span,
    /// For an arm, the `if` or the `while`.
    pub statement: Option<Span>,
}

impl SiteId {
    /// What a branch or an arm has until [`Machine::number_sites`] runs.
    pub const UNNUMBERED: Self = Self(u32::MAX);
}

impl Machine {
    /// Lists the sites, and gives each branch and arm its id. This is the last step of lowering,
    /// so that the steps before it are free to copy and drop blocks.
    pub fn number_sites(&mut self) {
        let Self { rules, choices, states, sites, .. } = self;
        let of_rule = |rule: &Rule| Site { state: rule.state, span: rule.span, statement: None };
        *sites = rules.values().map(of_rule).collect();
        for Choice { state, branches, .. } in choices.values_mut() {
            for branch in branches {
                branch.site =
                    sites.push(Site { state: *state, span: branch.heading(), statement: None });
                number_arms(&mut branch.jump.block, *state, sites);
            }
        }
        for id in states.ids() {
            let state = &mut states[id];
            for block in [&mut state.enter, &mut state.exit, &mut state.tick] {
                number_arms(block, id, sites);
            }
            state.sequence.iter_mut().for_each(|it| number_arms(&mut it.start, id, sites));
            for &rule in &state.rules {
                let (Effect::Jump(Jump { block, .. }) | Effect::Block(block)) =
                    &mut rules[rule].effect;
                number_arms(block, id, sites);
            }
        }
    }

    /// The guard of each site.
    pub fn guards(&self) -> Table<SiteId, Option<&Expr>> {
        let mut guards = self.sites.map(|_| None);
        for rule in self.rules.values() {
            guards[rule.site()] = rule.guard.as_ref();
        }
        for branch in self.choices.values().flat_map(|choice| &choice.branches) {
            guards[branch.site] = branch.guard.as_ref();
        }
        self.visit_statements(&mut |statement| {
            let StatementKind::If { arms, .. } = &statement.kind else { return };
            for arm in arms {
                if let Some(site) = arm.site {
                    guards[site] = Some(&arm.guard);
                }
            }
        });
        guards
    }
}

fn number_arms(block: &mut Block, state: StateId, sites: &mut Table<SiteId, Site>) {
    for statement in block {
        match &mut statement.kind {
            StatementKind::If { arms, otherwise } => {
                for arm in arms.iter_mut().filter(|arm| arm.site.is_some()) {
                    arm.site = Some(sites.push(Site {
                        state,
                        span: arm.guard.span,
                        statement: Some(statement.span),
                    }));
                }
                arms.iter_mut().for_each(|arm| number_arms(&mut arm.block, state, sites));
                number_arms(otherwise, state, sites);
            }
            StatementKind::Jump(jump) => number_arms(&mut jump.block, state, sites),
            StatementKind::Breakable(block) => number_arms(block, state, sites),
            StatementKind::For(it) => {
                it.site = sites.push(Site { state, span: it.heading, statement: None });
                number_arms(&mut it.body, state, sites);
            }
            StatementKind::Break
            | StatementKind::Tick(_)
            | StatementKind::Call(..)
            | StatementKind::Assign(..)
            | StatementKind::Let(..)
            | StatementKind::Raise(..)
            | StatementKind::Timer(..) => {}
        }
    }
}
