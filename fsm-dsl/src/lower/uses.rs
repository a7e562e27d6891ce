//! Which machine uses which, and whether the copies would stay within the limits. This is
//! settled before anything is copied.

use super::flatten::{FlatMachine, FlatMachines, Flattener, as_use};
use super::globals::{Globals, MachineSource};
use super::graph::{self, Edge};
use super::interfaces::{self, Interfaces};
use super::report::Report;
use super::sequence::possible_waits;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Id, MachineId, Table};
use crate::limits;
use crate::source::Span;
use crate::syntax::tree::{Member, MemberKind, Name};

pub struct Uses<'a> {
    /// Those that are there use each other in no cycle.
    pub machines: FlatMachines<'a>,
    pub interfaces: Interfaces<'a>,
}

/// A state or a choice, as far as size goes.
struct Part {
    span: Span,
    is_choice: bool,
    depth: usize,
    uses: Option<(Span, MachineId)>,
}

#[derive(Clone, Copy, Default)]
struct Size {
    states: usize,
    choices: usize,
    depth: usize,
    copied_bytes: usize,
}

pub fn resolve<'a>(globals: &Globals<'a>, report: &mut Report<'a>) -> Uses<'a> {
    let edges = globals.machines.values().map(|source| needs(source, globals, report));
    let sorted = graph::sort(&edges.collect::<Vec<_>>());
    for cycle in &sorted.cycles {
        let name = |id| format!("`{}`", globals.machines[MachineId::from_index(id)].name.text);
        let error = graph::cycle_error(cycle, "a machine cannot contain itself", name);
        report.error(error.help(
            "a use copies the machine in; move the shared states into a machine of their own",
        ));
    }

    let mut spare_bytes = limits::COPIED_BYTES;
    let interfaces = interfaces::resolve(globals, &mut spare_bytes, report);
    let mut uses = Uses { machines: globals.machines.map(|_| None), interfaces };
    let mut sizes = globals.machines.map(|_| None);
    for id in sorted.order.into_iter().map(MachineId::from_index) {
        let source = &globals.machines[id];
        let Some(mut flat) = flatten(source, globals, &uses, &mut spare_bytes, report) else {
            continue;
        };
        let mut parts = Vec::new();
        collect_parts(&flat.tree.members, 1, globals, report, &mut parts);
        match measure(&parts, &uses.machines, &sizes, spare_bytes) {
            Ok(size) => {
                spare_bytes -= size.copied_bytes;
                sizes[id] = Some(size);
                gather_interfaces(&mut flat, &parts, &uses, report);
                uses.machines[id] = Some(flat);
            }
            Err(Some(error)) => report.error(*error),
            Err(None) => {}
        }
    }
    report.spare_bytes = Some(spare_bytes);
    uses
}

/// The machines that this one is made of.
fn needs(source: &MachineSource, globals: &Globals, report: &mut Report) -> Vec<Edge> {
    let mut parts = Vec::new();
    collect_parts(&source.tree.members, 1, globals, report, &mut parts);
    let mut needed: Vec<_> = parts.iter().filter_map(|part| part.uses).collect();
    if let Some(base) = &source.tree.base {
        needed
            .extend(globals.find_machine(&base.machine, report).map(|id| (base.machine.span, id)));
        let replacements = base.arguments.iter().filter_map(|it| as_use(&it.value));
        needed
            .extend(replacements.filter_map(|(it, _)| Some((it.span, globals.peek_machine(it)?))));
    }
    needed.into_iter().map(|(span, id)| Edge { to: id.index(), span: Some(span) }).collect()
}

/// The text of a base and of an interface counts as a copy.
fn flatten<'a>(
    source: &MachineSource<'a>,
    globals: &Globals<'a>,
    Uses { machines, interfaces }: &Uses<'a>,
    spare_bytes: &mut usize,
    report: &mut Report<'a>,
) -> Option<FlatMachine<'a>> {
    let base = match &source.tree.base {
        Some(base) => Some(machines[globals.peek_machine(&base.machine)?].as_ref()?),
        None => None,
    };
    if base.is_none_or(|base| base.bytes <= *spare_bytes) {
        let flat = Flattener { globals, interfaces, machines, report }.flatten(source, base)?;
        if let Some(rest) = spare_bytes.checked_sub(flat.bytes - source.span.range().len()) {
            *spare_bytes = rest;
            return Some(flat);
        }
    }
    report.fail(too_much_included(&source.tree.name))
}

pub fn too_much_included(name: &Name) -> Diagnostic {
    Diagnostic::new(Code::Limit, name.span, too_much_copied())
        .note("the text of an interface, or of a base, is copied wherever it is named")
        .help("compile some of the machines in another call of the macro")
}

fn gather_interfaces(flat: &mut FlatMachine, parts: &[Part], uses: &Uses, report: &mut Report) {
    flat.interfaces = flat.named.clone();
    for used in parts.iter().filter_map(|part| uses.machines[part.uses?.1].as_ref()) {
        flat.has_clash |= used.has_clash;
        for id in &used.interfaces {
            if !flat.interfaces.contains(id) {
                flat.interfaces.push(*id);
            }
        }
    }
    flat.has_clash = flat.has_clash || interfaces::report_clashes(flat, &uses.interfaces, report);
}

fn collect_parts(
    members: &[Member],
    depth: usize,
    globals: &Globals,
    report: &mut Report,
    parts: &mut Vec<Part>,
) {
    for member in members {
        match &member.kind {
            MemberKind::Choice(choice) => {
                parts.push(Part { span: choice.name.span, is_choice: true, depth: 0, uses: None });
            }
            MemberKind::Do(block) => {
                let spans = possible_waits(block).into_iter().map(|it| it.span).chain([block.span]);
                parts.extend(spans.map(|span| Part {
                    span,
                    is_choice: false,
                    depth: 0,
                    uses: None,
                }));
            }
            MemberKind::State(state) => {
                let used = state.uses.as_ref().map(|it| &it.machine);
                let uses =
                    used.and_then(|name| Some((name.span, globals.find_machine(name, report)?)));
                parts.push(Part { span: state.name.span, is_choice: false, depth, uses });
                collect_parts(&state.members, depth + 1, globals, report, parts);
            }
            _ => {}
        }
    }
}

/// Fails without an error if a used machine is in a cycle or too large itself.
fn measure(
    parts: &[Part],
    machines: &FlatMachines,
    sizes: &Table<MachineId, Option<Size>>,
    spare_bytes: usize,
) -> Result<Size, Option<Box<Diagnostic>>> {
    let mut size = Size::default();
    for part in parts {
        let mut used = Size::default();
        if let Some((_, id)) = part.uses {
            used = sizes[id].ok_or(None)?;
            used.copied_bytes += machines[id].as_ref().ok_or(None)?.bytes;
        }
        size.states += usize::from(!part.is_choice) + used.states;
        size.choices += usize::from(part.is_choice) + used.choices;
        size.depth = size.depth.max(part.depth + used.depth);
        size.copied_bytes += used.copied_bytes;
        if let Some(message) = limit_passed(size, spare_bytes) {
            let error =
                Diagnostic::new(Code::Limit, part.span, message).label("the limit is passed here");
            let error = match part.uses {
                Some(_) => error.note("each use of a machine counts as a copy of it"),
                None => error,
            };
            return Err(Some(Box::new(
                error.help("split it into machines that the host runs side by side"),
            )));
        }
    }
    Ok(size)
}

fn limit_passed(size: Size, spare_bytes: usize) -> Option<String> {
    if size.states > limits::STATES {
        Some(format!("this machine has more than {} states", limits::STATES))
    } else if size.choices > limits::CHOICES {
        Some(format!("this machine has more than {} choices", limits::CHOICES))
    } else if size.depth > limits::NESTING {
        Some(format!("states are nested more than {} deep", limits::NESTING))
    } else {
        (size.copied_bytes > spare_bytes).then(too_much_copied)
    }
}

fn too_much_copied() -> String {
    format!("the copies of used machines add up to more than {} MiB", limits::COPIED_BYTES >> 20)
}
