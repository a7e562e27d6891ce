//! Random runs that keep to what a proof assumes.

use fsm_dsl::ir::*;
use fsm_interpreter::Interpreter;
use fsm_random::Rng;
use fsm_runtime::Time;
use fsm_test_support::landmarks::Landmarks;

use crate::monitor::param_choices;
use crate::run::{Move, ParamValues, Run, is_fair};

pub struct Player<'a> {
    program: &'a Program,
    machine: &'a Machine,
    interpreter: Interpreter,
    params: ParamValues,
    landmarks: Landmarks,
}

impl<'a> Player<'a> {
    /// One for each variant that the claim is about.
    pub fn all(program: &'a Program, claim: &Claim) -> Vec<Self> {
        let machine = &program.machines[claim.machine];
        let player = |params| {
            let landmarks = Landmarks::new(machine, &params);
            Self { program, machine, interpreter: Interpreter::new(machine), params, landmarks }
        };
        param_choices(claim, machine).into_iter().map(player).collect()
    }

    /// `None` if some range holds no value, so that there is no run.
    pub fn run(&self, calls: usize, rng: &Rng) -> Option<Run> {
        let machine = self.machine;
        let mut run = Run::new(machine, &self.interpreter, &self.params);
        let restlessness = rng.pick(&[2, 10, 40]);
        let (sends, rigging) = (rng.pick(&[0, 20, 60]), rng.pick(&[0, 80]));
        let longest = rng.pick(&[Time::MAX, Time::MAX, Time::from_millis(100), Time::frame(60)]);
        self.change_world(&mut run, 100, rng)?;
        for call in 0..calls {
            if rng.chance(rigging) {
                run.play(machine, Move::Roll(rng.pick(&[0.0, 0.0, 0.5, 0.999_999_94])));
            }
            let public = machine.events.iter().filter(|(_, event)| !event.is_private);
            let next = match rng.choose(public).filter(|_| rng.chance(sends)) {
                _ if call == 0 => Move::Start(rng.bits()),
                Some((id, event)) => {
                    let fields = event.fields.iter().map(|field| self.value(field.ty, rng));
                    Move::Send(id, fields.collect())
                }
                None => Move::Step(self.dt(&run, rng).min(longest)),
            };
            run.play(machine, next);
            self.change_world(&mut run, restlessness, rng)?;
            if run.is_done() || rng.chance(25) {
                run.play(machine, Move::Stop);
            }
            if run.is_done() {
                break;
            }
        }
        assert!(!run.is_unfair, "{:?}", run.moves);
        Some(run)
    }

    pub fn value(&self, ty: Type, rng: &Rng) -> Value {
        let value = self.fair(ty, &Bounds::default(), rng, || self.landmarks.value(ty, rng));
        value.unwrap_or(ty.default_value())
    }

    fn change_world(&self, run: &mut Run, chance: u32, rng: &Rng) -> Option<()> {
        let Self { machine, landmarks, .. } = self;
        for (id, it) in machine.inputs.iter().filter(|_| rng.chance(chance)) {
            let value = self.fair(it.ty, &it.bounds, rng, || landmarks.input(machine, id, rng))?;
            run.play(machine, Move::Input(id, value));
        }
        for (id, it) in machine.sensors.iter().filter(|_| rng.chance(chance)) {
            let answer =
                || self.fair(it.ty, &it.bounds, rng, || landmarks.answer(machine, id, rng));
            run.play(machine, Move::Answer(id, None, answer()?));
            if !it.fields.is_empty() && rng.chance(50) {
                run.play(machine, Move::AnswerOnce(id, answer()?));
            }
        }
        Some(())
    }

    fn fair(&self, ty: Type, bounds: &Bounds, rng: &Rng, any: impl Fn() -> Value) -> Option<Value> {
        if let Type::Enum(id) = ty {
            return Some(Value::Enum(id, rng.below(self.program.enums[id].variants.len()) as u32));
        }
        let ends = [&bounds.low, &bounds.high].into_iter().flatten();
        let ends: Vec<_> = ends.filter_map(|end| end.evaluate_with(&self.params)).collect();
        let tries = (0..8)
            .map(|_| rng.choose(&ends).filter(|_| rng.chance(10)).map_or_else(&any, |it| *it));
        tries.chain(ends.iter().copied()).find(|&value| is_fair(value, ty, bounds, &self.params))
    }

    /// Most steps end on a deadline, or a unit to either side of one.
    fn dt(&self, run: &Run, rng: &Rng) -> Time {
        let (unit, landmark) = (Time::from_units(1), self.landmarks.time(rng));
        let eventful = run.calls.iter().rev().filter(|it| it.moments.len() + it.entered.len() > 0);
        let earlier = rng.choose(eventful.take(3)).map_or(Time::ZERO, |call| call.now);
        let dt = match (rng.below(10), run.next_wake()) {
            (0, _) => Time::ZERO,
            (1, _) => rng.pick(&[unit, Time::frame(60)]),
            (2 | 3, _) => landmark,
            (4 | 5, Some(wake)) if wake > Time::ZERO => wake - rng.pick(&[Time::ZERO, unit]),
            _ => (earlier + landmark) - run.now(),
        };
        // A whole run lasts less than the longest time.
        dt.min(Time::from_units((Time::MAX - run.now()).as_units() / 2))
    }
}
