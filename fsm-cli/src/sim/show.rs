//! `:show`.

use fsm_dsl::ir::{Machine, StateKind, Symbol, Value};

use super::runner::Runner;
use crate::console::printable;

/// A line for each param, input and sensor and, once started, for what the brain holds.
pub fn values(runner: &Runner) -> String {
    let (machine, session) = (runner.machine(), &runner.session);
    let show = |value| runner.program.show(value);
    let mut lines = String::new();
    let mut line = |kind: &str, text: String| lines += &format!("  {kind:6} {text}\n");
    let setting = |name: &Symbol, value| format!("{} = {}", name.text, show(value));
    let Machine { params, inputs, sensors, vars, timers, states, events, .. } = machine;
    for (id, param) in params.iter().filter(|(_, param)| param.is_public) {
        line("param", setting(&param.name, session.param(id)));
    }
    inputs.iter().for_each(|(id, it)| line("input", setting(&it.name, session.input(id))));
    sensors.iter().for_each(|(id, it)| line("sensor", setting(&it.name, session.answer(id))));
    let Some(brain) = session.brain() else { return lines };

    for (id, var) in vars.iter().filter(|(_, var)| var.waits.is_none() && session.is_in(var.state))
    {
        line("var", setting(&var.name, brain.var(id)));
    }
    for (timer, name) in timers.iter().map(|(id, name)| (brain.timer(id), name)) {
        let pause = if timer.is_paused() { ", paused" } else { "" };
        line("timer", setting(name, Value::Time(timer.remaining())) + pause);
    }
    for (id, state) in states.iter().filter(|(id, _)| session.is_in(*id)) {
        let path = machine.path_name(machine.written_state(id));
        if machine.is_suspendable(id) && brain.is_still(id) {
            line("state", format!("{path} is suspended"));
        } else if state.is_hidden && state.kind == StateKind::Leaf {
            line("state", format!("{path} is at `{}`", printable(&state.name.text)));
        }
    }
    for (state, event, fields) in brain.kept_events() {
        let fields: Vec<_> = fields.iter().copied().map(show).collect();
        let fields =
            if fields.is_empty() { String::new() } else { format!("({})", fields.join(", ")) };
        let (name, keeper) = (&events[event].name.text, machine.path_name(state));
        line("event", format!("{name}{fields} is deferred by {keeper}"));
    }
    lines
}
