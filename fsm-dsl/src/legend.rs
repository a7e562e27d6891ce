//! What traces call the parts of a machine. Both back ends take it from here, and so agree.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ptr;

use crate::ir::*;
use crate::source::{Sources, Span};
use crate::syntax::on_one_line;

/// All that gets a verdict in a trace: the rules, by their ids, and then the branches.
#[derive(Default)]
pub struct Sites<'a> {
    list: Vec<Site<'a>>,
    /// By address, since the copies of a used machine share their spans.
    rules: HashMap<*const Rule, u32>,
    branches: HashMap<*const Branch, u32>,
    guards: HashMap<*const Expr, u32>,
}

pub struct Site<'a> {
    state: StateId,
    pub span: Span,
    /// What goes before the text of `span`.
    keyword: &'static str,
    pub guard: Option<&'a Expr>,
}

/// The owned form of [`fsm_runtime::support::Legend`].
#[derive(Debug, Hash)]
pub struct Legend {
    pub states: Vec<String>,
    pub files: Vec<String>,
    pub rules: Vec<(u16, u16, u32, String)>,
    pub first_branch: u32,
    pub chart: String,
}

impl<'a> Sites<'a> {
    pub fn of(machine: &'a Machine) -> Self {
        let mut sites = Self::default();
        for rule in machine.rules.values() {
            let id = sites.add(Site::new(rule.state, rule.span, rule.trigger.guard()));
            sites.rules.insert(rule, id);
        }
        for choice in machine.choices.values() {
            for branch in &choice.branches {
                let id =
                    sites.add(Site::new(choice.state, branch.heading(), branch.guard.as_ref()));
                sites.branches.insert(branch, id);
                sites.add_arms(choice.state, &branch.jump.block);
            }
        }
        for (id, state) in machine.states.iter() {
            let of_rules = machine.rules_of(id).map(|(_, rule)| rule.effect.block());
            for block in [&state.enter, &state.exit, &state.tick].into_iter().chain(of_rules) {
                sites.add_arms(id, block);
            }
        }
        sites
    }

    fn add(&mut self, site: Site<'a>) -> u32 {
        let id = self.list.len() as u32;
        self.guards.extend(site.guard.map(|guard| (ptr::from_ref(guard), id)));
        self.list.push(site);
        id
    }

    fn add_arms(&mut self, state: StateId, block: &'a [Statement]) {
        walk_block(block, &mut |statement| {
            let StatementKind::If { arms, .. } = &statement.kind else { return };
            for (guard, _) in arms {
                // Nobody wrote the `if !done` around a used machine's `tick`.
                if guard.find(|part| matches!(part.kind, ExprKind::Done(_))).is_none() {
                    self.add(Site { keyword: "if ", ..Site::new(state, guard.span, Some(guard)) });
                }
            }
        });
    }

    pub fn all(&self) -> &[Site<'a>] {
        &self.list
    }

    pub fn of_rule(&self, rule: &Rule) -> u32 {
        self.rules[&ptr::from_ref(rule)]
    }

    pub fn of_branch(&self, branch: &Branch) -> u32 {
        self.branches[&ptr::from_ref(branch)]
    }

    /// `None` for a guard that lowering put in.
    pub fn of_guard(&self, guard: &Expr) -> Option<u32> {
        self.guards.get(&ptr::from_ref(guard)).copied()
    }

    pub fn legend(&self, machine: &Machine, sources: &Sources) -> Legend {
        let mut files = Vec::new();
        let rules = self.list.iter().map(|Site { state, span, keyword, .. }| {
            let file = files.iter().position(|&file| file == span.file).unwrap_or_else(|| {
                files.push(span.file);
                files.len() - 1
            });
            let line = sources.line_index(span.file, span.start as usize) + 1;
            (state.0 as u16, file as u16, line as u32, format!("{keyword}{}", text(*span, sources)))
        });
        let mut legend = Legend {
            states: machine.states.ids().map(|state| machine.path_name(state)).collect(),
            rules: rules.collect(),
            files: files.into_iter().map(|file| sources.name(file).to_owned()).collect(),
            first_branch: machine.rules.len() as u32,
            chart: crate::chart::of(machine, sources).pack(),
        };
        let mut fingerprint = DefaultHasher::new();
        legend.hash(&mut fingerprint);
        legend.chart.insert_str(0, &format!("{:016x}", fingerprint.finish()));
        legend
    }
}

impl<'a> Site<'a> {
    fn new(state: StateId, span: Span, guard: Option<&'a Expr>) -> Self {
        Self { state, span, keyword: "", guard }
    }

    /// Whether a trace tells the value of `expr`, which lies inside the guard.
    pub fn tells(&self, expr: &Expr) -> bool {
        use ExprKind::*;
        // The bound that a percentage refers to is written elsewhere.
        self.span.contains(expr.span)
            && !expr.is_operator()
            && !matches!(expr.kind, Constant(_) | In(_) | Done(_) | Chance(_))
    }
}

pub fn text(span: Span, sources: &Sources) -> String {
    on_one_line(sources.snippet(span))
}
