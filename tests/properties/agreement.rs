//! Both back ends do the same. The interpreter runs without quiet bounds, so this also shows that those
//! never change behaviour.

use std::collections::{BTreeMap, BTreeSet};

use fsm_dsl::ir::Id;
use fsm_interpreter::Interpreter;

use crate::CASES;
use crate::harness::agent::{Agent, Interpreted, View};
use crate::harness::player::Move;
use crate::harness::trial::{has_many_machines, trials, uncompiled_trials};
use crate::harness::world::Call;

#[test]
fn both_back_ends_do_the_same() {
    let mut tally = Tally::default();
    for (case, mut trial) in trials(16) {
        let setting = trial.setting();
        let mut compiled = (case.start)(&setting);
        let mut interpreted = Interpreted::start(&setting);
        let (mut before, _) = compare(&mut *compiled, &mut interpreted);
        for _ in 0..250 {
            let next = trial.next_move();
            if let Move::Step(dt) = next
                && let Some(is_quiet) = compiled.is_quiet_after(dt)
            {
                tally.paths.entry(case.name).or_default()[usize::from(is_quiet)] += 1;
            }
            assert_eq!(compiled.play(&next), interpreted.play(&next), "{SIDES}: `send`");
            let (view, calls) = compare(&mut *compiled, &mut interpreted);
            let has_moved = view.leaves != before.leaves;
            let is_new = has_moved || matches!(next, Move::Restart(_));
            trial.player.observe(is_new, compiled.next_wake(), view.is_done);
            tally.count(has_moved, &calls);
            if view.leaves.last().is_some_and(|it| it.index() + 1 == trial.machine.states.len()) {
                tally.reached_last_state.insert(case.name);
            }
            before = view;
        }
    }
    tally.report();
}

/// The same analysis as generated code has, on more machines than can be compiled.
#[test]
fn quiet_bounds_change_nothing_in_the_interpreter() {
    for mut trial in uncompiled_trials(60) {
        let setting = trial.setting();
        let interpreter = Interpreter::new(trial.machine).with_quiet_bounds(trial.machine);
        let mut bounded = Interpreted::start_on(interpreter, &setting);
        let mut plain = Interpreted::start(&setting);
        for _ in 0..250 {
            let next = trial.next_move();
            assert_eq!(bounded.play(&next), plain.play(&next), "{SIDES}: `send`");
            let (view, calls) = compare(&mut bounded, &mut plain);
            trial.player.observe(!calls.is_empty(), plain.next_wake(), view.is_done);
        }
    }
}

/// What shows that the machines were put to the test.
#[derive(Default)]
struct Tally {
    moves: usize,
    transitions: usize,
    actions: usize,
    askings: usize,
    /// For each machine with quiet bounds, the steps outside them and within them.
    paths: BTreeMap<&'static str, [usize; 2]>,
    reached_last_state: BTreeSet<&'static str>,
}

impl Tally {
    fn count(&mut self, has_moved: bool, calls: &[Call]) {
        self.moves += 1;
        self.transitions += usize::from(has_moved);
        self.actions += calls.iter().filter(|call| matches!(call, Call::Action(_))).count();
        self.askings += calls.iter().filter(|call| matches!(call, Call::Sensor(_))).count();
    }

    fn report(&self) {
        let Self { moves, transitions, actions, askings, .. } = *self;
        let (machines, bounded) = (CASES.len(), self.paths.len());
        let [busy, quiet] =
            [0, 1].map(|path| self.paths.values().map(|it| it[path]).sum::<usize>());
        let took_both = self.paths.values().filter(|steps| !steps.contains(&0)).count();
        println!(
            "{machines} machines, {moves} moves, {transitions} changes of state, {actions} actions, \
             {askings} askings; {bounded} machines have quiet bounds, {took_both} took both paths, \
             and {quiet} of their {} steps were quiet",
            busy + quiet
        );
        if !has_many_machines() {
            return;
        }
        assert!(transitions > moves / 50 && actions > moves / 50, "the machines did too little");
        assert!(
            took_both > machines / 4 && quiet > busy / 5,
            "the quiet path was too seldom taken"
        );
        for ring in CASES.iter().map(|case| case.name).filter(|name| name.starts_with("ring")) {
            assert!(self.reached_last_state.contains(ring), "{ring} never reached its last state");
            assert!(
                self.paths.get(ring).is_some_and(|steps| steps[1] > 0),
                "{ring} was never quiet"
            );
        }
    }
}

const SIDES: &str = "the subject (left) and the plain interpreter (right) differ";

fn compare(subject: &mut dyn Agent, reference: &mut dyn Agent) -> (View, Vec<Call>) {
    assert_eq!(subject.param_values(), reference.param_values(), "{SIDES}: params");
    let (view, calls) = (subject.view(), subject.world().take_calls());
    assert_eq!(calls, reference.world().take_calls(), "{SIDES}: calls");
    assert_eq!(view, reference.view(), "{SIDES}");
    assert_eq!(subject.next_wake(), reference.next_wake(), "{SIDES}: `next_wake`");
    (view, calls)
}
