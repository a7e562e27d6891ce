//! `#[allow(…)]`, `#[deny(…)]` and `#[was(…)]`.

use super::report::Report;
use crate::diagnostic::Code;
use crate::ir::{LintScope, Program};
use crate::load::Unit;
use crate::source::Span;
use crate::syntax::tree::{
    Attribute, Const, Enum, Function, HostType, Input, Interface, ItemKind, Machine, Member,
    MemberKind, Name, Sensor, State,
};

pub fn lower_attributes(units: &[Unit], program: &mut Program, report: &mut Report) {
    let mut collector = Collector { program, report };
    for item in units.iter().flat_map(|unit| &unit.file.items) {
        let attributes = &item.preamble.attributes;
        match &item.kind {
            ItemKind::Import(_) | ItemKind::Test(_) | ItemKind::Claim(_) => {
                collector.refuse(attributes)
            }
            ItemKind::Machine(Machine { name, .. })
            | ItemKind::Const(Const { name, .. })
            | ItemKind::Function(Function { name, .. })
            | ItemKind::Interface(Interface { name, .. })
            | ItemKind::Enum(Enum { name, .. })
            | ItemKind::HostType(HostType { name, .. }) => {
                collector.collect(attributes, item.span, Some(name))
            }
        }
        match &item.kind {
            ItemKind::Machine(Machine { members, .. })
            | ItemKind::Interface(Interface { members, .. }) => collector.collect_in(members),
            ItemKind::Enum(declaration) => {
                for (preamble, name) in &declaration.variants {
                    for attribute in &preamble.attributes {
                        match attribute.name.text.as_str() {
                            "was" => collector.former_names(attribute, Some(name)),
                            _ => collector.refuse(std::slice::from_ref(attribute)),
                        }
                    }
                }
            }
            _ => {}
        }
    }
}

struct Collector<'r, 'a> {
    program: &'r mut Program,
    report: &'r mut Report<'a>,
}

impl Collector<'_, '_> {
    fn collect_in(&mut self, members: &[Member]) {
        for member in members {
            let saved_name = match &member.kind {
                MemberKind::State(State { name, .. })
                | MemberKind::Var { name, .. }
                | MemberKind::Param { name, .. }
                | MemberKind::Variant { name, .. }
                | MemberKind::Input(Input { name, .. })
                | MemberKind::Sensor(Sensor { name, .. })
                | MemberKind::Function(Function { name, .. })
                | MemberKind::Event { name, .. }
                | MemberKind::Action { name, .. }
                | MemberKind::Timer(name) => Some(name),
                _ => None,
            };
            self.collect(&member.preamble.attributes, member.span, saved_name);
            self.program.lint_scopes.extend(member.preamble.is_public.then_some(LintScope {
                covers: member.span,
                written_at: member.span,
                lint: Code::Unused,
                is_denied: false,
            }));
            if let MemberKind::State(state) = &member.kind {
                self.collect_in(&state.members);
            }
        }
    }

    fn collect(&mut self, attributes: &[Attribute], covers: Span, saved_name: Option<&Name>) {
        for attribute @ Attribute { name, arguments, .. } in attributes {
            if name.text == "was" {
                self.former_names(attribute, saved_name);
                continue;
            }
            if name.text != "allow" && name.text != "deny" {
                let remedy = "the attributes are `#[allow(…)]`, `#[deny(…)]` and `#[was(…)]`";
                self.report.unknown("attribute", name, ["allow", "deny", "was"], remedy);
                continue;
            }
            for argument in arguments {
                if let Some(lint) = Code::from_name(&argument.text).filter(|code| code.is_lint()) {
                    let is_denied = name.text == "deny";
                    self.program.lint_scopes.push(LintScope {
                        covers,
                        written_at: argument.span,
                        lint,
                        is_denied,
                    });
                } else {
                    let lints = Code::ALL.iter().filter(|code| code.is_lint());
                    let lints: Vec<_> = lints.map(|code| code.name()).collect();
                    let remedy = format!("the lints are: {}", lints.join(", "));
                    self.report.unknown("lint", argument, lints, &remedy);
                }
            }
        }
    }

    fn former_names(&mut self, attribute: &Attribute, subject: Option<&Name>) {
        let Some(subject) = subject else {
            let help = "put it before a declaration or a state that has been renamed";
            return self.report.misplaced(attribute.span, "`#[was]` cannot stand here", help);
        };
        if attribute.arguments.is_empty() {
            let help = "give the name that old saves have: `#[was(OldName)]`";
            return self.report.misplaced(attribute.span, "`#[was]` needs a name", help);
        }
        let names = attribute.arguments.iter().map(|name| name.text.clone());
        self.program.former_names.entry(subject.span).or_default().extend(names);
    }

    fn refuse(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            let help = "put it before a machine, a declaration, a state or a rule";
            self.report.misplaced(attribute.span, "an attribute cannot stand here", help);
        }
    }
}
