//! Records random machines, and notes beside each frame what the interpreter itself says of it.
//! `browser/reasons.js` holds the page's words to that.

use std::collections::{BTreeSet, HashSet};
use std::mem::take;

use fsm_dsl::ir::*;
use fsm_dsl::legend::{is_marked, line_of};
use fsm_dsl::source::{Sources, Span};
use fsm_interpreter::{Host, Interpreter, Params, Point};
use fsm_lang::Time;
use fsm_lang::record::{Agent, Recorder};
use fsm_lang::trace::Tracer;
use fsm_random::{Knobs, Rng};
use fsm_test_support::{compile_text, setting};
use serde_json::json;

use crate::tools::{node_script, output_of, scratch_file};

const FRAMES: usize = 60;

struct World<'a> {
    program: &'a Program,
    machine: &'a Machine,
    rng: Rng,
    params: Params,
    inputs: Table<InputId, Value>,
    agent: Option<Agent>,
    statements: HashSet<Span>,
}

impl World<'_> {
    fn any(&self, ty: Type) -> Value {
        match ty {
            Type::Bool => Value::Bool(self.rng.chance(50)),
            Type::Enum(id) => {
                Value::Enum(id, self.rng.below(self.program.enums[id].variants.len()) as u32)
            }
            Type::Host(_) | Type::Percent => ty.default_value(),
            _ => Value::U32(self.rng.pick(&[0, 1, 2, 3, 10, 50, 100])).cast(ty.when_read()),
        }
    }
}

impl Host for World<'_> {
    fn params(&self) -> &Params {
        &self.params
    }

    fn input(&self, input: InputId) -> Value {
        self.inputs[input]
    }

    fn sensor(&mut self, sensor: SensorId, _: &[Value]) -> Value {
        self.any(self.machine.sensors[sensor].ty)
    }

    fn action(&mut self, _: ActionId, _: &[Value]) {}

    fn tracer(&mut self) -> Option<&mut dyn Tracer> {
        Some(self.agent.as_mut()?)
    }

    fn reached(&mut self, point: Point) {
        if let Point::Statement(span) = point {
            self.statements.insert(span);
        }
    }
}

/// Gives the type `Truth` of `browser/reasons.js` for each frame. An agent with an odd seed gets
/// its tracer only after its start.
fn play(
    recorder: &mut Recorder,
    seed: u64,
    program: &Program,
    sources: &Sources,
) -> Vec<serde_json::Value> {
    let machine = program.machines.values().find(|it| it.name.text == fsm_random::MACHINE).unwrap();
    let mut interpreter = Interpreter::traceable(program, machine, sources);
    let (mut agent, rng) = (Some(recorder.agent(format!("seed {seed}"))), Rng::new(seed));
    let mut world = World {
        program,
        machine,
        rng: Rng::new(!seed),
        params: interpreter.params(machine.param_values(None, |_| None)),
        inputs: machine.inputs.map(|it| it.ty.default_value()),
        agent: agent.take_if(|_| seed.is_multiple_of(2)),
        statements: HashSet::new(),
    };
    let mut brain = interpreter.start(&mut world, seed);
    if agent.is_some() && !interpreter.is_done(&brain, StateId::ROOT) {
        (world.agent, world.statements) = (agent, HashSet::new());
    } else if agent.is_some() {
        world.agent = agent;
        brain = interpreter.start(&mut world, seed);
    }

    let mut frames = Vec::new();
    let (mut wake, mut now) = (None, Time::ZERO);
    for frame in 0..FRAMES {
        let mut sent = Vec::new();
        let dt = Time::from_millis(rng.pick(&[16, 100, 500, 2000]));
        let has_step = frame == 0 || rng.chance(80);
        for (id, input) in machine.inputs.iter().filter(|_| has_step && rng.chance(30)) {
            world.inputs[id] = world.any(input.ty);
        }
        if interpreter.is_done(&brain, StateId::ROOT) && rng.chance(50) {
            brain = interpreter.start(&mut world, rng.bits());
            wake = interpreter.next_wake(&brain, &world).map(|it| now + dt + it);
        }
        now += dt;
        for (id, event) in machine.events.iter().filter(|it| !it.1.is_private && rng.chance(20)) {
            let values: Vec<_> = event.fields.iter().map(|it| world.any(it.ty)).collect();
            if !interpreter.is_done(&brain, StateId::ROOT) {
                sent.push(interpreter.send(&mut brain, &mut world, id, &values));
            }
        }
        if has_step {
            interpreter.step(&mut brain, &mut world, dt);
        }
        if has_step || !sent.is_empty() {
            wake = interpreter.next_wake(&brain, &world).map(|it| now + it);
        }

        let statements = take(&mut world.statements);
        let (mut lines, mut ticked) = (BTreeSet::new(), Vec::new());
        machine.visit_statements(&mut |it| match it.kind {
            _ if !statements.contains(&it.span) => {}
            StatementKind::Tick(rule) => ticked.push(rule.0),
            _ => lines.extend(is_marked(it).then(|| line_of(it.span, sources))),
        });
        let active = || machine.states.ids().filter(|&it| interpreter.is_in(&brain, it));
        let done = active().filter(|&it| interpreter.is_done(&brain, it));
        let vars = machine.vars.iter().filter(|(_, var)| {
            machine.owners_of(var).iter().any(|&it| interpreter.is_in(&brain, it))
        });
        let number =
            |id| Some(brain.var(id)).filter(|it| matches!(it, Value::I32(_) | Value::U32(_)));
        let vars = vars.map(|(id, var)| json!([var.name.text, number(id).map(Value::as_f64)]));
        frames.push(json!({
            "active": Vec::from_iter(active().map(|it| it.0)),
            "done": Vec::from_iter(done.map(|it| it.0)),
            "vars": Vec::from_iter(vars),
            "sleep": wake.map(|it| it.saturating_sub(now).as_secs_f64()),
            "sent": sent,
            "lines": lines,
            "ticked": ticked,
        }));
        world.agent.take_if(|_| frame + 1 == FRAMES);
        recorder.end_frame(dt);
    }
    frames
}

#[test]
fn what_the_page_says_of_random_machines_is_true() {
    let Some(mut command) = node_script("reasons.js") else { return };
    let mut recorder = Recorder::new("").keep(Time::MAX).memory_limit(usize::MAX);
    let mut frames = Vec::new();
    for seed in 0..48 * setting("FSM_EFFORT", 1) {
        let knobs = if seed % 8 < 7 { &Knobs::EVERYTHING } else { &Knobs::SLEEPERS };
        let (program, sources) = compile_text(&fsm_random::source(seed, knobs));
        frames.extend(play(&mut recorder, seed, &program, &sources));
    }
    command.arg(scratch_file("random.html", &recorder.to_html()));
    command.arg(scratch_file("random.json", &json!(frames).to_string()));
    assert_eq!(output_of(&mut command).trim(), format!("{} frames agree", frames.len()));
}
