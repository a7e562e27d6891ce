//! A host whose readings stay in their declared ranges, and gather at the machine's thresholds.

use std::collections::{HashMap, HashSet};

use fsm_dsl::ir::*;

use fsm_dsl::source::Span;
use fsm_interpreter::{Host, Interpreter, Params};
use fsm_random::Rng;
use fsm_runtime::trace::{Kind, Trace, Tracer, Verdict};
use fsm_runtime::{Percent, Time};

#[derive(Default)]
pub struct Seen {
    pub entered: HashSet<StateId>,
    pub exited: HashSet<StateId>,
    pub fired: HashSet<RuleId>,
    pub held: HashSet<RuleId>,
    /// Of choices and `if`s.
    pub branches: HashSet<Span>,
    /// The first argument of each call of `mark`.
    pub marks: HashSet<String>,
    pub log: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    /// A step, or the handling of an event.
    Begins,
    Fired(RuleId),
    Entered(StateId),
}

pub struct World<'a> {
    pub seen: Seen,
    program: &'a Program,
    machine: &'a Machine,
    params: Params,
    rng: Rng,
    /// Whether params are free, and actions change the readings.
    is_wild: bool,
    landmarks: Vec<f64>,
    sites: Vec<Span>,
    inputs: Table<InputId, Value>,
    answers: HashMap<SensorId, Value>,
    /// For any arguments: a round asks each sensor one question.
    held_answers: HashMap<SensorId, Value>,
}

impl<'a> World<'a> {
    pub fn new(
        program: &'a Program,
        machine: &'a Machine,
        interpreter: &Interpreter,
        variant: Option<VariantId>,
        is_wild: bool,
        seed: u64,
        seen: Seen,
    ) -> Self {
        let rng = Rng::new(seed);
        let values = machine.param_values(variant, |id| match machine.params[id] {
            Param { ty: Type::Bool, is_public: true, .. } if is_wild => {
                Some(Value::Bool(rng.chance(50)))
            }
            Param { ty: Type::Enum(id), is_public: true, .. } if is_wild => {
                Some(Value::Enum(id, rng.below(program.enums[id].variants.len()) as u32))
            }
            _ => None,
        });
        let mut landmarks = vec![0.0, 1e9, -1e9, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
        machine.visit_exprs(&mut |expr| {
            if let ExprKind::Compare(_, left, right) = &expr.kind {
                let limits = [left, right].into_iter().filter_map(|it| it.evaluate_with(&values));
                landmarks.extend(
                    limits.map(|it| it.as_f64() / if left.ty == Type::F64 { 100.0 } else { 1.0 }),
                );
            }
        });
        let mut world = Self {
            seen,
            program,
            machine,
            rng,
            is_wild,
            landmarks,
            params: interpreter.params(values),
            sites: machine.sites.values().map(|site| site.span).collect(),
            inputs: Table::default(),
            answers: HashMap::new(),
            held_answers: HashMap::new(),
        };
        world.change();
        world
    }

    pub fn change(&mut self) {
        self.inputs = self.machine.inputs.map(|input| self.any(input.ty, Some(&input.bounds)));
        self.answers.clear();
    }

    /// Fixes what an input or a sensor gives.
    pub fn hold(&mut self, read: &Expr, value: Value) {
        match &read.kind {
            ExprKind::Input(id) => self.inputs[*id] = value,
            ExprKind::Sensor(id, _) => _ = self.held_answers.insert(*id, value),
            _ => {}
        }
    }

    pub fn any(&self, ty: Type, bounds: Option<&Bounds>) -> Value {
        let rng = &self.rng;
        let number = rng.pick(&self.landmarks) + rng.pick(&[0.0, 0.0, 1.0, -1.0, 0.25, -0.25]);
        let float = rng.pick(&[
            std::convert::identity,
            std::convert::identity,
            f32::next_up,
            f32::next_down,
        ])(number as f32);
        let mut value = match ty {
            Type::Bool => Value::Bool(rng.chance(50)),
            Type::I32 => Value::I32(number as i32),
            Type::U32 => Value::U32(number as u32),
            Type::F32 | Type::F64 => Value::F32(float),
            Type::Distance => Value::F32(float.max(0.0)),
            Type::Time => Value::Time(Time::from_units(number as u64)),
            Type::Percent => Value::Percent(Percent::new(float)),
            Type::Enum(id) => {
                Value::Enum(id, rng.below(self.program.enums[id].variants.len()) as u32)
            }
            Type::Host(_) => Value::Host(TextId(rng.below(2) as u32)),
        };
        let ends = bounds.into_iter().flat_map(|it| {
            [(&it.high, Comparison::LessOrEqual), (&it.low, Comparison::GreaterOrEqual)]
        });
        for (end, inside) in ends {
            let end = end.as_ref().and_then(|end| end.evaluate_with(self.params.values()));
            value = end
                .filter(|&end| !value.compare(inside, end) && !end.as_f64().is_nan())
                .unwrap_or(value);
        }
        if ty == Type::Distance && value.as_f64() < 0.0 { Value::F32(0.0) } else { value }
    }
}

impl Host for World<'_> {
    fn params(&self) -> &Params {
        &self.params
    }

    fn input(&self, input: InputId) -> Value {
        self.inputs[input]
    }

    fn sensor(&mut self, id: SensorId, arguments: &[Value]) -> Value {
        if let Some(&held) = self.held_answers.get(&id) {
            return held;
        }
        let sensor = &self.machine.sensors[id];
        let fresh = self.any(sensor.ty, Some(&sensor.bounds));
        if self.is_wild && !arguments.is_empty() {
            fresh
        } else {
            *self.answers.entry(id).or_insert(fresh)
        }
    }

    fn action(&mut self, id: ActionId, arguments: &[Value]) {
        if self.machine.actions[id].name.text == "mark" {
            self.seen.marks.insert(self.program.show(arguments[0]));
        }
        if self.is_wild && self.rng.chance(30) {
            self.change();
        }
    }

    fn tracer(&mut self) -> Option<&mut dyn Tracer> {
        Some(self)
    }
}

impl Tracer for World<'_> {
    fn trace(&mut self, trace: &Trace<'_>) {
        let seen = &mut self.seen;
        seen.log.extend(match trace.kind {
            Kind::Step { .. } | Kind::Event { .. } => Some(Entry::Begins),
            Kind::Entered { state, .. } => Some(Entry::Entered(StateId(state.id))),
            Kind::Tried { rule, verdict: Verdict::Fired, .. } if !rule.is_branch => {
                Some(Entry::Fired(RuleId(rule.id)))
            }
            _ => None,
        });
        match trace.kind {
            Kind::Entered { state, .. } => seen.entered.insert(StateId(state.id)),
            Kind::Exited { state, .. } => seen.exited.insert(StateId(state.id)),
            Kind::Tried { rule, verdict: Verdict::Fired, .. } if rule.is_branch => {
                seen.branches.insert(self.sites[rule.id as usize])
            }
            Kind::Tried { rule, verdict: Verdict::Fired, .. } => seen.fired.insert(RuleId(rule.id)),
            Kind::Tried { rule, verdict: Verdict::Held, .. } => seen.held.insert(RuleId(rule.id)),
            _ => false,
        };
    }
}
