//! Two things must not get one name in generated Rust.

use std::collections::HashMap;

use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::lower::report::{Report, in_reading_order};
use crate::rust_name::{
    MODULE_TYPES, brain, escaped, getter, module, setter, test_copy, variant_constant, wrapper,
};

/// Those that generated code names, which a machine's struct or an enum would hide.
const PRIMITIVES: &[&str] =
    &["bool", "i32", "i64", "u8", "u16", "u32", "u64", "usize", "f32", "f64", "str"];

/// What a variant of an interface's `Kind` or `Brain` would hide.
const ROSTER_ITEMS: &[&str] = &[
    "ALL",
    "name",
    "start",
    "kind",
    "step",
    "send",
    "stop",
    "next_wake",
    "skip",
    "is_done",
    "active",
    "save",
    "restore",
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
    check(report, "", PRIMITIVES, plain([&machine.name]));

    let public =
        || machine.params.values().filter(|param| param.is_public).map(|param| &param.name);
    let getters = public().map(|name| (getter(&name.text), name));
    let setters = public().map(|name| (setter(&name.text), name));
    let variants = machine.variants.values().map(|it| (variant_constant(&it.name.text), &it.name));
    check(report, "Params::", &["DEFAULT"], getters.chain(setters).chain(variants));

    let top_vars = machine.states[StateId::ROOT].vars.iter().map(|&id| &machine.vars[id].name);
    check(report, "Vars::", &[], plain(top_vars));

    check_host(machine, report);
    check_states(machine, report);
}

fn check_host(machine: &Machine, report: &mut Report) {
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
    for fields in machine.field_lists() {
        check(report, "", &[], plain(fields.iter().map(|field| &field.name)));
    }
}

fn check_states(machine: &Machine, report: &mut Report) {
    let mut paths: Vec<String> =
        machine.written_states().skip(1).map(|id| machine.path_name(id)).collect();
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
    let interfaces = program.interfaces.values().filter(|it| it.is_generated);
    for Interface { declarations, members, .. } in interfaces.clone() {
        check_host(declarations, report);
        check(
            report,
            "Kind::",
            ROSTER_ITEMS,
            plain(members.iter().map(|&id| &program.machines[id].name)),
        );
    }
    let machines = machines.chain(interfaces.map(|it| &it.declarations));
    let modules = machines.map(|machine| (module(&machine.name.text), &machine.name));
    let consts = program.consts.iter().map(|it| &it.name);
    let enums = program.enums.values().filter(|it| it.host.is_none());
    let names = plain(enums.map(|it| &it.name).chain(consts)).chain(modules);
    let names: Vec<_> = names.filter(|(_, name)| !report.has_error_at(name.span)).collect();
    // No name begins with `fsm_`, but the module of an `FSMGuard` does.
    let first = program.machines.values().find(|machine| machine.is_named);
    let wrapper = first.map(|machine| wrapper(&machine.name.text)).unwrap_or_default();
    let copies: Vec<_> = program.machines.values().map(|it| test_copy(&it.name.text)).collect();
    // A module with the name of the macro's crate would make the call itself ambiguous.
    let mut taken = vec!["fsm_lang", "fsm_macros", "fsm_types", "fsm_consts", &wrapper];
    taken.extend(copies.iter().map(String::as_str));
    check_host_types(program, &names, report);
    Namespace { prefix: "", taken: &taken, same_text_is_reported: false }.check(report, names);
    let enums = plain(program.enums.values().map(|it| &it.name));
    Namespace { prefix: "", taken: &[], same_text_is_reported: false }.check(report, enums);
    for Enum { name, variants, .. } in program.enums.values() {
        check(report, "", PRIMITIVES, plain([name]));
        check(report, &format!("{}::", name.text), &[], plain(variants));
    }
}

/// A host type may name an enum or a machine's type. But `Option<u32>` cannot mean an enum `Option`
/// of this call, nor `glam::Vec2` the module of a machine `Glam`, and they hide what it does mean.
fn check_host_types(program: &Program, names: &[(String, &Symbol)], report: &mut Report) {
    let names: HashMap<&str, &Symbol> = names.iter().map(|(rust, it)| (&**rust, *it)).collect();
    for HostType { rust, rust_span, .. } in program.host_types.values() {
        let rust = rust.replace(" ::", "::").replace(":: ", "::").replace(" <", "<");
        let is_in_path = |it: char| unicode_ident::is_xid_continue(it) || matches!(it, ':' | '#');
        for piece in rust.split_inclusive(|it| !is_in_path(it)) {
            let mut segments = piece.trim_end_matches(|it| !is_in_path(it)).split("::");
            let Some(symbol) = segments.next().and_then(|first| names.get(first)) else { continue };
            let is_hidden = match segments.next() {
                Some(item) => !MODULE_TYPES.contains(&item) && item != brain(&symbol.text),
                None => piece.ends_with('<'),
            };
            if is_hidden && !report.has_error_at(symbol.span) {
                let message = format!("in Rust, `{}` would hide a name in `{rust}`", symbol.text);
                report.error(
                    Diagnostic::new(Code::RustName, symbol.span, message)
                        .related(*rust_span, "this means something else")
                        .help(
                            "choose another name, or begin the type's path with `::` or `crate::`",
                        ),
                );
            }
        }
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
