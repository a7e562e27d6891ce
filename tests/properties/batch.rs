//! `step_all` does what a plain loop does.

use crate::harness::player::Move;
use crate::harness::trial::trials;

const SIDES: &str = "`step_all` (left) and a plain loop (right) differ";

#[test]
fn step_all_changes_nothing() {
    for (case, mut trial) in trials(2) {
        // The agents are the moments of one random run. They fill one chunk or more.
        let mut agent = (case.start)(&trial.setting());
        let mut looped = Vec::new();
        for _ in 0..trial.player.rng.pick(&[70, 200]) {
            agent.play(&trial.next_move());
            let has_acted = !agent.world().take_deeds().is_empty();
            trial.player.observe(has_acted, agent.next_wake(), agent.view().is_done);
            looped.push(agent.duplicate());
        }
        for _ in 0..6 {
            let aimed_at = trial.player.rng.choose(&looped).and_then(|agent| agent.next_wake());
            trial.player.observe(false, aimed_at, false);
            let dt = trial.player.dt();
            trial.note(format_args!("all agents: {:?}", Move::Step(dt)));
            let batched = (case.step_all)(&looped, dt);
            for (index, (mut batched, looped)) in batched.into_iter().zip(&mut looped).enumerate() {
                looped.play(&Move::Step(dt));
                let calls = looped.world().take_calls();
                assert_eq!(batched.world().take_calls(), calls, "agent {index}: {SIDES}");
                assert!(batched.has_equal_brain(&**looped), "agent {index}: {SIDES}");
            }
        }
    }
}
