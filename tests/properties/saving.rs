//! Saving changes nothing, and `restore` makes a sound machine of any earlier version's save.

use std::collections::HashSet;

use fsm_dsl::interpreter::Interpreter;
use fsm_dsl::model::*;
use fsm_dsl::outline::Outline;
use fsm_lang::Live;
use fsm_lang::save::support::serde::{Serialize, de::DeserializeOwned};
use fsm_lang::save::support::{Saved, encode};
use fsm_lang::save::{Report, Save};
use fsm_lang::support::ReloadableWith;
use fsm_random::Rng;
use fsm_test_support::compile_text;

use crate::agent::{Agent, Body, Interpreted, View};
use crate::compiled::{Single, Subject};
use crate::edit::edited;
use crate::player::{Move, Player, Tuning};
use crate::trial::{subject, trials};
use crate::value::{Dynamic, Handle};
use crate::world::World;

type BodyOf<M> = Body<<M as Subject>::Params>;

/// What the build script implements for a machine that it compiles with `#[serde]` and `#[live]`.
pub trait Restorable:
    Subject + Saved + ReloadableWith<BodyOf<Self>> + Serialize + DeserializeOwned
{
    fn restored(body: &mut BodyOf<Self>, save: &Save) -> (Self, Report);
}

pub trait Saves: Agent {
    fn save(&self) -> Save;
    /// Goes on from a copy that has been through JSON or postcard, and is equal.
    fn reload(&mut self, is_compact: bool);
    /// Hands the brain to the interpreter for one move.
    fn play_live(&mut self, next: &Move) -> Option<bool>;
    fn restore(&mut self, save: &Save, is_live: bool) -> Report;
}

pub fn start<M: Restorable>(world: World, tuning: &Tuning, seed: u64) -> Box<dyn Saves> {
    // These machines have no file, which hot reload would report.
    fsm_lang::live::on_notice(|_| {});
    Box::new(Single::<M>::start(world, tuning, seed))
}

impl<M: Restorable> Saves for Single<M> {
    fn save(&self) -> Save {
        fsm_lang::save::support::save(&self.brain).unwrap()
    }

    fn reload(&mut self, is_compact: bool) {
        let loaded: M = match is_compact {
            true => postcard::from_bytes(&postcard::to_stdvec(&self.brain).unwrap()).unwrap(),
            false => serde_json::from_str(&serde_json::to_string(&self.brain).unwrap()).unwrap(),
        };
        assert!(loaded == self.brain, "loading gave another machine: {:?}", self.save());
        self.brain = loaded;
    }

    fn play_live(&mut self, next: &Move) -> Option<bool> {
        let save = self.save();
        let (mut live, _) = Live::<M>::restore(&mut self.body, &save).unwrap();
        let fired = match next {
            Move::Send(event, fields) => Some(live.send(&mut self.body, M::event(*event, fields))),
            Move::Step(dt) => {
                live.step(&mut self.body, *dt);
                None
            }
            _ => return self.play(next),
        };
        assert!(self.restore(&live.save().unwrap(), false).is_empty());
        fired
    }

    fn restore(&mut self, save: &Save, is_live: bool) -> Report {
        if is_live {
            let (live, report) = Live::<M>::restore(&mut self.body, save).unwrap();
            assert!(self.restore(&live.save().unwrap(), false).is_empty());
            return report;
        }
        let report;
        (self.brain, report) = M::restored(&mut self.body, save);
        report
    }
}

#[test]
fn saving_and_loading_on_every_frame_changes_nothing() {
    let mut runs = 0;
    for (case, mut trial) in trials(2) {
        let Some(start) = case.start_saved else { continue };
        let (world, tuning, seed) = trial.setting();
        let (mut saved, mut steady) =
            (start(world.clone(), &tuning, seed), (case.start)(world, &tuning, seed));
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
            let (world, tuning, seed) = trial.setting();
            let [mut compiled, mut live] = [(); 2].map(|()| start(world.clone(), &tuning, seed));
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
    assert!(kinds.len() >= 6 || crate::CASES.len() < 30, "the edits changed too little");
}

/// Saves from along a run of the interpreter.
fn saves_of(source: &str, seed: u64) -> Vec<Save> {
    let (program, sources) = compile_text(source);
    let program = Box::leak(Box::new(program));
    let machine = subject(program);
    let outline = Outline::of(program, machine, &Layout::saved(machine), &sources);
    let mut player = Player::new(machine, seed);
    let interpreter = Interpreter::restorable(program, machine, &sources);
    let mut agent =
        Interpreted::start_on(interpreter, player.world(), &player.tuning.clone(), seed);
    let save = |_| {
        (0..12).for_each(|_| _ = agent.play(&player.next_move()));
        let encode = |_: &str, handle| encode(&Handle::from_value(Value::Host(handle)));
        agent.interpreter.image(&agent.brain, &outline).to_save(&outline.schema(), &encode).unwrap()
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
