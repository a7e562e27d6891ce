//! The random machines are valid, and those that are compiled use the whole language.

use std::collections::BTreeSet;

use fsm_dsl::ir::*;
use fsm_random::Knobs;
use fsm_test_support::{DEFAULT_MACHINES, setting};

use crate::harness::trial::{program, subject};

#[test]
fn random_machines_have_no_errors() {
    for knobs in [Knobs::EVERYTHING, Knobs::GUARDS, Knobs::SLEEPERS, Knobs::CLASHING] {
        for seed in 1000..1000 + 25 * setting("FSM_EFFORT", 1) {
            assert!(subject(&program(seed, &knobs)).states.len() > 1);
        }
    }
}

/// What the IR does not tell apart.
const SPELLINGS: &str = "clock |8t|min |h |hz;|variant |pushed input|private event|timer |..=|..;| \
    final |parallel |initial |choice |random |else ->|else if |else {|enter {|exit {|tick {|let |\
    raise | += | -= |.start(|.stop()|.pause()|.resume()|(_| within | beyond |clamp(|far|%|\
    interface Npc|= Base(|inner_param|\
    suspend while |defer |\
    do {|wait at least |wait until |wait on |loop {|while |break;|\
    elapsed(|.Idle|const |fn |var ranged|type Target|: distance|: percent|: Mood|: Target";

const FEATURES: &str = "Constant Param Input Sensor Var Local Elapsed Dt In Done TimerReady \
    TimerRemaining Not Negate All Any Abs Chance share question periodic_sensor \
    Equal NotEqual Less LessOrEqual Greater GreaterOrEqual \
    Min Max Rem I32+Add I32+Subtract I32+Multiply I32+Divide U32+Add U32+Subtract U32+Multiply \
    U32+Divide F32+Add F32+Subtract F32+Multiply F32+Divide Time+Add Time+Subtract Time+Multiply \
    Time+Divide I32>U32 I32>F32 I32>Time U32>I32 U32>F32 U32>Time F32>I32 F32>U32 F32>Time \
    Time>I32 Time>U32 Time>F32 Percent>F32 pick_I32 pick_U32 pick_F32 pick_Time \
    when_if when_for_if after after_if every every_if on on_if done done_if random_span \
    holds overshoot jump_from_block to_choice to_Ignored to_Shallow to_Deep \
    choice choice_can_fail random random_can_fail chained_choice initial_choice \
    lasting_local Beats Sign Ticks If Let Bound plain_for tick_jump best best_can_fail \
    used_machine parallel_done machine_done inner_var derived_param derived_in_variant";

#[test]
fn the_default_seeds_use_every_feature() {
    let (mut text, mut found) = (String::new(), BTreeSet::new());
    for seed in 0..DEFAULT_MACHINES {
        text += &fsm_random::source(seed, Knobs::for_seed(seed));
        let program = program(seed, Knobs::for_seed(seed));
        let machine = subject(&program);
        machine.visit_exprs(&mut |expr| found.extend(of_expr(expr)));
        found.extend(machine.rules.values().flat_map(|rule| of_rule(machine, rule)));
        found.extend(of_structure(machine));
    }
    let unwritten = SPELLINGS.split('|').filter(|spelling| !text.contains(spelling));
    let unused = FEATURES.split_whitespace().filter(|&feature| !found.contains(feature));
    assert_eq!(unwritten.chain(unused).collect::<Vec<_>>(), [""; 0]);
}

fn of_expr(expr: &Expr) -> Vec<String> {
    let ty = expr.ty;
    let name = match &expr.kind {
        ExprKind::Hundredfold(_) => "share".to_owned(),
        ExprKind::Sensor(_, arguments) if !arguments.is_empty() => "question".to_owned(),
        ExprKind::Compare(comparison, ..) => format!("{comparison:?}"),
        ExprKind::Function(function, ..) => format!("{function:?}"),
        ExprKind::Cast(operand) => format!("{:?}>{ty:?}", operand.ty),
        ExprKind::Pick { .. } => format!("pick_{ty:?}"),
        ExprKind::Arithmetic(_, steps) => {
            return steps.iter().map(|(operator, _)| format!("{ty:?}+{operator:?}")).collect();
        }
        other => format!("{other:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
    };
    vec![name]
}

fn of_rule(machine: &Machine, rule: &Rule) -> Vec<String> {
    let trigger = match rule.timing {
        Timing::EachStep => "when",
        Timing::Sustained { .. } => "when_for",
        Timing::Once { .. } => "after",
        Timing::Periodic { .. } => "every",
        Timing::Event { .. } => "on",
        Timing::Completion => "done",
    };
    let jumps = rule.effect.jumps();
    let targets = jumps.iter().map(|jump| match jump.target {
        Target::State(aim) => format!("to_{:?}", aim.history),
        Target::Choice(_) => "to_choice".to_owned(),
    });
    let traits = present([
        ("random_span", rule.timing.time().is_some_and(Expr::is_draw)),
        ("holds", machine.could_hold(rule)),
        ("overshoot", machine.hands_on_overshoot(rule)),
        ("jump_from_block", rule.effect.target().is_none() && !jumps.is_empty()),
    ]);
    let guard = if rule.guard.as_ref().is_some() { "_if" } else { "" };
    targets.chain(traits).chain([format!("{trigger}{guard}")]).collect()
}

fn of_structure(machine: &Machine) -> impl Iterator<Item = String> {
    let has_choice = |kind, can_fail| {
        machine.choices.values().any(|it| (it.kind, it.can_fail) == (kind, can_fail))
    };
    let mut has_for = false;
    machine.visit_statements(&mut |it| has_for |= matches!(it.kind, StatementKind::For(_)));
    let is_choice = |target| matches!(target, Target::Choice(_));
    let reads_param = |expr: &Expr| expr.constant().is_none();
    let mut branches = machine.choices.values().flat_map(|choice| &choice.branches);
    let mut in_variants = machine.variants.values().flat_map(|variant| &variant.defaults);
    let mut parallels = machine.states.iter().filter(|(_, it)| it.kind == StateKind::Parallel);
    present([
        ("choice", has_choice(ChoiceKind::First, false)),
        ("choice_can_fail", has_choice(ChoiceKind::First, true)),
        ("random", has_choice(ChoiceKind::Random, false)),
        ("random_can_fail", has_choice(ChoiceKind::Random, true)),
        ("best", has_choice(ChoiceKind::Best, false)),
        ("best_can_fail", has_choice(ChoiceKind::Best, true)),
        ("tick_jump", machine.rules.values().any(Rule::is_tick)),
        ("plain_for", has_for),
        ("chained_choice", branches.any(|branch| is_choice(branch.jump.target))),
        ("initial_choice", machine.states.values().filter_map(|it| it.initial).any(is_choice)),
        ("used_machine", machine.states.values().any(|state| state.uses.is_some())),
        ("parallel_done", parallels.any(|(id, _)| machine.has_on_done(id))),
        ("machine_done", machine.can_be_done(StateId::ROOT)),
        ("lasting_local", machine.vars.values().any(|var| var.waits.is_some())),
        ("inner_var", machine.vars.values().any(|var| var.state != StateId::ROOT)),
        ("periodic_sensor", machine.sensors.values().any(|sensor| sensor.period.is_some())),
        (
            "derived_param",
            machine.params.values().any(|it| it.is_public && reads_param(&it.default)),
        ),
        ("derived_in_variant", in_variants.any(|(_, default)| reads_param(default))),
    ])
}

fn present<const N: usize>(features: [(&str, bool); N]) -> impl Iterator<Item = String> {
    features.into_iter().filter(|(_, is_present)| *is_present).map(|(name, _)| name.to_owned())
}
