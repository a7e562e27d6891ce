//! Saving changes nothing, and `restore` makes a sound machine of any earlier version's save.

use std::collections::HashSet;

use fsm_dsl::ir::*;
use fsm_dsl::schema::OwnedSchema;
use fsm_interpreter::Interpreter;
use fsm_lang::save::Save;
use fsm_lang::save::support::encode;
use fsm_random::Rng;
use fsm_test_support::compile_text;
use fsm_test_support::patch::{edited, subject};

use crate::harness::agent::{Agent, Interpreted, View};

use crate::harness::player::{Player, Setting};
use crate::harness::trial::{has_many_machines, trials};
use crate::harness::value::{Dynamic, Handle};

#[test]
fn saving_and_loading_on_every_frame_changes_nothing() {
    let mut runs = 0;
    for (case, mut trial) in trials(2) {
        let Some(start) = case.start_saved else { continue };
        let setting = trial.setting();
        let (mut saved, mut steady) = (start(&setting), (case.start)(&setting));
        for frame in 0..120 {
            saved.reload(frame % 2 == 0);
            let next = trial.next_move();
            let fired = if frame % 3 == 0 { saved.play_live(&next) } else { saved.play(&next) };
            assert_eq!(fired, steady.play(&next));
            assert_eq!(saved.world().take_calls(), steady.world().take_calls());
            assert_eq!(saved.view(), steady.view());
            trial.player.observe(false, steady.next_wake(), steady.view().is_done);
        }
        runs += 1;
    }
    assert!(runs > 0);
}

#[test]
fn a_save_of_another_version_is_restored_alike_on_both_back_ends() {
    let mut kinds = HashSet::new();
    for (case, mut trial) in trials(3) {
        let Some(start) = case.start_saved else { continue };
        let other = edited(case.source, &Rng::new(trial.player.rng.bits()));
        trial.note(format_args!("The saves are of:\n{other}"));
        for save in saves_of(&other, trial.player.rng.bits()) {
            let setting = trial.setting();
            let [mut compiled, mut live] = [(); 2].map(|()| start(&setting));
            trial.note(&save);
            let report = compiled.restore(&save, false);
            assert_eq!(report, live.restore(&save, true));
            kinds.extend(report.changes().iter().map(|change| change.kind));
            for _ in 0..15 {
                assert_eq!(compiled.world().take_calls(), live.world().take_calls());
                assert_eq!(compiled.save(), live.save());
                assert_is_possible(trial.machine, &compiled.view());
                let next = trial.next_move();
                assert_eq!(compiled.play(&next), live.play_live(&next));
            }
            compiled.reload(true);
        }
    }
    println!("the edits led to {kinds:?}");
    assert!(kinds.len() >= 6 || !has_many_machines(), "the edits changed too little");
}

/// Saves from along a run of the interpreter.
fn saves_of(source: &str, seed: u64) -> Vec<Save> {
    let (program, sources) = compile_text(source);
    let program = Box::leak(Box::new(program));
    let machine = subject(program);
    let outline = OwnedSchema::of(program, machine, &Layout::saved(machine), &sources);
    let mut player = Player::new(machine, seed);
    let interpreter = Interpreter::restorable(program, machine, &sources);
    let setting = Setting { world: player.world(), tuning: player.tuning.clone(), seed };
    let mut agent = Interpreted::start_on(interpreter, &setting);
    let save = |_| {
        (0..12).for_each(|_| _ = agent.play(&player.next_move()));
        let encode = |_: &str, handle| encode(&Handle::from_value(Value::Host(handle)));
        agent.interpreter.image(&agent.brain, &outline).to_save(&outline.borrow(), &encode).unwrap()
    };
    (0..4).map(save).collect()
}

fn assert_is_possible(machine: &Machine, view: &View) {
    for &id in &view.states {
        let state = &machine.states[id];
        let active = state.children.iter().filter(|child| view.states.contains(child)).count();
        let expected = if state.kind == StateKind::Compound { 1 } else { state.children.len() };
        assert_eq!(active, expected, "active children of {}", machine.path_name(id));
        assert!(state.parent.is_none_or(|parent| view.states.contains(&parent)));
    }
}
