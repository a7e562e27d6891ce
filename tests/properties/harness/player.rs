//! Decides at random what the host does next.

use std::sync::Arc;

use fsm_dsl::ir::*;
use fsm_lang::Time;
use fsm_random::Rng;

use super::world::{Change, World, any_id};
use fsm_test_support::landmarks::Landmarks;

#[derive(Clone, Debug)]
pub enum Move {
    Step(Time),
    Send(EventId, Vec<Value>),
    Change(Change),
    SetVar(VarId, Value),
    Tune(Tuning),
    /// `stop`, then `start` with this seed.
    Restart(u64),
}

impl Move {
    /// Whether the host has to step a sleeper on the next frame.
    pub fn must_be_announced(&self, machine: &Machine) -> bool {
        match self {
            Self::Change(Change::Input(id, _)) => machine.inputs[*id].is_pushed,
            other => matches!(other, Self::Tune(_)),
        }
    }
}

/// A variant, and the params that are then set, in this order.
#[derive(Clone, Debug, Default)]
pub struct Tuning {
    pub variant: Option<VariantId>,
    pub given: Vec<(ParamId, Value)>,
}

impl Tuning {
    pub fn values(&self, machine: &Machine) -> Table<ParamId, Value> {
        let last_given = |id| self.given.iter().rev().find(|(param, _)| *param == id);
        machine.param_values(self.variant, |id| last_given(id).map(|(_, value)| *value))
    }
}

/// What is needed to start any number of like agents.
#[derive(Clone, Debug)]
pub struct Setting {
    pub world: World,
    pub tuning: Tuning,
    pub seed: u64,
}

pub struct Player {
    machine: &'static Machine,
    pub rng: Rng,
    pub tuning: Tuning,
    landmarks: Arc<Landmarks>,
    /// The chances in percent that a move is no step, and that a step takes years.
    busyness: u32,
    wildness: u32,
    since_transition: Time,
    wake: Option<Time>,
    is_done: bool,
}

impl Player {
    pub fn new(machine: &'static Machine, seed: u64) -> Self {
        let (rng, tuning) = (Rng::new(seed), Tuning::default());
        let mut this = Self {
            machine,
            landmarks: Arc::new(Landmarks::new(machine, &tuning.values(machine))),
            busyness: rng.pick(&[15, 45, 70]),
            wildness: rng.pick(&[0, 0, 1, 10]),
            since_transition: Time::ZERO,
            wake: None,
            is_done: false,
            rng,
            tuning,
        };
        if this.rng.chance(60) {
            this.retune();
        }
        this
    }

    pub fn world(&self) -> World {
        World::new(self.machine, self.landmarks.clone(), self.rng.bits())
    }

    pub fn setting(&self) -> Setting {
        Setting { world: self.world(), tuning: self.tuning.clone(), seed: self.rng.bits() }
    }

    /// Tells the player what came of its last move, so that it can aim a step at a deadline.
    pub fn observe(&mut self, has_moved: bool, wake: Option<Time>, is_done: bool) {
        if has_moved {
            self.since_transition = Time::ZERO;
        }
        (self.wake, self.is_done) = (wake, is_done);
    }

    pub fn next_move(&mut self) -> Move {
        if self.rng.chance(if self.is_done { 30 } else { 1 }) {
            return Move::Restart(self.rng.bits());
        }
        let other = if self.rng.chance(self.busyness) { self.other_move() } else { None };
        other.unwrap_or_else(|| {
            let dt = self.dt();
            self.since_transition += dt;
            Move::Step(dt)
        })
    }

    pub fn other_move(&mut self) -> Option<Move> {
        let Self { machine, rng, landmarks, .. } = self;
        Some(match rng.below(40) {
            0 => Move::Tune(self.retune()),
            1..=3 => {
                let var = *rng.choose(&machine.states[StateId::ROOT].vars)?;
                Move::SetVar(var, landmarks.value(machine.vars[var].ty, rng))
            }
            4..=8 => {
                let id = any_id(&machine.sensors, rng)?;
                Move::Change(Change::Answers(
                    id,
                    [(); 2].map(|()| landmarks.answer(machine, id, rng)),
                ))
            }
            9..=17 => {
                let (id, event) =
                    rng.choose(machine.events.iter().filter(|it| !it.1.is_private))?;
                Move::Send(id, event.fields.iter().map(|it| landmarks.value(it.ty, rng)).collect())
            }
            _ => {
                let id = any_id(&machine.inputs, rng)?;
                Move::Change(Change::Input(id, landmarks.input(machine, id, rng)))
            }
        })
    }

    pub fn dt(&self) -> Time {
        let Self { rng, landmarks, .. } = self;
        let unit = Time::from_units(1);
        if rng.chance(self.wildness) {
            // Past 2^31 and 2^32 units, and at the end of time.
            let long = [Time::from_secs(2200), Time::from_secs(4300), Time::MAX / 2, Time::MAX];
            return rng.pick(&long) - rng.pick(&[Time::ZERO, unit]);
        }
        let dt = match (rng.below(20), self.wake) {
            (0, _) => rng.pick(&[Time::ZERO, unit]),
            (1..=3, _) => landmarks.time(rng) - self.since_transition,
            (4, _) => landmarks.time(rng),
            (5..=8, Some(wake)) if !wake.is_zero() => wake - rng.pick(&[Time::ZERO, unit]),
            (9..=11, _) => Time::from_units(rng.below(100_000) as u64),
            (12, _) => Time::from_millis(rng.below(3000) as u64),
            _ => Time::frame(rng.pick(&[60, 60, 35, 144])),
        };
        if self.wildness == 0 { dt.min(Time::from_secs(40_000)) } else { dt }
    }

    fn retune(&mut self) -> Tuning {
        let Self { machine, rng, landmarks, .. } = self;
        let public = || machine.params.iter().filter(|(_, param)| param.is_public);
        let given = (0..rng.below(4)).filter_map(|_| rng.choose(public()));
        self.tuning = Tuning {
            variant: any_id(&machine.variants, rng).filter(|_| rng.chance(60)),
            given: given.map(|(id, param)| (id, landmarks.value(param.ty, rng))).collect(),
        };
        self.landmarks = Arc::new(Landmarks::new(machine, &self.tuning.values(machine)));
        self.tuning.clone()
    }
}
