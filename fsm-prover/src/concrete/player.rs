//! Plays calls on the interpreter, and watches them as a claim does.

use fsm_dsl::ir::*;
use fsm_dsl::source::Span;
use fsm_interpreter::{Brain, Host, Interpreter, Observation, Params};
use fsm_runtime::Time;

use super::{Call, CallKind, World, arguments_match};
use crate::problem::{Goal, Point, Problem, bindings_of, guard_of, reads_dt};

#[derive(Clone)]
pub struct Player<'a> {
    problem: &'a Problem<'a>,
    interpreter: Interpreter,
    seed: u64,
    brain: Option<Brain>,
    memory: Memory,
}

/// What the claim's observers remember.
#[derive(Clone)]
struct Memory {
    now: Time,
    counts: Table<ObserverId, u32>,
    /// From when each `since` and `held` counts.
    marks: Table<ObserverId, Option<Time>>,
}

/// What happened in one call.
#[derive(Debug, Default)]
pub struct Record {
    pub happenings: Vec<Happening>,
    pub met: Vec<Met>,
    /// What was drawn, unless the generator drew.
    pub rolls: Vec<f32>,
    /// The askings of sensors with arguments.
    pub answers: Vec<(SensorId, Vec<Value>, Value)>,
}

#[derive(Debug)]
pub enum Happening {
    Action(ActionId, Vec<Value>),
    Event(EventId, Vec<Value>),
    Entered(StateId),
}

/// The first time in a call that a goal was met.
#[derive(Debug)]
pub struct Met {
    /// Its place among the goals.
    pub goal: usize,
    /// The happening that was about to come, if the goal has such a moment.
    pub happening: Option<usize>,
    /// What its condition read.
    pub values: Vec<(Span, Value)>,
}

struct Stage<'s, 'a> {
    problem: &'a Problem<'a>,
    call: &'s Call,
    goals: &'s [&'s Goal],
    memory: &'s mut Memory,
    record: Record,
    is_discarded: bool,
    /// The places of the draws so far.
    draws: Vec<Span>,
}

impl<'a> Player<'a> {
    pub fn new(problem: &'a Problem<'a>, seed: u64) -> Self {
        let observers = &problem.claim.observers;
        let memory = Memory {
            now: Time::ZERO,
            counts: observers.map(|_| 0),
            marks: observers.map(|_| None),
        };
        Self { problem, interpreter: problem.interpreter.clone(), seed, brain: None, memory }
    }

    /// `None`, with nothing changed, if the call is discarded or cannot come now.
    pub fn play(&mut self, call: &Call, goals: &[&Goal]) -> Option<Record> {
        let problem = self.problem;
        problem.budget.charge(
            12 + 2 * (problem.claim.lines.len() + goals.len()) + problem.machine.rules.len() / 4,
        );
        let is_allowed = match call.kind {
            CallKind::Start => self.brain.is_none(),
            CallKind::Step(dt) => {
                self.is_running() && dt <= problem.longest_step && self.memory.now + dt < Time::MAX
            }
            CallKind::Send(..) => self.is_running(),
            CallKind::Stop => self.brain.is_some(),
        };
        (is_allowed && call.is_writable()).then_some(())?;
        let before =
            problem.assumptions().next().map(|_| (self.brain.clone(), self.memory.clone()));
        let (memory, record) = (&mut self.memory, Record::default());
        let mut stage =
            Stage { problem, call, goals, memory, record, is_discarded: false, draws: Vec::new() };
        let interpreter = &mut self.interpreter;
        let brain = self.brain.get_or_insert_with(|| interpreter.start(&mut stage, self.seed));
        match &call.kind {
            CallKind::Start => {}
            &CallKind::Step(dt) => {
                stage.memory.now += dt;
                interpreter.step(brain, &mut stage, dt);
            }
            CallKind::Send(event, fields) => {
                _ = interpreter.send(brain, &mut stage, *event, fields)
            }
            CallKind::Stop => interpreter.stop(brain, &mut stage),
        }
        stage.returned(brain);
        if !stage.is_discarded {
            return Some(stage.record);
        }
        (self.brain, self.memory) = before?;
        None
    }

    pub fn is_running(&self) -> bool {
        let is_done = |brain| self.interpreter.is_done(brain, StateId::ROOT);
        self.is_in(StateId::ROOT) && !self.brain.as_ref().is_some_and(is_done)
    }

    pub fn is_in(&self, state: StateId) -> bool {
        self.brain.as_ref().is_some_and(|brain| self.interpreter.is_in(brain, state))
    }

    /// The active leaves.
    pub fn active(&self) -> Vec<StateId> {
        self.brain.iter().flat_map(|brain| self.interpreter.active(brain)).collect()
    }

    pub fn var(&self, var: VarId) -> Option<Value> {
        Some(self.brain.as_ref()?.var(var))
    }

    pub fn remaining(&self, timer: TimerId) -> Option<Value> {
        Some(Value::Time(self.brain.as_ref()?.timer(timer).remaining()))
    }

    pub fn count(&self, observer: ObserverId) -> u32 {
        self.memory.counts[observer]
    }

    pub fn now(&self) -> Time {
        self.memory.now
    }
}

impl Stage<'_, '_> {
    fn world(&self) -> &World {
        &self.call.world
    }

    fn is_true(&self, expr: &Expr, brain: &Brain, locals: &[(LocalId, Value)]) -> bool {
        expr.evaluate(&mut |leaf| self.read(leaf, brain, locals)).is_some_and(Value::is_true)
    }

    fn read(&self, leaf: &Expr, brain: &Brain, locals: &[(LocalId, Value)]) -> Option<Value> {
        let Problem { interpreter, params, claim, budget, .. } = self.problem;
        let Memory { now, counts, marks } = &*self.memory;
        budget.charge(1);
        Some(match leaf.kind {
            ExprKind::Param(param) => params[param],
            ExprKind::Input(input) => self.input(input),
            ExprKind::Sensor(id, _) => {
                interpreter.kept_answer(brain, id).unwrap_or(self.world().sensors[id])
            }
            ExprKind::Var(var) => brain.var(var),
            ExprKind::Local(local) => locals.iter().find(|it| it.0 == local)?.1,
            // A function of the machine can read the machine's own.
            ExprKind::Elapsed(_) => Value::Time(*now),
            ExprKind::Dt => {
                Value::Time(if let CallKind::Step(dt) = self.call.kind { dt } else { Time::ZERO })
            }
            ExprKind::In(state) => Value::Bool(interpreter.is_in(brain, state)),
            ExprKind::Done(state) => Value::Bool(interpreter.is_done(brain, state)),
            ExprKind::TimerReady(timer) => Value::Bool(brain.timer(timer).is_ready()),
            ExprKind::TimerRemaining(timer) => Value::Time(brain.timer(timer).remaining()),
            ExprKind::Observer(id) => match &claim.observers[id] {
                Observer::Count(_) => Value::U32(counts[id]),
                Observer::Elapsed => Value::Time(*now),
                Observer::Since(_) => Value::Time(marks[id].map_or(Time::MAX, |mark| *now - mark)),
                Observer::Held(condition) => {
                    let mark = marks[id].filter(|_| self.is_true(condition, brain, &[]));
                    Value::Time(mark.map_or(Time::ZERO, |mark| *now - mark))
                }
            },
            _ => return None,
        })
    }

    fn occur(&mut self, brain: &Brain, subject: Subject, arguments: &[Value]) {
        if self.call.kind != CallKind::Stop {
            self.look(brain, Point::On(subject), arguments);
        }
        for (id, observer) in self.problem.claim.observers.iter() {
            let (Observer::Since(pattern) | Observer::Count(pattern)) = observer else { continue };
            let is_equal = |(wanted, got): (&Expr, &Value)| {
                wanted
                    .evaluate_with(&self.problem.params)
                    .is_some_and(|it| it.compare(Comparison::Equal, *got))
            };
            if pattern.subject == subject
                && pattern.arguments.iter().flatten().zip(arguments).all(is_equal)
            {
                self.memory.counts[id] += 1;
                self.memory.marks[id] = Some(self.memory.now);
            }
        }
    }

    fn returned(&mut self, brain: &Brain) {
        for (id, observer) in self.problem.claim.observers.iter() {
            if let Observer::Held(condition) = observer {
                let mark = self.memory.marks[id].unwrap_or(self.memory.now);
                self.memory.marks[id] = self.is_true(condition, brain, &[]).then_some(mark);
            }
        }
        let is_stop = self.call.kind == CallKind::Stop;
        self.look(brain, if is_stop { Point::AfterStop } else { Point::Return }, &[]);
        for (index, goal) in self.goals.iter().enumerate() {
            let is_met = match goal {
                Goal::Moment(..) => false,
                Goal::TimePasses => matches!(self.call.kind, CallKind::Step(dt) if !dt.is_zero()),
                Goal::Enter(states) => self.record.entered().any(|it| states.contains(&it)),
            };
            if is_met {
                self.record.met.push(Met { goal: index, happening: None, values: Vec::new() });
            }
        }
    }

    fn look(&mut self, brain: &Brain, point: Point, arguments: &[Value]) {
        // The bindings of a moment that has come.
        let comes = |stage: &Self, moment: &Moment| {
            (Point::of(moment) == point).then_some(())?;
            let locals: Vec<_> =
                bindings_of(moment).map(|(index, local)| (local, arguments[index])).collect();
            guard_of(moment)
                .is_none_or(|guard| stage.is_true(guard, brain, &locals))
                .then_some(locals)
        };
        let is_step = matches!(self.call.kind, CallKind::Step(_));
        for (moment, condition) in
            self.problem.assumptions().filter(|it| is_step || !reads_dt(it.1))
        {
            self.is_discarded |=
                comes(self, moment).is_some_and(|locals| !self.is_true(condition, brain, &locals));
        }
        for (index, goal) in self.goals.iter().enumerate() {
            let Goal::Moment(moment, condition) = goal else { continue };
            let Some(locals) = comes(self, moment) else { continue };
            let is_met = condition
                .as_ref()
                .is_none_or(|(it, wanted)| self.is_true(it, brain, &locals) == *wanted);
            if is_met && self.record.met.iter().all(|it| it.goal != index) {
                let mut values = Vec::new();
                for expr in goal.exprs() {
                    expr.walk(&mut |it| {
                        values.extend(self.read(it, brain, &locals).map(|value| (it.span, value)))
                    });
                }
                let happening =
                    matches!(point, Point::On(_)).then_some(self.record.happenings.len());
                self.record.met.push(Met { goal: index, happening, values });
            }
        }
    }
}

impl Record {
    pub fn entered(&self) -> impl Iterator<Item = StateId> {
        self.happenings
            .iter()
            .filter_map(|it| if let Happening::Entered(state) = it { Some(*state) } else { None })
    }
}

impl Host for Stage<'_, '_> {
    fn params(&self) -> &Params {
        &self.problem.prepared_params
    }

    fn input(&self, input: InputId) -> Value {
        self.world().inputs[input]
    }

    fn sensor(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        let World { answers, sensors, .. } = self.world();
        let own = answers.iter().find(|it| it.0 == sensor && arguments_match(&it.1, arguments));
        let answer = own.map_or(sensors[sensor], |it| it.2);
        if !arguments.is_empty() {
            self.record.answers.push((sensor, arguments.to_vec(), answer));
        }
        answer
    }

    fn action(&mut self, _: ActionId, _: &[Value]) {}

    fn roll(&mut self) -> Option<f32> {
        let (place, earlier) =
            self.draws.split_last().filter(|_| !self.world().rolls.is_empty())?;
        let mut planned = self.world().rolls.iter().filter(|it| it.0 == *place);
        let roll = planned.nth(earlier.iter().filter(|&it| it == place).count()).map(|it| it.1);
        let roll = roll.filter(|it| it.is_finite()).unwrap_or(0.5);
        self.record.rolls.push(roll);
        Some(roll)
    }

    fn observe(&mut self, brain: &Brain, observation: Observation<'_>) {
        self.problem.budget.charge(4);
        let happening = match observation {
            Observation::Draw(place) => return self.draws.push(place),
            Observation::Entered(state) => Happening::Entered(state),
            Observation::Action(action, arguments) => {
                self.occur(brain, Subject::Action(action), arguments);
                Happening::Action(action, arguments.to_vec())
            }
            Observation::Event(event, fields) => {
                self.occur(brain, Subject::Event(event), fields);
                Happening::Event(event, fields.to_vec())
            }
        };
        self.record.happenings.push(happening);
    }
}
