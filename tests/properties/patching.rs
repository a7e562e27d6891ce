//! A patch that keeps a machine's meaning changes nothing, and any reload runs each `exit` it owes.

use std::collections::BTreeSet;

use fsm_lang::{Live, Time};
use fsm_random::Rng;
use fsm_test_support::patch::patched;
use fsm_test_support::setting;

use crate::harness::player::Move;
use crate::harness::trial::trials;

/// The compiled machine is a patch of `case.unpatched`, which runs here on the interpreter.
#[test]
fn a_patch_that_keeps_the_meaning_changes_no_action() {
    let mut calls = 0;
    for (case, mut trial) in trials(2) {
        let Some(start) = case.start_saved.filter(|_| case.unpatched != case.source) else {
            continue;
        };
        let setting = trial.setting();
        let [mut steady, mut reloaded, mut restored] =
            [(); 3].map(|()| start(&setting).unpatched(case.unpatched, &setting));
        let mut text = case.unpatched.to_owned();
        let restore_at = trial.player.rng.below(60);
        for frame in 0..90 {
            if frame % 45 == restore_at % 45 {
                text = patched(&text, 4, &trial.player.rng);
                trial.note(format_args!("Reloaded as:\n{text}"));
                reloaded.edit(&text);
            }
            if frame == restore_at {
                trial.note(format_args!("Restored a save of:\n{}", case.unpatched));
                restored.restore_as_compiled();
            }
            // The versions have other vars, and a restart would leave the patch behind.
            let next = trial.next_move();
            if matches!(next, Move::SetVar(..) | Move::Restart(_)) {
                continue;
            }
            let expected = (steady.play(&next), steady.world().take_calls());
            for patched in [&mut reloaded, &mut restored] {
                assert_eq!((patched.play(&next), patched.world().take_calls()), expected);
            }
            calls += expected.1.len();
        }
    }
    assert!(calls > 0);
}

fsm_lang::fsm! {
    #[live]
    "properties/ledger.fsm"
}

/// The states that have taken their tokens.
#[derive(Default)]
struct Tokens(BTreeSet<u32>);

impl ledger::Host for Tokens {
    fn take(&mut self, token: u32) {
        assert!(self.0.insert(token), "S{token} was entered twice");
    }

    fn give(&mut self, token: u32) {
        assert!(self.0.remove(&token), "S{token} was left twice");
    }
}

#[test]
fn under_any_edit_each_enter_is_matched_by_one_exit() {
    for seed in 0..40 * setting("FSM_EFFORT", 1) {
        let (rng, tokens) = (Rng::new(seed), &mut Tokens::default());
        let mut brain = Live::<ledger::Ledger>::start(tokens, seed);
        for _ in 0..12 {
            let mut names: Vec<u32> = (0..12).filter(|_| rng.chance(75)).chain([12]).collect();
            names.sort_by_cached_key(|_| rng.bits());
            let (states, text) = (states(&names, &names, &rng), include_str!("ledger.fsm"));
            let text = text.replace("state Empty;", &states);
            println!("seed {seed}: {text}");
            brain.fsm_edit(&text);
            (0..=rng.below(3)).for_each(|_| brain.step(tokens, Time::from_secs(1)));
            assert!(!tokens.0.is_empty());
        }
        brain.stop(tokens);
        assert_eq!(tokens.0, BTreeSet::new());
    }
}

/// Sibling states with these names and with random states inside, which jump about.
fn states(mut names: &[u32], all: &[u32], rng: &Rng) -> String {
    let mut text = String::new();
    while let [name, rest @ ..] = names {
        let inside;
        (inside, names) = rest.split_at(rng.below(rest.len().min(5) + 1));
        let is_parallel = !inside.is_empty() && rng.chance(30);
        // Only outside a `parallel` is every jump allowed.
        let targets = if is_parallel { &[] } else { all };
        let rule = rng.choose(all.iter()).map(|target| format!("after 1s -> S{target};"));
        text += &format!(
            "{} S{name} {{ enter {{ take({name}); }} exit {{ give({name}); }} {} {} }}\n",
            if is_parallel { "parallel" } else { "state" },
            rule.unwrap_or_default(),
            states(inside, targets, rng),
        );
    }
    text
}
