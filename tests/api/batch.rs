//! `step_all` with hosts that share state. `properties/batch.rs` tries it on random machines.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;

use fsm_lang::trace::{Trace, Tracer};
use fsm_lang::{Drive, Live, Time, fsm, step_all};
use fsm_random::Rng;

use crate::ms;

fsm!(
    #[live]
    "files/diggers.fsm"
);
use miner::{Miner, Params};

const PACES: [Params; 2] = [Params::DEFAULT, Params::DEFAULT.with_pace(ms(80))];

/// Each agent's actions change the input and the params of those after it.
#[derive(Default)]
struct Seam {
    ore: Cell<u32>,
    /// The actions and traces of all agents, in the order in which they happened.
    log: RefCell<Vec<(usize, String)>>,
}

struct Pick<'a> {
    index: usize,
    seam: &'a Seam,
}

impl Pick<'_> {
    fn note(&self, text: impl ToString) {
        self.seam.log.borrow_mut().push((self.index, text.to_string()));
    }
}

impl digger::Host for Pick<'_> {
    fn ore(&self) -> u32 {
        self.seam.ore.get()
    }

    fn dig(&mut self) {
        self.seam.ore.update(|ore| ore - 1);
        self.note("dig");
    }

    fn refill(&mut self) {
        self.seam.ore.update(|ore| ore + 5);
        self.note("refill");
    }

    fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> {
        if self.index % 100 == 7 { Some(self) } else { None }
    }
}

impl Tracer for Pick<'_> {
    fn trace(&mut self, trace: &Trace<'_>) {
        self.note(trace);
    }
}

impl miner::Host for Pick<'_> {
    fn params(&self) -> &Params {
        &PACES[self.seam.ore.get() as usize % 2]
    }
}

impl mole::Host for Pick<'_> {}

fn agrees_with_a_loop<M>(start: impl Fn(&mut Pick<'_>, u64) -> M)
where
    M: for<'a> Drive<Pick<'a>> + PartialEq + Debug,
{
    // The sizes lie around that of a chunk.
    for agents in [0, 1, 63, 64, 65, 300] {
        let run = |step: fn(&mut [M], &mut [Pick<'_>], Time)| {
            let (seam, rng) = (Seam::default(), Rng::new(agents as u64));
            let mut picks: Vec<_> = (0..agents).map(|index| Pick { index, seam: &seam }).collect();
            let mut brains: Vec<_> = picks.iter_mut().map(|pick| start(pick, rng.bits())).collect();
            for _ in 0..40 {
                step(&mut brains, &mut picks, ms(rng.pick(&[0, 7, 16, 16, 33, 400])));
            }
            (seam.log.take(), brains)
        };
        let looped = run(|brains, picks, dt| {
            brains.iter_mut().zip(picks).for_each(|(brain, pick)| brain.step(pick, dt));
        });
        assert!(looped.0.iter().filter(|line| line.1 == "dig").count() >= agents);
        assert_eq!(run(|brains, picks, dt| step_all(brains, picks, dt).unwrap()), looped);
    }
}

#[test]
fn hosts_that_share_state_see_the_order_of_a_loop() {
    agrees_with_a_loop(|pick, seed| Miner::start(pick, seed));
}

#[test]
fn it_steps_a_roster() {
    let kind = |pick: &Pick<'_>| [digger::Kind::Miner, digger::Kind::Mole][pick.index % 2];
    agrees_with_a_loop(|pick, seed| digger::Brain::start(kind(pick), pick, seed));
}

#[test]
fn it_steps_live_brains() {
    agrees_with_a_loop(|pick, seed| Live::<Miner>::start(pick, seed));
}

#[test]
fn it_allocates_nothing() {
    let seam = Seam::default();
    let mut picks: Vec<_> = (0..300).map(|_| Pick { index: 0, seam: &seam }).collect();
    let mut brains = vec![Miner::start(&mut picks[0], 0); 300];
    let heap = allocation_counter::measure(|| step_all(&mut brains, &mut picks, ms(50)).unwrap());
    assert_eq!((heap.count_total, brains[299].state()), (0, miner::State::Wait));
}

#[test]
fn slices_of_unequal_length_are_refused_before_anything_is_stepped() {
    let seam = Seam::default();
    let mut picks = [0, 1].map(|index| Pick { index, seam: &seam });
    let fresh = Miner::start(&mut picks[0], 0);
    for count in [0, 1, 3] {
        let mut brains = vec![fresh.clone(); count];
        let error = step_all(&mut brains, &mut picks, ms(50)).unwrap_err();
        assert!(error.to_string().ends_with(&format!("(brains: {count}, hosts: 2)")));
        assert_eq!(brains, vec![fresh.clone(); count]);
    }
}
