//! Equal brains hash alike and have the same future.

use crate::harness::compiled::Compiled;
use crate::harness::trial::{Trial, trials};

#[test]
fn a_clone_replays_the_same() {
    for (case, mut trial) in trials(3) {
        let setting = trial.setting();
        let mut agent = (case.start)(&setting);
        for _ in 0..5 {
            let mut clone = agent.duplicate();
            run_side_by_side(&mut trial, &mut *agent, &mut *clone, 40);
        }
    }
}

/// A brain that equals an earlier one may differ from it in what inactive states left behind.
#[test]
fn a_brain_can_stand_in_for_any_that_it_equals() {
    let mut recurrences = 0;
    for (case, mut trial) in trials(4) {
        let setting = trial.setting();
        let mut agent = (case.start)(&setting);
        let mut past: Vec<(u64, Box<dyn Compiled>)> = Vec::new();
        for _ in 0..60 {
            agent.play(&trial.next_move());
            agent.world().take_calls();
            let checksum = agent.checksum();
            for (old_checksum, old) in &past {
                assert_eq!(agent.has_equal_brain(&**old), checksum == *old_checksum);
            }
            let Some(index) = past.iter().position(|(old, _)| *old == checksum) else {
                past.push((checksum, agent.duplicate()));
                continue;
            };
            recurrences += usize::from(index + 1 < past.len());
            let mut stand_in = agent.duplicate();
            stand_in.copy_brain_from(&*past[index].1);
            run_side_by_side(&mut trial, &mut *agent, &mut *stand_in, 6);
        }
    }
    println!("{recurrences} brains came back to an earlier value");
    assert!(recurrences > 0, "no brain came back to an earlier value");
}

fn run_side_by_side(
    trial: &mut Trial,
    left: &mut dyn Compiled,
    right: &mut dyn Compiled,
    moves: u32,
) {
    for _ in 0..moves {
        let next = trial.next_move();
        assert_eq!(left.play(&next), right.play(&next));
        assert_eq!(left.world().take_calls(), right.world().take_calls());
        assert_eq!(left.view(), right.view());
        assert!(left.has_equal_brain(right), "the brains have come apart");
        assert_eq!(left.checksum(), right.checksum());
        trial.player.observe(false, left.next_wake(), left.view().is_done);
    }
}
