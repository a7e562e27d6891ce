//! Plays the steps that a `flicker` or a `pulled_back` claims.

use fsm_dsl::analysis::lints::{Leg, Witness};
use fsm_dsl::ir::*;
use fsm_dsl::source::{Sources, Span};
use fsm_interpreter::{Brain, Interpreter};
use fsm_runtime::Time;

use super::world::{Seen, World};

const INSTANT: Time = Time::from_units(1);

/// A replay begins in states that were entered long ago. So this adds an input, the last, without
/// which entering a state runs nothing and no event or completion is handled.
pub fn add_switch(machine: &mut Machine) {
    let (name, bounds, span) = (Symbol::default(), Bounds::default(), Span::default());
    let input = machine.inputs.push(Input { name, ty: Type::Bool, is_pushed: false, bounds });
    let expr = |kind| Expr { kind, ty: Type::Bool, span };
    for rule in machine.rules.values_mut().filter(|rule| !rule.timing.is_polled()) {
        let parts = [expr(ExprKind::Input(input))].into_iter().chain(rule.guard.take());
        rule.guard = Some(expr(ExprKind::All(parts.collect())));
    }
    for State { enter, sequence, .. } in machine.states.values_mut() {
        for statement in enter.iter_mut().chain(sequence.iter_mut().flat_map(|it| &mut it.start)) {
            let block = vec![statement.clone()];
            let mut jumps = false;
            walk_block(&block, &mut |it| jumps |= matches!(it.kind, StatementKind::Jump(_)));
            if !jumps {
                let arms = vec![Arm { site: None, guard: expr(ExprKind::Input(input)), block }];
                statement.kind = StatementKind::If { arms, otherwise: Vec::new() };
            }
        }
    }
}

pub struct Replay<'a> {
    machine: &'a Machine,
    witness: &'a Witness,
    interpreter: Interpreter,
    world: World<'a>,
    brain: Brain,
}

/// Starts the machine where the witness begins, with its values, and hands that to `play`.
pub fn holds(
    program: &mut Program,
    (id, witness): &(MachineId, Witness),
    sources: &Sources,
    seed: u64,
    play: fn(Replay) -> bool,
) -> bool {
    let machine = &mut program.machines[*id];
    let (leaf, state) = (witness.steps[0][0].leaf, machine.written_state(witness.steps[0][0].leaf));
    let aim = |state| Target::State(ResolvedTarget::at(state));
    let initial = machine.states[StateId::ROOT].initial.replace(aim(state));
    let sequence = machine.states[state].sequence.clone();
    // A round begins at the first wait of a `do`, but a `pulled_back` at any that is timed.
    if let Some(sequence) = &mut machine.states[state].sequence
        && leaf != state
        && machine.rules[witness.steps[0][0].rule].timing.time().is_some()
    {
        let jump = Jump { target: aim(leaf), block: Vec::new(), span: sequence.span };
        sequence.start = vec![Statement { kind: StatementKind::Jump(jump), span: sequence.span }];
    }

    let machine = &program.machines[*id];
    let switch = ExprKind::Input(machine.inputs.ids().next_back().unwrap());
    let switch = Expr { kind: switch, ty: Type::Bool, span: Span::default() };
    let mut interpreter = Interpreter::traceable(program, machine, sources);
    let mut world =
        World::new(program, machine, &interpreter, witness.variant, false, seed, Seen::default());
    witness.values.iter().for_each(|(read, value)| world.hold(read, *value));
    world.hold(&switch, Value::Bool(false));
    let mut brain = interpreter.start(&mut world, seed);
    world.hold(&switch, Value::Bool(true));
    for (read, value) in &witness.values {
        if let ExprKind::Var(var) = read.kind {
            brain.set_var(var, *value);
        }
    }
    let holds = play(Replay { machine, witness, interpreter, world, brain });

    let machine = &mut program.machines[*id];
    machine.states[StateId::ROOT].initial = initial;
    machine.states[state].sequence = sequence;
    holds
}

impl Replay<'_> {
    /// Whether a step of `dt` takes these transitions.
    fn takes(&mut self, legs: &[Leg], dt: Time) -> bool {
        let is_there = self.interpreter.is_in(&self.brain, legs[0].leaf);
        self.world.seen = Seen::default();
        self.interpreter.step(&mut self.brain, &mut self.world, dt);
        let Seen { fired, exited, entered, .. } = &self.world.seen;
        let is_taken = |leg: &Leg| {
            fired.contains(&leg.rule) && exited.contains(&leg.leaf) && entered.contains(&leg.end)
        };
        is_there && legs.iter().all(is_taken)
    }
}

/// Holds the values for three laps.
pub fn flickers(mut replay: Replay) -> bool {
    let (machine, steps) = (replay.machine, &replay.witness.steps);
    let beats = |leg: &Leg| matches!(machine.rules[leg.rule].timing, Timing::Periodic { .. });
    let tick = machine.tick.filter(|_| steps.iter().flatten().any(beats));
    let mut reads_elapsed = false;
    machine.visit_exprs(&mut |it| reads_elapsed |= matches!(it.kind, ExprKind::Elapsed(_)));
    for (legs, number) in steps.iter().cycle().zip(0..3 * steps.len()) {
        if !replay.takes(legs, tick.unwrap_or(INSTANT)) {
            // Whole ticks soon add up to a wait of a state that the round does not leave.
            let has_waited = |&rule: &RuleId| {
                machine.rules[rule].timing.time().is_some() && rule != legs[0].rule
            };
            let Seen { fired, held, .. } = &replay.world.seen;
            let time_is_up = reads_elapsed || fired.iter().chain(held).any(has_waited);
            return tick.is_some() && number > 0 && time_is_up;
        }
    }
    true
}

/// Waits for the `after`, and takes one more step.
pub fn is_pulled_back(mut replay: Replay) -> bool {
    let (machine, [way, back]) = (replay.machine, &replay.witness.steps[..]) else { return false };
    let after = &machine.rules[way[0].rule];
    let params = machine.param_values(replay.witness.variant, |_| None);
    let length = |time: &Expr| time.evaluate_with(&params).map(Value::time);
    let (least, most) = match &after.timing.time().unwrap().kind {
        ExprKind::Pick { start, end, .. } => (length(start), length(end)),
        _ => (length(after.timing.time().unwrap()), Some(Time::ZERO)),
    };
    let (least, most) = (least.unwrap(), most.unwrap_or(Time::MAX));
    for dt in [INSTANT, least / 2.0, least / 2.0, most - least, INSTANT, INSTANT, INSTANT] {
        if replay.takes(way, dt) {
            return replay.takes(back, INSTANT);
        }
    }
    // The wait may be in a `for` that has more rounds to go.
    machine.vars.values().any(|var| var.waits.as_ref().is_some_and(|it| it.contains(&after.state)))
}
