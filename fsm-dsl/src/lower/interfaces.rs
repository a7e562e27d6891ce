//! Which interface includes which, and whether the interfaces of one machine fit together.

use std::collections::HashMap;

use super::checks::placement::heading;
use super::flatten::FlatMachine;
use super::globals::Globals;
use super::graph::{self, Edge};
use super::report::Report;
use super::uses::too_much_included;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Id, InterfaceId, Table};
use crate::limits;
use crate::syntax::tree::{self, Member, MemberKind, Name};

pub type Interfaces<'a> = Table<InterfaceId, ResolvedInterface<'a>>;

pub struct ResolvedInterface<'a> {
    /// The members that may stand in it, as a machine with no states.
    pub text: FlatMachine<'a>,
    /// Those after its colon.
    pub parents: Vec<InterfaceId>,
    /// A machine that names the interface and adds nothing. Lowering it checks the interface.
    pub alone: FlatMachine<'a>,
}

/// An interface holds a copy of those that it includes, which is taken from `spare_bytes`.
pub fn resolve<'a>(
    globals: &Globals<'a>,
    spare_bytes: &mut usize,
    report: &mut Report<'a>,
) -> Interfaces<'a> {
    let edges = globals.interfaces.map(|source| {
        let edge = |name: &Name| {
            let to = globals.find_interface(name, report)?.index();
            Some(Edge { to, span: Some(name.span) })
        };
        source.tree.parents.iter().filter_map(edge).collect::<Vec<_>>()
    });
    let sorted = graph::sort(&edges.values().cloned().collect::<Vec<_>>());
    for cycle in &sorted.cycles {
        let name = |id| format!("`{}`", globals.interfaces[InterfaceId::from_index(id)].name.text);
        let error = graph::cycle_error(cycle, "an interface cannot include itself", name);
        report.error(error.help("move what they share into an interface of its own"));
    }

    let mut interfaces = globals.interfaces.map(|source| {
        let members = source.tree.members.iter().filter(|it| may_hold(it, report));
        let text = FlatMachine::stateless(&source.tree.name, members.cloned().collect());
        ResolvedInterface {
            text,
            parents: Vec::new(),
            alone: FlatMachine::stateless(&source.tree.name, Vec::new()),
        }
    });
    let mut is_over_limit = false;
    for id in sorted.order.into_iter().map(InterfaceId::from_index) {
        let tree = globals.interfaces[id].tree;
        let mut alone = FlatMachine::stateless(&tree.name, Vec::new());
        let copied =
            edges[id].iter().map(|it| interfaces[InterfaceId::from_index(it.to)].alone.bytes);
        if is_over_limit || copied.max() > Some(*spare_bytes) {
            if !std::mem::replace(&mut is_over_limit, true) {
                report.error(too_much_included(&tree.name));
            }
            alone.is_incomplete = true;
        } else {
            alone.name_interfaces(&tree.parents, globals, &interfaces, report);
            *spare_bytes = spare_bytes.saturating_sub(alone.bytes);
        }
        alone.interfaces = alone.named.clone();
        alone.has_clash = alone.has_clash || report_clashes(&alone, &interfaces, report);
        alone.name_interface(id, globals, report);
        alone.interfaces = alone.named.clone();
        interfaces[id].alone = alone;
        interfaces[id].parents =
            edges[id].iter().map(|it| InterfaceId::from_index(it.to)).collect();
    }
    interfaces
}

fn may_hold<'a>(member: &'a Member, report: &mut Report<'a>) -> bool {
    let is_allowed = matches!(member.kind, MemberKind::Clock { .. }) || key(member).is_some();
    if !is_allowed {
        let message = "an interface holds only a clock, params, inputs, sensors, actions, public events and functions";
        report.misplaced(heading(member), message, "move this into each machine that needs it");
        if let MemberKind::Var { name, .. }
        | MemberKind::Event { name, .. }
        | MemberKind::Variant { name, .. }
        | MemberKind::State(tree::State { name, .. })
        | MemberKind::Timer(name) = &member.kind
        {
            report.forgive(&name.text);
        }
    }
    is_allowed
}

/// The sets of names in which two interfaces can clash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group {
    Clock,
    Values,
    Events,
    Actions,
    Functions,
}

fn key(member: &Member) -> Option<(Group, &str)> {
    let (group, name) = match &member.kind {
        MemberKind::Clock { .. } => return Some((Group::Clock, "clock")),
        MemberKind::Param { name, .. }
        | MemberKind::Input(tree::Input { name, .. })
        | MemberKind::Sensor(tree::Sensor { name, .. }) => (Group::Values, name),
        MemberKind::Event { is_private: false, name, .. } => (Group::Events, name),
        MemberKind::Action { name, .. } => (Group::Actions, name),
        MemberKind::Function(function) => (Group::Functions, &function.name),
        _ => return None,
    };
    Some((group, &name.text))
}

/// Reports each name that `machine` gets from two interfaces, and tells whether there is one.
pub fn report_clashes(machine: &FlatMachine, interfaces: &Interfaces, report: &mut Report) -> bool {
    let (mut seen, mut has_clash) = (HashMap::new(), false);
    for &id in &machine.interfaces {
        let ResolvedInterface { text, alone, .. } = &interfaces[id];
        let is_named = machine.named.contains(&id);
        for member in &text.tree.members {
            let Some(key @ (group, name)) = key(member) else { continue };
            let stays_in_a_use = matches!(group, Group::Clock | Group::Functions)
                || matches!(member.kind, MemberKind::Param { .. });
            if stays_in_a_use && !is_named {
                continue;
            }
            let (first, span) = *seen.entry(key).or_insert((id, member.span));
            // An interface has its own error for a name that it declares again.
            if !alone.named.contains(&first) {
                let (owner, other) = (&machine.tree.name, &interfaces[first].text.tree.name.text);
                let message = format!(
                    "`{}` gets `{name}` from both `{other}` and `{}`",
                    owner.text, text.tree.name.text
                );
                let error = Diagnostic::new(Code::DuplicateName, owner.span, message)
                    .related(span, "one is declared here")
                    .related(member.span, "the other is declared here");
                report.error(error.help("move it into an interface that both include"));
                has_clash = true;
            }
        }
    }
    has_clash
}

impl<'a> FlatMachine<'a> {
    /// Takes in the interfaces after a colon, and those that they include.
    pub fn name_interfaces(
        &mut self,
        names: &[Name],
        globals: &Globals<'a>,
        interfaces: &Interfaces<'a>,
        report: &mut Report,
    ) {
        for name in names {
            let found = globals.find_interface(name, report).map(|id| &interfaces[id].alone);
            // One that is part of a cycle may not have been resolved.
            let Some(found) = found.filter(|it| !it.named.is_empty() && !it.is_incomplete) else {
                self.is_incomplete = true;
                continue;
            };
            self.has_clash |= found.has_clash;
            found.named.iter().for_each(|&id| self.name_interface(id, globals, report));
        }
    }

    fn name_interface(&mut self, id: InterfaceId, globals: &Globals<'a>, report: &mut Report) {
        if self.named.contains(&id) {
            return;
        }
        if self.named.len() == limits::NAMED_INTERFACES {
            let message = format!("this names more than {} interfaces", limits::NAMED_INTERFACES);
            let error = Diagnostic::new(Code::Limit, self.tree.name.span, message);
            if !std::mem::replace(&mut self.is_incomplete, true) {
                report.error(error.help("merge some of them"));
            }
            return;
        }
        self.named.push(id);
        let source = &globals.interfaces[id];
        self.bytes += source.span.range().len();
        self.params.add_interface(id, &source.tree.members, report);
    }
}
