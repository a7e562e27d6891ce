//! Makes a run that meets a goal easy to read: few calls, few changes, round values, even frames.

use std::rc::Rc;

use fsm_dsl::ir::*;

use super::{Call, CallKind, FRAME, Player, Run, World};
use crate::problem::{Goal, Problem};
use crate::range::{Key, Range, is_float, nearest, time};

/// One call, so many times in a row. A run has few of these, however many frames it lasts.
type Stretch = (Call, usize);

struct Shrinker<'a> {
    problem: &'a Problem<'a>,
    goal: &'a Goal,
    seed: u64,
    stretches: Vec<Stretch>,
}

/// Each change is kept only if the run still meets the goal. It stops when the budget is spent.
pub fn simplify(problem: &Problem<'_>, goal: &Goal, run: Run) -> Run {
    let stretches = joined(run.calls.into_iter().map(|call| (call, 1)));
    let mut shrinker = Shrinker { problem, goal, seed: run.seed, stretches };
    shrinker.drop_stretches();
    shrinker.drop_changes();
    shrinker.use_frames();
    shrinker.keep_rhythm();
    shrinker.round_fields();
    shrinker.drop_stretches();
    shrinker.shorten_stretches();
    let seed = std::mem::take(&mut shrinker.seed);
    if seed != 0 && !shrinker.attempt(|_| {}) {
        shrinker.seed = seed;
    }
    let calls =
        shrinker.stretches.into_iter().flat_map(|(call, times)| std::iter::repeat_n(call, times));
    Run { seed: shrinker.seed, calls: calls.collect() }
}

fn joined(stretches: impl IntoIterator<Item = Stretch>) -> Vec<Stretch> {
    let mut joined: Vec<Stretch> = Vec::new();
    for (call, times) in stretches.into_iter().filter(|it| it.1 > 0) {
        match joined.last_mut() {
            Some(last) if last.0 == call => last.1 += times,
            _ => joined.push((call, times)),
        }
    }
    joined
}

impl Shrinker<'_> {
    fn attempt(&mut self, change: impl FnOnce(&mut Vec<Stretch>)) -> bool {
        if self.problem.budget.is_spent() {
            return false;
        }
        let mut stretches = self.stretches.clone();
        change(&mut stretches);
        self.problem.budget.charge(20 + stretches.len());
        let mut player = Player::new(self.problem, self.seed);
        for index in 0..stretches.len() {
            for times in 1..=stretches[index].1 {
                let Some(record) = player.play(&stretches[index].0, &[self.goal]) else {
                    return false;
                };
                if !record.met.is_empty() {
                    stretches[index].1 = times;
                    self.stretches = joined(stretches.drain(..=index));
                    return true;
                }
            }
        }
        false
    }

    fn drop_stretches(&mut self) {
        let mut size = self.stretches.len() / 2;
        while size > 0 {
            let mut first = 1;
            while first + size < self.stretches.len() {
                if !self.attempt(|it| drop(it.drain(first..first + size))) {
                    first += size;
                }
            }
            size /= 2;
        }
    }

    fn shorten_stretches(&mut self) {
        for index in 1..self.stretches.len() {
            let times = |shrinker: &Self| shrinker.stretches.get(index).map_or(0, |it| it.1);
            if times(self) < 2 || !self.attempt(|it| it[index].1 -= 1) {
                continue;
            }
            let mut cut = times(self) / 2;
            while cut > 0 {
                if cut >= times(self) || !self.attempt(|it| it[index].1 -= cut) {
                    cut /= 2;
                }
            }
        }
    }

    /// Lets each input keep its value, or else take a round one.
    fn drop_changes(&mut self) {
        let Problem { machine, inputs, sensors, .. } = self.problem;
        let at_rest = Rc::new(World::at_rest(self.problem));
        let mut index = 0;
        while let Some((call, _)) = self.stretches.get(index) {
            let (world, count) = (Rc::clone(&call.world), self.stretches.len());
            let before =
                Rc::clone(index.checked_sub(1).map_or(&at_rest, |it| &self.stretches[it].0.world));
            if !world.rolls.is_empty() {
                self.edit_worlds(index, |it| it.rolls == world.rolls, |it| it.rolls.clear());
            }
            for (id, &value) in world.inputs.iter().filter(|&(id, &it)| it != before.inputs[id]) {
                simpler(before.inputs[id], value, machine.inputs[id].ty, inputs[id]).any(|new| {
                    self.edit_worlds(index, |it| it.inputs[id] == value, |it| it.inputs[id] = new)
                });
            }
            for (id, &value) in world.sensors.iter().filter(|&(id, &it)| it != before.sensors[id]) {
                simpler(before.sensors[id], value, machine.sensors[id].ty, sensors[id]).any(
                    |new| {
                        self.edit_worlds(
                            index,
                            |it| it.sensors[id] == value,
                            |it| it.sensors[id] = new,
                        )
                    },
                );
            }
            // If it has joined the one before, another has its place.
            index += usize::from(self.stretches.len() == count);
        }
    }

    /// Edits the world of each call from `first` on, for as long as `is_alike` accepts it.
    fn edit_worlds(
        &mut self,
        first: usize,
        is_alike: impl Fn(&World) -> bool,
        edit: impl Fn(&mut World),
    ) -> bool {
        self.attempt(|stretches| {
            let calls = stretches.iter_mut().skip(first).take_while(|it| is_alike(&it.0.world));
            calls.for_each(|it| edit(Rc::make_mut(&mut it.0.world)));
        })
    }

    /// Turns other steps into frames. What changes with them does so before the first or the last.
    fn use_frames(&mut self) {
        const MOST_FRAMES: Key = 5000;
        let frame = FRAME.as_units() as Key;
        for index in (1..self.stretches.len()).rev() {
            let Some((Call { kind: CallKind::Step(dt), world }, times)) =
                self.stretches.get(index).cloned()
            else {
                continue;
            };
            let length = (dt.as_units() as Key).saturating_mul(times as Key);
            if dt == FRAME || length / frame > MOST_FRAMES {
                continue;
            }
            let earlier = Rc::new(World {
                rolls: Vec::new(),
                ..World::clone(&self.stretches[index - 1].0.world)
            });
            let step = |units, world: &Rc<World>| Call {
                kind: CallKind::Step(time(units)),
                world: Rc::clone(world),
            };
            let frames = (length - 1).max(0) / frame;
            let ways =
                [frame, length - frames * frame].map(|last| [(last, &world), (last, &earlier)]);
            ways.as_flattened().iter().any(|&(last, waiting)| {
                let steps = [(step(frame, waiting), frames as usize), (step(last, &world), 1)];
                self.attempt(|it| drop(it.splice(index..=index, steps)))
            });
        }
    }

    /// The shortest run of many hits waits until the last unit before each. One with whole frames
    /// reads better, but may need its last round a few more times.
    fn keep_rhythm(&mut self) {
        let is_odd = |it: &Stretch| matches!(it.0.kind, CallKind::Step(dt) if dt < FRAME);
        let even = joined(self.stretches.iter().filter(|it| !is_odd(it)).cloned());
        if even.len() == self.stretches.len() {
            return;
        }
        let mut rounds = (1..=6).flat_map(|length| (0..length).map(move |cut| (length, cut)));
        rounds.any(|(length, cut)| {
            let Some(first) = even.len().checked_sub(length + cut).filter(|&it| it > 0) else {
                return false;
            };
            let again = even[first..first + length].iter().cycle().take(length * 8);
            self.attempt(|it| *it = even[..first].iter().chain(again).cloned().collect())
        });
    }

    fn round_fields(&mut self) {
        for index in (0..self.stretches.len()).rev() {
            let Some(CallKind::Send(event, fields)) =
                self.stretches.get(index).map(|it| it.0.kind.clone())
            else {
                continue;
            };
            for (place, field) in self.problem.machine.events[event].fields.iter().enumerate() {
                let allowed = Range::of_host(self.problem.program, field.ty);
                let usual =
                    if field.ty.is_number() { nearest(field.ty, 1.0) } else { fields[place] };
                simpler(usual, fields[place], field.ty, allowed).any(|new| {
                    self.attempt(|stretches| {
                        match stretches.get_mut(index).map(|it| &mut it.0.kind) {
                            Some(CallKind::Send(sent, fields)) if *sent == event => {
                                fields[place] = new
                            }
                            _ => {}
                        }
                    })
                });
            }
        }
    }
}

/// The values that would read better than `value`, the best first.
fn simpler(usual: Value, value: Value, ty: Type, allowed: Range) -> impl Iterator<Item = Value> {
    let number = value.as_f64();
    let round = [number.round(), number.ceil(), number.floor()].map(|it| nearest(ty, it));
    let values = [usual].into_iter().chain(round.into_iter().filter(move |_| is_float(ty)));
    values.filter(move |&it| it != value && allowed.covers(Range::only(it)))
}
