//! Two things must not get one name in generated Rust.

use std::collections::HashMap;

use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::lower::report::{Report, in_reading_order};
use crate::rust_name::{escaped, module, setter, variant_constant, wrapper};

/// What a machine's struct would hide in its module.
const MODULE_TYPES: &[&str] = &[
    "State", "Group", "Event", "Vars", "Params", "Host", "bool", "i32", "i64", "u8", "u16", "u32",
    "u64", "usize", "f32", "f64", "str", "tests",
];

/// Gives each name that is used twice as many of its parents in front as make it unique.
pub fn name_states(machine: &mut Machine) {
    let states = &mut machine.states;
    // Each state that may yet need a longer name, with the outermost state in that name.
    let mut unsettled: Vec<(StateId, StateId)> = states.ids().skip(1).map(|id| (id, id)).collect();
    while !unsettled.is_empty() {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        states
            .values()
            .skip(1)
            .for_each(|state| *counts.entry(&state.unique_name).or_default() += 1);
        unsettled
            .retain(|&(id, front)| counts[&*states[id].unique_name] > 1 && states[front].depth > 1);
        for (id, front) in &mut unsettled {
            *front = states[*front].parent.unwrap_or(StateId::ROOT);
            states[*id].unique_name =
                format!("{}{}", states[*front].name.text, states[*id].unique_name);
        }
    }
}

pub fn check_machine(machine: &Machine, report: &mut Report) {
    check(report, "", MODULE_TYPES, plain([&machine.name]));

    let public =
        || machine.params.values().filter(|param| param.is_public).map(|param| &param.name);
    let setters = public().map(|name| (setter(&name.text), name));
    let variants = machine.variants.values().map(|it| (variant_constant(&it.name.text), &it.name));
    check(report, "Params::", &["DEFAULT"], plain(public()).chain(setters).chain(variants));

    let inputs = machine.inputs.values().map(|it| &it.name);
    let sensors = machine.sensors.values().map(|it| &it.name);
    check(
        report,
        "Host::",
        &[],
        plain(inputs.chain(sensors).chain(machine.actions.values().map(|it| &it.name))),
    );
    let events = machine.events.values().filter(|event| !event.is_private);
    check(report, "Event::", &[], plain(events.map(|event| &event.name)));
    let top_vars = machine.states[StateId::ROOT].vars.iter().map(|&id| &machine.vars[id].name);
    check(report, "Vars::", &[], plain(top_vars));

    for fields in machine.field_lists() {
        check(report, "", &[], plain(fields.iter().map(|field| &field.name)));
    }
    check_states(machine, report);
}

fn check_states(machine: &Machine, report: &mut Report) {
    let mut paths: Vec<String> =
        machine.states.ids().skip(1).map(|id| machine.path_name(id)).collect();
    paths.sort();
    // Twins have had their `duplicate_name`.
    if paths.windows(2).any(|pair| pair[0] == pair[1]) {
        return;
    }
    let names =
        machine.states.values().skip(1).map(|state| (escaped(&state.unique_name), &state.name));
    Namespace { prefix: "State::", taken: &["ALL"], same_text_is_reported: false }
        .check(report, names);
}

/// Enums and the machines' modules stand side by side where `fsm!` is called.
pub fn check_call_site(program: &Program, report: &mut Report) {
    let machines = program.machines.values().filter(|machine| machine.is_named);
    let modules = machines.map(|machine| (module(&machine.name.text), &machine.name));
    let names = plain(program.enums.values().map(|it| &it.name)).chain(modules);
    let names: Vec<_> = names.filter(|(_, name)| !report.has_error_at(name.span)).collect();
    // No name begins with `fsm_`, but the module of an `FSMGuard` does.
    let first = program.machines.values().find(|machine| machine.is_named);
    let wrapper = first.map(|machine| wrapper(&machine.name.text)).unwrap_or_default();
    let taken = &["fsm_types", &wrapper];
    Namespace { prefix: "", taken, same_text_is_reported: false }.check(report, names);
    for Enum { name, variants } in program.enums.values() {
        check(report, &format!("{}::", name.text), &[], plain(variants));
    }
}

fn plain<'s>(
    names: impl IntoIterator<Item = &'s Symbol>,
) -> impl Iterator<Item = (String, &'s Symbol)> {
    names.into_iter().map(|name| (escaped(&name.text), name))
}

fn check<'s>(
    report: &mut Report,
    prefix: &str,
    taken: &[&str],
    names: impl Iterator<Item = (String, &'s Symbol)>,
) {
    Namespace { prefix, taken, same_text_is_reported: true }.check(report, names);
}

struct Namespace<'n> {
    prefix: &'n str,
    taken: &'n [&'n str],
    /// Whether two of one name in the text already have a `duplicate_name`.
    same_text_is_reported: bool,
}

impl Namespace<'_> {
    fn check<'s>(
        &self,
        report: &mut Report,
        names: impl IntoIterator<Item = (String, &'s Symbol)>,
    ) {
        let mut seen: HashMap<String, &Symbol> = HashMap::new();
        for (rust, symbol) in names {
            let shown = format!("{}{rust}", self.prefix);
            let error = if self.taken.contains(&&*rust) {
                let message =
                    format!("`{}` would be `{shown}` in Rust, a name that is taken", symbol.text);
                Diagnostic::new(Code::RustName, symbol.span, message).help("choose another name")
            } else if let Some(other) = seen.insert(rust, symbol) {
                if other.text == symbol.text && self.same_text_is_reported {
                    continue;
                }
                let (first, second) = in_reading_order(other.span, symbol.span);
                Diagnostic::new(
                    Code::RustName,
                    second,
                    format!(
                        "`{}` and `{}` would both need the Rust name `{shown}`",
                        other.text, symbol.text
                    ),
                )
                .related(first, "this needs it too")
                .help("rename one of them")
            } else {
                continue;
            };
            if !report.has_error_at(error.span) {
                report.error(error);
            }
        }
    }
}
