//! `:show`.

use fsm_dsl::ir::{Machine, Symbol, Value};

use super::runner::Runner;

/// A line for each input, sensor and param and, once started, each timer and live var.
pub fn values(runner: &Runner) -> String {
    let (machine, session) = (runner.machine(), &runner.session);
    let line = |kind: &str, name: &Symbol, value: Value| {
        format!("  {kind:6} {} = {}\n", name.text, runner.program.show(value))
    };
    let Machine { params, inputs, sensors, vars, timers, .. } = machine;
    let mut lines = String::new();
    let params = params.iter().filter(|(_, param)| param.is_public);
    lines.extend(params.map(|(id, param)| line("param", &param.name, session.param(id))));
    lines.extend(inputs.iter().map(|(id, input)| line("input", &input.name, session.input(id))));
    lines.extend(sensors.iter().map(|(id, it)| line("sensor", &it.name, session.answer(id))));
    if let Some(brain) = session.brain() {
        let active = session.active();
        let is_live = |state| active.iter().any(|&leaf| machine.is_within(leaf, state));
        let vars = vars.iter().filter(|(_, var)| var.waits.is_none() && is_live(var.state));
        lines.extend(vars.map(|(id, var)| line("var", &var.name, brain.var(id))));
        let remaining = |timer| Value::Time(brain.timer(timer).remaining());
        lines.extend(timers.iter().map(|(id, name)| line("timer", name, remaining(id))));
    }
    lines
}
