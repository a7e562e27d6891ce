//! `unused`.

use std::collections::HashSet;

use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Machine, Program, Symbol};
use crate::source::Span;

/// The spans of the declarations that something names.
pub fn named(program: &Program) -> HashSet<Span> {
    // In a machine that is used twice, each declaration joins itself.
    let references = program.references.iter().filter(|it| it.used_at != it.declared_at);
    references.map(|it| it.declared_at).collect()
}

pub fn check(machine: &Machine, named: &HashSet<Span>, found: &mut Vec<Diagnostic>) {
    let mut check = |kind: &str, name: &Symbol, label: &str, remedy: &str| {
        if !named.contains(&name.span) {
            let message = format!("the {kind} `{}` is never used", name.text);
            let help = format!("{}, or remove it", remedy.replace("{name}", &name.text));
            found.push(Diagnostic::new(Code::Unused, name.span, message).label(label).help(help));
        }
    };
    for param in machine.params.values().filter(|param| param.is_public) {
        check("param", &param.name, "tuning it changes nothing", "read it in a rule or a block");
    }
    for input in machine.inputs.values() {
        check("input", &input.name, "nothing reads it", "test it in a guard");
    }
    for sensor in machine.sensors.values() {
        check("sensor", &sensor.name, "nothing asks it", "test it in a guard");
    }
    for action in machine.actions.values() {
        check("action", &action.name, "nothing calls it", "call it from a block");
    }
    for event in machine.events.values() {
        check("event", &event.name, "no rule handles it", "handle it with `on {name}`");
    }
    for timer in machine.timers.values() {
        check(
            "timer",
            timer,
            "nothing starts or reads it",
            "use `{name}.start(…)` and `{name}.ready`",
        );
    }
    for var in machine.vars.values().filter(|var| var.waits.is_none()) {
        check("var", &var.name, "nothing reads or sets it", "use it in a rule or a block");
    }
    for choice in machine.choices.values() {
        check("choice", &choice.name, "no rule leads here", "go to it with `-> {name}`");
    }
}

pub fn functions(program: &Program, named: &HashSet<Span>) -> Vec<Diagnostic> {
    let warning = |name: &Symbol| {
        let message = format!("the function `{}` is never used", name.text);
        Diagnostic::new(Code::Unused, name.span, message)
            .label("nothing calls it")
            .help("call it, or remove it")
    };
    program.functions.iter().filter(|name| !named.contains(&name.span)).map(warning).collect()
}
