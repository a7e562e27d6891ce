//! Random runs. They meet most goals that can be met, and some that are too deep for a search.

use std::rc::Rc;

use fastrand::Rng;
use fsm_dsl::ir::*;
use fsm_runtime::Time;

use super::{Call, CallKind, FRAME, Player, Record, Run, World};
use crate::problem::{Goal, Point, Problem};
use crate::range::{Range, key_of, nearest, value_at};
use crate::thresholds::thresholds;

/// How many calls in a row can be discarded before a run is given up.
const PATIENCE: usize = 60;

/// The values that are worth giving to the machine.
pub struct RandomRuns<'a> {
    problem: &'a Problem<'a>,
    rng: Rng,
    inputs: Table<InputId, Vec<Value>>,
    sensors: Table<SensorId, Vec<Value>>,
    /// The public events, with the values of each field.
    events: Vec<(EventId, Vec<Vec<Value>>)>,
    steps: Vec<Time>,
}

/// Bugs need streaks, such as many hits with no pause, so each run has habits of its own.
struct Habits {
    events: Vec<usize>,
    steps: Vec<Time>,
    send_odds: f32,
    change_odds: f32,
}

impl<'a> RandomRuns<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let machine = problem.machine;
        let values = |ty: Type, range: Range, is_read: &dyn Fn(&ExprKind) -> bool| {
            let mut keys = thresholds(problem, ty.when_read(), is_read);
            // A guard on a sum or a var has no threshold of its own.
            keys.extend([2.0, 5.0, 30.0, 1000.0].map(|it| key_of(nearest(ty, it))));
            keys.extend([key_of(range.example(ty)), key_of(ty.default_value())]);
            keys.extend(
                [range.low, range.high]
                    .into_iter()
                    .filter(|&it| value_at(ty, it).as_f64().abs() < 1e9),
            );
            keys.retain(|&it| range.contains(it) && (ty != Type::Percent || it >= 0));
            keys.sort_unstable();
            keys.dedup();
            keys.into_iter().map(|key| value_at(ty, key)).collect::<Vec<_>>()
        };
        let inputs = machine.inputs.iter().map(|(id, input)| {
            values(
                input.ty,
                problem.inputs[id],
                &|it| matches!(*it, ExprKind::Input(read) if read == id),
            )
        });
        let sensors = machine.sensors.iter().map(|(id, sensor)| {
            values(
                sensor.ty,
                problem.sensors[id],
                &|it| matches!(*it, ExprKind::Sensor(read, _) if read == id),
            )
        });
        let of_field = |field: &Field| {
            let is_read = |it: &ExprKind| matches!(it, ExprKind::Local(_) | ExprKind::Var(_));
            values(field.ty, Range::of_host(problem.program, field.ty), &is_read)
        };
        let public = machine.events.iter().filter(|(_, event)| !event.is_private);
        let mut steps = [0, 1, 16, 16, 16, 50, 100, 1000].map(Time::from_millis).to_vec();
        let mut note = |expr: &Expr| {
            if expr.ty == Type::Time {
                steps.extend(problem.constant(expr).map(Value::time));
            }
        };
        machine.visit_exprs(&mut note);
        problem
            .claim
            .lines
            .iter()
            .filter_map(ClaimLine::condition)
            .for_each(|it| it.walk(&mut note));
        Self {
            problem,
            rng: Rng::with_seed(1),
            inputs: inputs.collect(),
            sensors: sensors.collect(),
            events: public
                .map(|(id, event)| (id, event.fields.iter().map(of_field).collect()))
                .collect(),
            steps,
        }
    }

    /// Plays one run of at most `length` calls, and shows `visit` each call that meets a goal,
    /// with the run up to it. It ends early if `visit` returns `true`.
    pub fn play(
        &mut self,
        length: usize,
        goals: &[&Goal],
        mut visit: impl FnMut(&Run, &Record) -> bool,
    ) {
        let problem = self.problem;
        let stops =
            goals.iter().filter_map(|it| it.moment()).any(|it| Point::of(it) == Point::AfterStop);
        let mut run = Run { seed: self.rng.u64(..100), calls: Vec::new() };
        let mut player = Player::new(problem, run.seed);
        let (mut world, mut habits) = (Rc::new(World::at_rest(problem)), self.habits());
        // At rest a machine often dies at once, of having no health.
        for _ in 0..3 * (self.inputs.len() + self.sensors.len()) {
            self.change(Rc::make_mut(&mut world));
        }
        let mut discarded = 0;
        while run.calls.len() < length && discarded < PATIENCE && !problem.budget.is_spent() {
            let mut call =
                Call { kind: self.kind(&habits, run.calls.is_empty()), world: Rc::clone(&world) };
            while self.rng.f32() < habits.change_odds || discarded > 3 && self.rng.bool() {
                self.change(Rc::make_mut(&mut call.world));
            }
            let Some(record) = player.play(&call, goals) else {
                discarded += 1;
                if discarded % 8 == 0 {
                    habits = self.habits();
                }
                continue;
            };
            (discarded, world) = (0, Rc::clone(&call.world));
            run.calls.push(call);
            if !record.met.is_empty() && visit(&run, &record) {
                return;
            }
            let stop = Call { kind: CallKind::Stop, world: Rc::clone(&world) };
            if let Some(record) = stops.then(|| player.clone().play(&stop, goals)).flatten() {
                run.calls.push(stop);
                if !record.met.is_empty() && visit(&run, &record) {
                    return;
                }
                run.calls.pop();
            }
            if !player.is_running() {
                return;
            }
        }
    }

    fn habits(&mut self) -> Habits {
        let rng = &mut self.rng;
        let steps = (0..rng.usize(1..4)).filter_map(|_| rng.choice(&self.steps).copied()).collect();
        let share = rng.f32() + 0.3;
        Habits {
            events: (0..self.events.len()).filter(|_| rng.f32() < share).collect(),
            steps,
            send_odds: [0.02, 0.2, 0.5, 0.95][rng.usize(..4)],
            change_odds: [0.003, 0.02, 0.1, 0.3, 0.6][rng.usize(..5)],
        }
    }

    fn kind(&mut self, habits: &Habits, is_first: bool) -> CallKind {
        let rng = &mut self.rng;
        match rng.choice(&habits.events).map(|&it| &self.events[it]) {
            _ if is_first => CallKind::Start,
            Some((event, fields)) if rng.f32() < habits.send_odds => CallKind::Send(
                *event,
                fields.iter().filter_map(|it| rng.choice(it).copied()).collect(),
            ),
            _ => CallKind::Step(rng.choice(&habits.steps).copied().unwrap_or(FRAME)),
        }
    }

    fn change(&mut self, world: &mut World) {
        let inputs = world.inputs.values_mut().zip(self.inputs.values());
        let mut all = inputs.chain(world.sensors.values_mut().zip(self.sensors.values()));
        let count = self.inputs.len() + self.sensors.len();
        if let Some((value, values)) = all.nth(self.rng.usize(..count.max(1))) {
            *value = self.rng.choice(values).copied().unwrap_or(*value);
        }
    }
}
