//! Variants: what each takes from its parents and from replacements, and what it sets itself.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::builder::{Builder, Item};
use super::graph::{self, Edge};
use super::lookup::{Context, Scope};
use super::report::Naming;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::limits;
use crate::syntax::tree::{MemberKind, Name, Setting};

struct Draft<'a> {
    name: &'a Name,
    docs: &'a [String],
    parents: &'a [Name],
    defaults: BTreeMap<ParamId, Expr>,
}

impl<'a> Builder<'_, 'a> {
    pub fn lower_variants(&mut self) {
        for Draft { name, docs, defaults, .. } in self.variants_of(0, &mut { limits::COPIED_BYTES })
        {
            let symbol = self.report.symbol(name, docs, Naming::Other);
            let defaults = defaults.into_iter().collect();
            let id =
                self.machine.variants.push(Variant { name: symbol, defaults, param_order: None });
            self.variant_names.insert(&name.text, id);
        }
    }

    /// `spare_bytes` is how much text variants may still copy from their parents.
    fn variants_of(&mut self, instance: usize, spare_bytes: &mut usize) -> Vec<Draft<'a>> {
        let (mut drafts, mut positions) = (Vec::<Draft>::new(), HashMap::new());
        for member in &self.instances[instance].tree.members {
            let MemberKind::Variant { name, parents, settings } = &member.kind else { continue };
            let defaults = self.settings(instance, settings);
            let position = *positions.entry(&*name.text).or_insert(drafts.len());
            match drafts.get(position) {
                Some(first) => {
                    let help = "rename or remove one of the variants";
                    self.report.duplicate(&name.text, first.name.span, name.span, help);
                }
                None => drafts.push(Draft { name, docs: &member.preamble.docs, parents, defaults }),
            }
        }
        let mut brought: Vec<BTreeMap<ParamId, Expr>> = Vec::new();
        for state in &self.instances[instance].flat.replaced {
            let Some(&inner) = self.instances[instance].replacements.get(state) else { continue };
            let shared = self.brought_params(inner);
            for theirs in self.variants_of(inner, spare_bytes) {
                let position = *positions.entry(&theirs.name.text).or_insert(drafts.len());
                match drafts.get(position) {
                    Some(ours) => self.report.refer(theirs.name.span, ours.name.span),
                    None => {
                        drafts.push(Draft { parents: &[], defaults: BTreeMap::new(), ..theirs })
                    }
                }
                brought.resize_with(drafts.len(), BTreeMap::new);
                brought[position]
                    .extend(theirs.defaults.into_iter().filter(|it| shared.contains(&it.0)));
            }
        }
        for (draft, mut brought) in drafts.iter_mut().zip(brought) {
            brought.append(&mut draft.defaults);
            draft.defaults = brought;
        }
        self.inherit(&mut drafts, &positions, spare_bytes);
        drafts
    }

    fn brought_params(&self, instance: usize) -> HashSet<ParamId> {
        let names = self.instances[instance].params.keys();
        let id = |name: &&str| match self.brought_param(instance, name)? {
            Item::Param(id) => Some(id),
            _ => None,
        };
        names.filter_map(id).collect()
    }

    fn settings(&mut self, instance: usize, settings: &[Setting]) -> BTreeMap<ParamId, Expr> {
        let scope = Scope::new(self.instances[instance].section, Context::Tuning("a variant"));
        let (mut seen, mut defaults) = (HashMap::new(), BTreeMap::new());
        for setting @ Setting { name, value } in settings {
            let Some(id) = self.find_param(instance, setting, &scope, false) else { continue };
            match seen.insert(id, name.span) {
                Some(first) => self.report.set_twice(name, first),
                None => {
                    let value =
                        self.typed_or_placeholder(value, self.machine.params[id].ty, &scope);
                    defaults.insert(id, value);
                }
            }
        }
        defaults
    }

    /// Gives each variant what its parents set and it does not.
    fn inherit(
        &mut self,
        drafts: &mut [Draft],
        positions: &HashMap<&str, usize>,
        spare_bytes: &mut usize,
    ) {
        let mut edge = |name: &Name| {
            self.report
                .offer_declared(name, drafts.iter().map(|it| (&*it.name.text, it.name.span)));
            let Some(&to) = positions.get(&*name.text) else {
                let remedy = format!("declare it in the machine: `variant {} {{ … }}`", name.text);
                self.report.unknown("variant", name, positions.keys().copied(), &remedy);
                return None;
            };
            self.report.refer(name.span, drafts[to].name.span);
            Some(Edge { to, span: Some(name.span) })
        };
        let edges: Vec<Vec<Edge>> =
            drafts.iter().map(|it| it.parents.iter().filter_map(&mut edge).collect()).collect();
        let sorted = graph::sort(&edges);
        for cycle in &sorted.cycles {
            let name = |position: usize| format!("`{}`", drafts[position].name.text);
            let error = graph::cycle_error(cycle, "a variant cannot build on itself", name);
            self.report.error(error.help("move what they share into a variant of its own"));
        }
        for position in sorted.order {
            for parent in edges[position].iter().rev() {
                let taken = drafts[parent.to].defaults.clone();
                let bytes = taken.values().map(|it| it.span.range().len() + 1).sum();
                let Some(rest) = spare_bytes.checked_sub(bytes) else {
                    let size = limits::COPIED_BYTES >> 20;
                    let message = format!("the variants copy more than {size} MiB from each other");
                    let error = Diagnostic::new(Code::Limit, drafts[position].name.span, message);
                    return self.report.error(error.help("let fewer of them build on one another"));
                };
                *spare_bytes = rest;
                for (param, value) in taken {
                    drafts[position].defaults.entry(param).or_insert(value);
                }
            }
        }
    }
}
