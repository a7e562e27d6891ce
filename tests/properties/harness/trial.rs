//! Runs a property on each random machine, and says where it failed.

use std::fmt::Debug;
use std::sync::LazyLock;

use fsm_dsl::ir::{Machine, Program};
use fsm_lang::Time;
use fsm_random::{Knobs, Rng};
pub use fsm_test_support::patch::subject;
use fsm_test_support::{compile_text, setting};

use super::compiled::{self, AnyCrowd, Compiled, Subject};
use super::player::{Move, Player, Setting};
use super::saved::{self, Restorable, Saves};
use crate::CASES;

/// One random machine, as the build script compiled it.
pub struct Case {
    pub name: &'static str,
    pub source: &'static str,
    /// The text of which `source` is a patch with the same meaning, if it was saved.
    pub unpatched: &'static str,
    seed: u64,
    pub start: Start<dyn Compiled>,
    /// The same machine compiled with `#[serde]` and `#[live]`, if it was.
    pub start_saved: Option<Start<dyn Saves>>,
    pub crowd: fn() -> Box<dyn AnyCrowd>,
    pub step_all: fn(&Agents, Time) -> Vec<Box<dyn Compiled>>,
}

type Agents = [Box<dyn Compiled>];
type Start<A> = fn(&Setting) -> Box<A>;

/// One run of one machine. If a panic drops it, it prints what led there.
pub struct Trial {
    name: &'static str,
    source: &'static str,
    pub machine: &'static Machine,
    pub player: Player,
    run: u64,
    history: Vec<String>,
}

static PROGRAMS: LazyLock<Vec<Program>> =
    LazyLock::new(|| CASES.iter().map(|case| compile_text(case.source).0).collect());

pub fn program(seed: u64, knobs: &Knobs) -> Program {
    compile_text(&fsm_random::source(seed, knobs)).0
}

/// Whether the machines can be expected to show everything. Fewer are built only to look into a
/// failure.
pub fn has_many_machines() -> bool {
    CASES.len() >= 30
}

/// So many runs of each compiled machine, times `FSM_EFFORT`.
pub fn trials(runs: u64) -> impl Iterator<Item = (&'static Case, Trial)> {
    let runs = runs * setting("FSM_EFFORT", 1);
    CASES.iter().zip(&*PROGRAMS).flat_map(move |(case, program)| {
        let trial = move |run| Trial::new(case.name, case.source, program, case.seed, run);
        (0..runs).map(move |run| (case, trial(run)))
    })
}

/// Two runs each of so many further machines, times `FSM_EFFORT`. These cost no build time.
pub fn uncompiled_trials(machines: u64) -> impl Iterator<Item = Trial> {
    let first = (1 + setting("FSM_FIRST_SEED", 0)) << 20;
    (first..first + machines * setting("FSM_EFFORT", 1)).flat_map(|seed| {
        let name = &*format!("seed_{seed}").leak();
        let source = &*fsm_random::source(seed, Knobs::for_seed(seed)).leak();
        let program = &*Box::leak(Box::new(compile_text(source).0));
        (0..2).map(move |run| Trial::new(name, source, program, seed, run))
    })
}

impl Case {
    pub const fn of<M: Subject>(name: &'static str, seed: u64, source: &'static str) -> Self {
        Self {
            name,
            source,
            unpatched: source,
            seed,
            start: compiled::start::<M>,
            start_saved: None,
            crowd: compiled::crowd::<M>,
            step_all: compiled::step_all::<M>,
        }
    }

    pub const fn saved_as<M: Restorable>(self, unpatched: &'static str) -> Self {
        Self { unpatched, start_saved: Some(saved::start::<M>), ..self }
    }
}

impl Trial {
    fn new(
        name: &'static str,
        source: &'static str,
        program: &'static Program,
        seed: u64,
        run: u64,
    ) -> Self {
        let machine = subject(program);
        let player = Player::new(machine, Rng::new(seed).bits() ^ run);
        Self { name, source, machine, player, run, history: Vec::new() }
    }

    pub fn setting(&mut self) -> Setting {
        let setting = self.player.setting();
        self.note(&setting);
        setting
    }

    pub fn next_move(&mut self) -> Move {
        let next = self.player.next_move();
        self.note(&next);
        next
    }

    pub fn note(&mut self, happening: impl Debug) {
        self.history.push(format!("{happening:?}"));
    }
}

impl Drop for Trial {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            return;
        }
        eprintln!("{}", self.source);
        for (id, _) in self.machine.states.iter() {
            eprintln!("{id:?} is {}", self.machine.path_name(id));
        }
        for (number, happening) in self.history.iter().enumerate() {
            eprintln!("{number:4} {happening}");
        }
        eprintln!("{} failed in run {}, at the last move above", self.name, self.run);
    }
}
