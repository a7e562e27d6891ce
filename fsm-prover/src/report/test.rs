//! The `test` that plays a run.

use fsm_dsl::ir::*;

use super::{Scene, call, literal, story, subject};
use crate::concrete::{CallKind, Player, arguments_match};
use crate::problem::{Goal, Problem};

/// What a test has set so far.
pub struct Settings<'a> {
    problem: &'a Problem<'a>,
    inputs: Table<InputId, Value>,
    sensors: Table<SensorId, Value>,
    answers: Vec<(SensorId, Vec<Value>, Value)>,
}

pub fn write(
    problem: &Problem<'_>,
    goal: &Goal,
    seed: u64,
    scenes: &[Scene<'_>],
    end: &Player<'_>,
) -> String {
    let machine = problem.machine;
    let set = |&(param, value): &(ParamId, Value)| {
        format!("set {} = {};", machine.params[param].name.text, literal(problem, value))
    };
    let mut lines: Vec<_> = problem.sets.iter().map(set).collect();
    lines.extend((seed != 0).then(|| format!("seed {seed};")));
    let mut settings = Settings::new(problem);
    // The length of the steps that the last line takes, and their sum.
    let mut running = None;
    for (index, scene) in scenes.iter().enumerate() {
        let before = lines.len();
        if index > 0 && index + 1 == scenes.len() {
            lines.push("forget calls;".to_owned());
        }
        lines.extend(settings.change_to(scene).iter().map(|it| format!("set {it};")));
        lines.extend(scene.record.rolls.iter().map(|roll| format!("roll {roll:?};")));
        let earlier = running.take().filter(|_| lines.len() == before);
        let line = match (&scene.call.kind, earlier) {
            (&CallKind::Step(dt), Some((by, total))) if dt == by && !dt.is_zero() => {
                lines.pop();
                running = Some((dt, total + dt));
                format!("run {} by {dt};", total + dt)
            }
            (&CallKind::Step(dt), _) => {
                running = Some((dt, dt));
                format!("step {dt};")
            }
            (CallKind::Send(event, fields), _) => {
                format!("send {};", call(problem, &machine.events[*event].name, fields, true))
            }
            (CallKind::Start, _) => "start;".to_owned(),
            (CallKind::Stop, _) => "stop;".to_owned(),
        };
        lines.push(line);
    }

    let actions = scenes.last().into_iter().flat_map(Scene::actions);
    let calls: String = actions.map(|it| format!(" {};", story::happening(problem, it))).collect();
    lines.push(if calls.is_empty() {
        "expect calls {}".to_owned()
    } else {
        format!("expect calls {{{calls} }}")
    });
    let mut facts: Vec<_> =
        end.active().iter().map(|&it| format!("in({})", machine.path_name(it))).collect();
    for expr in goal.exprs() {
        problem.walk(expr, &mut |part| {
            if let ExprKind::Var(var) = part.kind
                && let Some(value) = end.var(var).filter(|it| !it.as_f64().is_nan())
            {
                let fact =
                    format!("{} == {}", machine.vars[var].name.text, literal(problem, value));
                facts.extend(Some(fact).filter(|it| !facts.contains(it)));
            }
        });
    }
    lines.extend(facts.iter().map(|it| format!("expect {it};")));
    let name = format!("a run that breaks: {}", problem.claim.name);
    format!("test {name:?} for {} {{\n    {}\n}}\n", subject(problem), lines.join("\n    "))
}

impl<'a> Settings<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let inputs = problem.machine.inputs.map(|it| it.ty.default_value());
        let sensors = problem.machine.sensors.map(|it| it.ty.default_value());
        Self { problem, inputs, sensors, answers: Vec::new() }
    }

    /// Each `name = value` that it takes for the host to answer as it did in the scene.
    pub fn change_to(&mut self, scene: &Scene<'_>) -> Vec<String> {
        let (problem, machine, world) = (self.problem, self.problem.machine, &scene.call.world);
        let mut changes = Vec::new();
        let mut set = |name: &Symbol, arguments: &[Value], old: &mut Value, new: Value| {
            if std::mem::replace(old, new) != new {
                changes.push(format!(
                    "{} = {}",
                    call(problem, name, arguments, true),
                    literal(problem, new)
                ));
            }
        };
        for (id, input) in machine.inputs.iter() {
            set(&input.name, &[], &mut self.inputs[id], world.inputs[id]);
        }
        for (id, sensor) in machine.sensors.iter().filter(|(_, it)| it.fields.is_empty()) {
            set(&sensor.name, &[], &mut self.sensors[id], world.sensors[id]);
        }
        for (id, arguments, answer) in &scene.record.answers {
            let own =
                self.answers.iter().position(|it| it.0 == *id && arguments_match(&it.1, arguments));
            let own = own.unwrap_or_else(|| {
                self.answers.push((*id, arguments.clone(), self.sensors[*id]));
                self.answers.len() - 1
            });
            set(&machine.sensors[*id].name, arguments, &mut self.answers[own].2, *answer);
        }
        changes
    }
}
