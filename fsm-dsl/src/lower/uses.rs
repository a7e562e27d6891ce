//! Which machine uses which, and whether the copies would stay within the limits. This is
//! settled before anything is copied.

use std::collections::HashMap;

use super::globals::Globals;
use super::graph::{self, Edge};
use super::report::Report;
use super::sequence::possible_waits;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Id, MachineId, Table};
use crate::limits;
use crate::source::Span;
use crate::syntax::tree::{Member, MemberKind};

pub struct Uses {
    /// By the span of the machine's name in the use. Holds no cycle.
    pub machines: HashMap<Span, MachineId>,
    pub is_within_limits: Table<MachineId, bool>,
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

pub fn resolve(globals: &Globals, report: &mut Report) -> Uses {
    let parts = globals.machines.map(|source| {
        let mut parts = Vec::new();
        collect_parts(&source.tree.members, 1, globals, report, &mut parts);
        parts
    });
    let edges_of = |parts: &Vec<Part>| {
        let uses = parts.iter().filter_map(|part| part.uses);
        uses.map(|(span, used)| Edge { to: used.index(), span: Some(span) }).collect()
    };
    let sorted = graph::sort(&parts.values().map(edges_of).collect::<Vec<_>>());
    for cycle in &sorted.cycles {
        let name = |id| format!("`{}`", globals.machines[MachineId::from_index(id)].name.text);
        let error = graph::cycle_error(cycle, "a machine cannot contain itself", name);
        report.error(error.help(
            "a use copies the machine in; move the shared states into a machine of their own",
        ));
    }

    let mut uses = Uses { machines: HashMap::new(), is_within_limits: parts.map(|_| false) };
    let mut sizes = parts.map(|_| None);
    let mut spare_bytes = limits::COPIED_BYTES;
    for id in sorted.order.into_iter().map(MachineId::from_index) {
        match measure(&parts[id], globals, &sizes, spare_bytes) {
            Ok(size) => {
                spare_bytes -= size.copied_bytes;
                sizes[id] = Some(size);
                uses.is_within_limits[id] = true;
                uses.machines.extend(parts[id].iter().filter_map(|part| part.uses));
            }
            Err(Some(error)) => report.error(*error),
            Err(None) => {}
        }
    }
    report.spare_bytes = Some(spare_bytes);
    uses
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
    globals: &Globals,
    sizes: &Table<MachineId, Option<Size>>,
    spare_bytes: usize,
) -> Result<Size, Option<Box<Diagnostic>>> {
    let mut size = Size::default();
    for part in parts {
        let mut used = Size::default();
        if let Some((_, id)) = part.uses {
            used = sizes[id].ok_or(None)?;
            used.copied_bytes += globals.machines[id].span.range().len();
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
        (size.copied_bytes > spare_bytes).then(|| {
            format!(
                "the copies of used machines add up to more than {} MiB",
                limits::COPIED_BYTES >> 20
            )
        })
    }
}
