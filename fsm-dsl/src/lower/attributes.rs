//! `#[allow(…)]` and `#[deny(…)]`.

use super::report::Report;
use crate::diagnostic::Code;
use crate::model::LintScope;
use crate::source::Span;
use crate::syntax::tree::{Attribute, ItemKind, Member, MemberKind, Unit};

pub fn lint_scopes(units: &[Unit], report: &mut Report) -> Vec<LintScope> {
    let mut collector = Collector { scopes: Vec::new(), report };
    for item in units.iter().flat_map(|unit| &unit.file.items) {
        let attributes = &item.preamble.attributes;
        match &item.kind {
            ItemKind::Import(_) | ItemKind::Test(_) => collector.refuse(attributes),
            _ => collector.collect(attributes, item.span),
        }
        match &item.kind {
            ItemKind::Machine(machine) => collector.collect_in(&machine.members),
            ItemKind::Enum(declaration) => {
                declaration.variants.iter().for_each(|(it, _)| collector.refuse(&it.attributes));
            }
            _ => {}
        }
    }
    collector.scopes
}

struct Collector<'r, 'a> {
    scopes: Vec<LintScope>,
    report: &'r mut Report<'a>,
}

impl Collector<'_, '_> {
    fn collect_in(&mut self, members: &[Member]) {
        for member in members {
            self.collect(&member.preamble.attributes, member.span);
            if let MemberKind::State(state) = &member.kind {
                self.collect_in(&state.members);
            }
        }
    }

    fn collect(&mut self, attributes: &[Attribute], covers: Span) {
        for Attribute { name, arguments, .. } in attributes {
            if name.text != "allow" && name.text != "deny" {
                let remedy = "the attributes are `#[allow(…)]` and `#[deny(…)]`";
                self.report.unknown("attribute", name, ["allow", "deny"], remedy);
                continue;
            }
            for argument in arguments {
                if let Some(lint) = Code::from_name(&argument.text).filter(|code| code.is_lint()) {
                    let is_denied = name.text == "deny";
                    self.scopes.push(LintScope {
                        covers,
                        written_at: argument.span,
                        lint,
                        is_denied,
                    });
                } else {
                    let lints = Code::ALL.iter().filter(|code| code.is_lint());
                    let lints: Vec<_> = lints.map(|code| code.name()).collect();
                    let remedy = format!("only warnings can be named here: {}", lints.join(", "));
                    self.report.unknown("lint", argument, lints, &remedy);
                }
            }
        }
    }

    fn refuse(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            let help = "put it before a machine, a declaration, a state or a rule";
            self.report.misplaced(attribute.span, "an attribute cannot stand here", help);
        }
    }
}
