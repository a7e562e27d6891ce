//! Nothing allocates, under the same extreme values as the other properties get.

use crate::harness::agent::{Agent, Interpreted};
use crate::harness::player::Move;
use crate::harness::trial::{Trial, trials};

#[test]
fn generated_code_never_allocates() {
    for (case, mut trial) in trials(4) {
        let setting = trial.setting();
        let mut agent = (case.start)(&setting);
        assert_eq!(allocations(&mut *agent, &Move::Restart(setting.seed)), 0);
        play(&mut trial, &mut *agent, |_| false);
    }
}

#[test]
fn the_interpreter_allocates_only_for_a_new_brain_or_new_params() {
    for (_, mut trial) in trials(4) {
        let setting = trial.setting();
        let mut agent = Interpreted::start(&setting);
        assert_ne!(
            allocations(&mut agent, &Move::Tune(setting.tuning)),
            0,
            "allocations are not counted"
        );
        play(&mut trial, &mut agent, |next| matches!(next, Move::Restart(_) | Move::Tune(_)));
    }
}

fn play(trial: &mut Trial, agent: &mut dyn Agent, may_allocate: fn(&Move) -> bool) {
    for _ in 0..250 {
        let next = trial.next_move();
        assert!(allocations(agent, &next) == 0 || may_allocate(&next), "it allocated");
        trial.player.observe(false, None, agent.view().is_done);
    }
}

fn allocations(agent: &mut dyn Agent, next: &Move) -> u64 {
    let calls = &mut agent.world().calls;
    calls.clear();
    calls.reserve(1 << 14);
    let run = || {
        agent.play(next);
        let wake = agent.next_wake().unwrap_or_default();
        agent.skip(wake / 2);
    };
    allocation_counter::measure(run).count_total
}
