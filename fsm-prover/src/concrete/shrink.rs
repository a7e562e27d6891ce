//! Makes a run that meets a goal easy to read: few calls, few changes, round values, even frames.

use std::rc::Rc;

use fsm_dsl::ir::*;

use super::{Call, CallKind, FRAME, Player, Run, World, frames_of};
use crate::problem::{Goal, Problem};
use crate::range::{Key, Range, is_float, nearest};

struct Shrinker<'a> {
    problem: &'a Problem<'a>,
    goal: &'a Goal,
    run: Run,
}

/// Each change is kept only if the run still meets the goal. It stops when the budget is spent.
pub fn simplify(problem: &Problem<'_>, goal: &Goal, run: Run) -> Run {
    let mut shrinker = Shrinker { problem, goal, run };
    shrinker.drop_calls();
    shrinker.drop_changes();
    shrinker.use_frames();
    shrinker.round_fields();
    shrinker.attempt(|run| run.seed = 0);
    shrinker.run
}

impl Shrinker<'_> {
    fn attempt(&mut self, change: impl FnOnce(&mut Run)) -> bool {
        if self.problem.budget.is_spent() {
            return false;
        }
        let mut run = self.run.clone();
        change(&mut run);
        self.problem.budget.charge(20 + run.calls.len());
        let mut player = Player::new(self.problem, run.seed);
        let mut records = run.calls.iter().map_while(|call| player.play(call, &[self.goal]));
        let Some(last) = records.position(|record| !record.met.is_empty()) else { return false };
        run.calls.truncate(last + 1);
        self.run = run;
        true
    }

    fn drop_calls(&mut self) {
        let mut size = self.run.calls.len() / 2;
        while size > 0 {
            let mut first = 1;
            while first + size < self.run.calls.len() {
                if !self.attempt(|run| drop(run.calls.drain(first..first + size))) {
                    first += size;
                }
            }
            size /= 2;
        }
    }

    /// Lets each input keep its value, or else take a round one.
    fn drop_changes(&mut self) {
        let mut before = Rc::new(World::at_rest(self.problem));
        let mut index = 0;
        while let Some(call) = self.run.calls.get(index) {
            let world = Rc::clone(&call.world);
            if !world.rolls.is_empty() {
                self.edit_worlds(index, |it| it.rolls == world.rolls, |it| it.rolls.clear());
            }
            for (id, &value) in world.inputs.iter().filter(|&(id, &it)| it != before.inputs[id]) {
                let allowed = self.problem.inputs[id];
                simpler(before.inputs[id], value, self.problem.machine.inputs[id].ty, allowed).any(
                    |new| {
                        self.edit_worlds(
                            index,
                            |it| it.inputs[id] == value,
                            |it| it.inputs[id] = new,
                        )
                    },
                );
            }
            for (id, &value) in world.sensors.iter().filter(|&(id, &it)| it != before.sensors[id]) {
                let allowed = self.problem.sensors[id];
                simpler(before.sensors[id], value, self.problem.machine.sensors[id].ty, allowed)
                    .any(|new| {
                        self.edit_worlds(
                            index,
                            |it| it.sensors[id] == value,
                            |it| it.sensors[id] = new,
                        )
                    });
            }
            before = self.run.calls.get(index).map_or(before, |call| Rc::clone(&call.world));
            index += 1;
        }
    }

    /// Edits the world of each call from `first` on, for as long as `is_alike` accepts it.
    fn edit_worlds(
        &mut self,
        first: usize,
        is_alike: impl Fn(&World) -> bool,
        edit: impl Fn(&mut World),
    ) -> bool {
        self.attempt(|run| {
            let calls = run.calls.iter_mut().skip(first).take_while(|call| is_alike(&call.world));
            calls.for_each(|call| edit(Rc::make_mut(&mut call.world)));
        })
    }

    /// Splits each long step into frames. What changes does so before the first or the last.
    fn use_frames(&mut self) {
        let frame = FRAME.as_units() as Key;
        for index in (1..self.run.calls.len()).rev() {
            let Some(Call { kind: CallKind::Step(dt), world }) = self.run.calls.get(index).cloned()
            else {
                continue;
            };
            let length = dt.as_units() as Key;
            if length == frame || length / frame > 5000 {
                continue;
            }
            let earlier =
                World { rolls: Vec::new(), ..World::clone(&self.run.calls[index - 1].world) };
            let whole = (length + frame - 1).max(frame) / frame * frame;
            let ways = [whole, length]
                .into_iter()
                .flat_map(|it| [(it, Rc::clone(&world)), (it, Rc::new(earlier.clone()))]);
            ways.into_iter().any(|(total, waiting)| {
                let steps = frames_of(total, Range::new(0, frame)).into_iter().flatten();
                let mut calls: Vec<_> = steps
                    .map(|dt| Call { kind: CallKind::Step(dt), world: Rc::clone(&waiting) })
                    .collect();
                calls.last_mut().into_iter().for_each(|last| last.world = Rc::clone(&world));
                self.attempt(|run| drop(run.calls.splice(index..=index, calls)))
            });
        }
    }

    fn round_fields(&mut self) {
        for index in 0..self.run.calls.len() {
            let Some(CallKind::Send(event, fields)) =
                self.run.calls.get(index).map(|it| it.kind.clone())
            else {
                continue;
            };
            for (place, field) in self.problem.machine.events[event].fields.iter().enumerate() {
                let allowed = Range::of_host(self.problem.program, field.ty);
                let usual =
                    if field.ty.is_number() { nearest(field.ty, 1.0) } else { fields[place] };
                simpler(usual, fields[place], field.ty, allowed).any(|new| {
                    self.attempt(|run| {
                        if let Some(CallKind::Send(_, fields)) =
                            run.calls.get_mut(index).map(|it| &mut it.kind)
                        {
                            fields[place] = new;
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
