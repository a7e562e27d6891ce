//! Random values that lie where a machine's behaviour changes.

use fsm_dsl::ir::*;
use fsm_random::Rng;
use fsm_runtime::{Percent, Time};

/// The thresholds of one machine under one set of params.
pub struct Landmarks {
    inputs: Table<InputId, Vec<f64>>,
    sensors: Table<SensorId, Vec<f64>>,
    /// Of any comparison but those of times.
    numbers: Vec<f64>,
    /// In units: delays, periods, and what times are compared with.
    times: Vec<f64>,
}

impl Landmarks {
    pub fn new(machine: &Machine, params: &Table<ParamId, Value>) -> Self {
        let mut this = Self {
            inputs: machine.inputs.map(|_| Vec::new()),
            sensors: machine.sensors.map(|_| Vec::new()),
            numbers: vec![0.0],
            times: vec![Time::frame(60).as_units() as f64],
        };
        machine.visit_exprs(&mut |expr| {
            if let ExprKind::Compare(_, left, right) = &expr.kind {
                this.note(left, right.evaluate_with(params));
                this.note(right, left.evaluate_with(params));
            }
            if let Some(time @ Value::Time(_)) = expr.evaluate_with(params) {
                this.times.push(time.as_f64());
            }
        });
        this
    }

    fn note(&mut self, subject: &Expr, threshold: Option<Value>) {
        let Some(threshold) = threshold.filter(|_| !subject.is_tuning()) else { return };
        let mark = threshold.as_f64()
            / if matches!(subject.kind, ExprKind::Hundredfold(_)) { 100.0 } else { 1.0 };
        subject.walk(&mut |part| match part.kind {
            ExprKind::Input(id) => self.inputs[id].push(mark),
            ExprKind::Sensor(id, _) => self.sensors[id].push(mark),
            _ => {}
        });
        if subject.ty != Type::Time {
            self.numbers.push(mark);
        }
    }

    pub fn input(&self, machine: &Machine, id: InputId, rng: &Rng) -> Value {
        self.near(&self.inputs[id], machine.inputs[id].ty, rng)
    }

    pub fn answer(&self, machine: &Machine, id: SensorId, rng: &Rng) -> Value {
        self.near(&self.sensors[id], machine.sensors[id].ty, rng)
    }

    pub fn value(&self, ty: Type, rng: &Rng) -> Value {
        self.near(&[], ty, rng)
    }

    /// One of the machine's own times, or a unit more or less.
    pub fn time(&self, rng: &Rng) -> Time {
        beside(rng.pick(&self.times), Type::Time, rng).time()
    }

    fn near(&self, own: &[f64], ty: Type, rng: &Rng) -> Value {
        let scale = if ty == Type::Time { Time::from_millis(10).as_units() as f64 } else { 1.0 };
        let mark = match rng.below(20) {
            0 => rng.pick(&[f64::NAN, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 3.4e38]),
            1..=4 => (rng.below(520) as f64 / 4.0 - 15.0) * scale,
            7.. if !own.is_empty() => rng.pick(own),
            _ => rng.pick(if ty == Type::Time { &self.times } else { &self.numbers }),
        };
        beside(mark, ty, rng)
    }
}

/// The value nearest to `mark`, or one of its two neighbours. Infinities give a type's limits.
fn beside(mark: f64, ty: Type, rng: &Rng) -> Value {
    let offset: i32 = rng.pick(&[-1, 0, 1]);
    let float = mark as f32;
    let float = [float.next_down(), float, float.next_up()][(offset + 1) as usize];
    match ty {
        Type::Bool => Value::Bool(rng.chance(50)),
        Type::I32 => Value::I32((mark as i32).saturating_add(offset)),
        Type::U32 => Value::U32((mark as u32).saturating_add_signed(offset)),
        Type::F32 | Type::F64 | Type::Distance => Value::F32(float),
        Type::Time => {
            Value::Time(Time::from_units((mark as u64).saturating_add_signed(offset.into())))
        }
        Type::Percent => Value::Percent(Percent::new(float)),
        Type::Enum(id) => Value::Enum(id, rng.below(3) as u32),
        Type::Host(_) => Value::Host(TextId(rng.below(3) as u32)),
    }
}
