//! A sleeper does the same things on the same frames as an agent that is stepped on every one.

use fsm_lang::Time;

use crate::harness::agent::{Agent, Interpreted};
use crate::harness::compiled::{AnyCrowd, Compiled};
use crate::harness::player::{Move, Player, Setting};
use crate::harness::trial::{Case, Trial, has_many_machines, trials, uncompiled_trials};

const SIDES: &str = "the sleeper (left) and an agent that never sleeps (right) differ";

#[test]
fn sleeping_changes_nothing_in_generated_code() {
    let mut tally = Tally::default();
    for (case, mut trial) in trials(8) {
        sleep_beside_a_twin(&mut trial, &mut tally, |setting| (case.start)(setting));
    }
    tally.report();
}

#[test]
fn sleeping_changes_nothing_in_the_interpreter() {
    let mut tally = Tally::default();
    for mut trial in uncompiled_trials(60) {
        sleep_beside_a_twin(&mut trial, &mut tally, |setting| {
            Box::new(Interpreted::start(setting))
        });
    }
    tally.report();
}

fn sleep_beside_a_twin(
    trial: &mut Trial,
    tally: &mut Tally,
    start: impl Fn(&Setting) -> Box<dyn Agent>,
) {
    let setting = trial.setting();
    let mut sleeper = Sleeper::new(start(&setting));
    let mut awake = Interpreted::start(&setting);
    for _ in 0..250 {
        let next = trial.next_move();
        assert_eq!(sleeper.play(&next, tally), awake.play(&next), "{SIDES}");
        let (deeds, view) = (awake.world().take_deeds(), awake.view());
        assert_eq!(sleeper.agent.world().take_deeds(), deeds, "{SIDES}");
        assert_eq!(sleeper.agent.view(), view, "{SIDES}");
        let time_left = sleeper.wake.map(|wake| wake - sleeper.owed);
        trial.player.observe(!deeds.is_empty(), time_left, view.is_done);
    }
}

#[test]
fn a_crowd_changes_nothing() {
    let mut tally = Tally::default();
    for (case, mut trial) in trials(3) {
        let mut twinned = TwinnedCrowd { case, crowd: (case.crowd)(), twins: Vec::new() };
        // The largest spans two words of a crowd's masks.
        let (population, frames) = trial.player.rng.pick(&[(3, 300), (12, 100), (70, 30)]);
        (0..population).for_each(|_| twinned.spawn(&mut trial));
        for _ in 0..frames {
            for _ in 0..trial.player.rng.below(2 + population / 4) {
                twinned.disturb(&mut trial, population);
            }
            twinned.step(&mut trial, &mut tally);
        }
    }
    tally.report();
}

#[derive(Default)]
struct Tally {
    steps: usize,
    taken: usize,
}

impl Tally {
    fn report(&self) {
        println!("slept through {} of {} steps", self.steps - self.taken, self.steps);
        assert!(!has_many_machines() || self.taken < self.steps / 20 * 19, "too little sleep");
    }
}

/// Sleeps as long as `next_wake` allows.
struct Sleeper {
    agent: Box<dyn Agent>,
    wake: Option<Time>,
    owed: Time,
    is_called: bool,
}

impl Sleeper {
    fn new(agent: Box<dyn Agent>) -> Self {
        Self { wake: agent.next_wake(), agent, owed: Time::ZERO, is_called: false }
    }

    fn play(&mut self, next: &Move, tally: &mut Tally) -> Option<bool> {
        self.is_called |= next.must_be_announced(self.agent.world().machine);
        match *next {
            Move::Change(_) | Move::Tune(_) => return self.agent.play(next),
            Move::Step(dt) => {
                tally.steps += 1;
                // A debt cannot grow past the longest time.
                if !self.is_called && self.owed + dt < self.wake.unwrap_or(Time::MAX) {
                    self.owed += dt;
                    return None;
                }
                tally.taken += 1;
                self.is_called = false;
            }
            _ => {}
        }
        self.agent.skip(std::mem::take(&mut self.owed));
        let fired = self.agent.play(next);
        self.wake = self.agent.next_wake();
        fired
    }
}

/// A crowd, and for each of its agents a twin that never sleeps.
struct TwinnedCrowd {
    case: &'static Case,
    crowd: Box<dyn AnyCrowd>,
    twins: Vec<Twin>,
}

struct Twin {
    index: usize,
    agent: Box<dyn Compiled>,
    player: Player,
}

impl TwinnedCrowd {
    fn spawn(&mut self, trial: &mut Trial) {
        let player = Player::new(trial.machine, trial.player.rng.bits());
        let setting = player.setting();
        trial.note(format_args!("Spawn({setting:?})"));
        let index = self.crowd.spawn(&setting);
        trial.note(format_args!("as agent {index}"));
        self.twins.push(Twin { index, agent: (self.case.start)(&setting), player });
    }

    fn disturb(&mut self, trial: &mut Trial, population: usize) {
        let rng = &trial.player.rng;
        let chosen = rng.below(self.twins.len());
        if rng.chance(85) && !self.twins.is_empty() {
            let twin = &mut self.twins[chosen];
            let Some(next) = twin.player.other_move() else { return };
            trial.note((twin.index, &next));
            assert_eq!(self.crowd.play(twin.index, &next), twin.agent.play(&next), "{SIDES}");
        } else if self.twins.len() < population + rng.below(2) {
            self.spawn(trial);
        } else {
            let Twin { index, mut agent, .. } = self.twins.swap_remove(chosen);
            trial.note(format_args!("Despawn({index})"));
            self.crowd.despawn(index);
            agent.stop();
            assert_eq!(self.crowd.world(index).take_deeds(), agent.world().take_deeds(), "{SIDES}");
        }
    }

    fn step(&mut self, trial: &mut Trial, tally: &mut Tally) {
        let aimed_at = trial.player.rng.choose(&self.twins);
        trial.player.observe(false, aimed_at.and_then(|twin| twin.agent.next_wake()), false);
        let dt = trial.player.dt();
        trial.note(Move::Step(dt));
        tally.steps += self.twins.len();
        tally.taken += self.crowd.step(dt);
        for Twin { index, agent, .. } in &mut self.twins {
            agent.play(&Move::Step(dt));
            let deeds = self.crowd.world(*index).take_deeds();
            assert_eq!(deeds, agent.world().take_deeds(), "agent {index}: {SIDES}");
            assert_eq!(self.crowd.view(*index), agent.view(), "agent {index}: {SIDES}");
        }
    }
}
