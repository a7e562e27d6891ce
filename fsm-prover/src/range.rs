//! Intervals of values, and the language's operations on them.
//!
//! Each value has a *key*, and keys are ordered as the values are, so `x < 5` and `x <= 5` differ
//! by exactly one key, for floats as for integers. An operation is worked out at the ends of its
//! operands with the real arithmetic, so saturation and rounding need no rules of their own.

use fsm_dsl::ir::{Arithmetic, Comparison, Function, Program, TextId, Type, Value};
use fsm_runtime::{Percent, Time};

pub type Key = i64;

pub const LONGEST: Key = Time::MAX.as_units() as Key;

/// The keys from `low` to `high`, if any, and perhaps NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: Key,
    pub high: Key,
    pub nan: bool,
}

/// An operation of one operand ignores the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Arithmetic(Arithmetic),
    Function(Function),
    /// `<`, or `<=` if it is not strict.
    Below {
        is_strict: bool,
    },
    Negate,
    Abs,
    Sign,
    Hundredfold,
    Cast(Type),
    Ticks(Time),
    /// What a draw, which is the operand, gives between two fixed ends.
    Pick {
        ty: Type,
        start: Key,
        end: Key,
        inclusive: bool,
    },
}

pub fn is_float(ty: Type) -> bool {
    matches!(ty, Type::F32 | Type::F64 | Type::Distance | Type::Percent)
}

/// Both zeros have one key. Only a division can tell them apart.
pub fn key_of(value: Value) -> Key {
    let signed = |bits: u64, is_negative| if is_negative { -(bits as Key) } else { bits as Key };
    match value {
        Value::F32(it) => signed(it.abs().to_bits().into(), it < 0.0),
        Value::F64(it) => signed(it.abs().to_bits(), it < 0.0),
        Value::Percent(it) => key_of(Value::F32(it.get())),
        Value::Time(it) => it.as_units() as Key,
        Value::I32(it) => it.into(),
        Value::U32(it) | Value::Enum(_, it) | Value::Host(TextId(it)) => it.into(),
        Value::Bool(it) => it.into(),
    }
}

pub fn value_at(ty: Type, key: Key) -> Value {
    let float = || f32::from_bits(key.unsigned_abs() as u32).copysign(key as f32);
    match ty {
        Type::Bool => Value::Bool(key != 0),
        Type::I32 => Value::I32(key as i32),
        Type::U32 => Value::U32(key as u32),
        Type::F32 | Type::Distance => Value::F32(float()),
        Type::F64 => Value::F64(f64::from_bits(key.unsigned_abs()).copysign(key as f64)),
        Type::Time => Value::Time(time(key)),
        Type::Percent => Value::Percent(Percent::new(float())),
        Type::Enum(id) => Value::Enum(id, key as u32),
        Type::Host(_) => Value::Host(TextId(key as u32)),
    }
}

pub fn time(units: Key) -> Time {
    Time::from_units(units.max(0) as u64)
}

/// The value of the type that is nearest to a number, where a time counts in units.
pub fn nearest(ty: Type, number: f64) -> Value {
    match ty {
        Type::F32 | Type::Distance => Value::F32(number as f32),
        Type::F64 => Value::F64(number),
        Type::Percent => Value::Percent(Percent::new(number as f32)),
        Type::I32 => Value::I32(number.round() as i32),
        Type::U32 => Value::U32(number.round() as u32),
        Type::Time | Type::Bool | Type::Enum(_) | Type::Host(_) => {
            value_at(ty, (number.round() as Key).max(0))
        }
    }
}

impl Range {
    pub const EMPTY: Self = Self::new(1, 0);
    pub const NAN: Self = Self { nan: true, ..Self::EMPTY };

    pub const fn new(low: Key, high: Key) -> Self {
        Self { low, high, nan: false }
    }

    pub fn only(value: Value) -> Self {
        if value.as_f64().is_nan() { Self::NAN } else { Self::new(key_of(value), key_of(value)) }
    }

    /// All that the host can give for something of this declared type.
    pub fn of_host(program: &Program, ty: Type) -> Self {
        match ty {
            Type::Enum(id) => Self::new(0, program.enums[id].variants.len() as Key - 1),
            Type::Distance => Self { low: 0, ..Self::ordered(ty) },
            _ => Self::ordered(ty),
        }
    }

    /// All that the machine can work out.
    pub fn of_type(program: &Program, ty: Type) -> Self {
        Self { nan: is_float(ty), ..Self::of_host(program, ty.when_read()) }
    }

    fn ordered(ty: Type) -> Self {
        let high = key_of(nearest(ty, f64::INFINITY));
        match ty {
            Type::Bool => Self::new(0, 1),
            Type::Host(_) => Self::new(0, i32::MAX.into()),
            _ => Self::new(key_of(nearest(ty, f64::NEG_INFINITY)), high),
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high && !self.nan
    }

    pub fn contains(self, key: Key) -> bool {
        self.low <= key && key <= self.high
    }

    pub fn covers(self, other: Self) -> bool {
        (self.nan || !other.nan)
            && (other.low > other.high || self.low <= other.low && other.high <= self.high)
    }

    pub fn value(self, ty: Type) -> Option<Value> {
        match (self.nan, self.low.cmp(&self.high)) {
            (false, std::cmp::Ordering::Equal) => Some(value_at(ty, self.low)),
            (true, std::cmp::Ordering::Greater) => Some(nearest(ty, f64::NAN)),
            _ => None,
        }
    }

    #[must_use]
    pub fn meet(self, other: Self) -> Self {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        let ordered = if low <= high { Self::new(low, high) } else { Self::EMPTY };
        Self { nan: self.nan && other.nan, ..ordered }
    }

    #[must_use]
    pub fn hull(self, other: Self) -> Self {
        let nan = self.nan || other.nan;
        match (self.low > self.high, other.low > other.high) {
            (true, _) => Self { nan, ..other },
            (_, true) => Self { nan, ..self },
            _ => Self { low: self.low.min(other.low), high: self.high.max(other.high), nan },
        }
    }

    /// The ends, zero and NaN, as far as it has them. Between these each operation is monotonic.
    fn corners(self, ty: Type) -> ([Value; 4], usize) {
        let (mut corners, mut count) =
            ([value_at(ty, self.low); 4], usize::from(self.low <= self.high));
        let mut add = |value| (corners[count], count) = (value, count + 1);
        if self.low < self.high {
            add(value_at(ty, self.high));
        }
        if self.low < 0 && 0 < self.high {
            add(value_at(ty, 0));
        }
        if self.nan {
            add(nearest(ty, f64::NAN));
        }
        (corners, count)
    }

    /// A member that reads well: the roundest that is not far from the end nearest to zero.
    pub fn example(self, ty: Type) -> Value {
        if self.low > self.high || self.contains(0) {
            return self.value(ty).unwrap_or(value_at(ty, 0));
        }
        let (end, sign) = if self.low > 0 { (self.low, 1.0) } else { (self.high, -1.0) };
        let size = value_at(ty, end).as_f64().abs();
        let unit = if ty == Type::Time { Time::UNITS_PER_SEC as f64 / 100.0 } else { 1.0 };
        let steps = (0..7).map(|digits| unit / 10f64.powi(digits));
        let above =
            steps.flat_map(|step| [0.0, 1.0].map(|more| ((size / step).floor() + more) * step));
        let mut round = above.map(|it| nearest(ty, sign * it));
        round.find(|&it| self.contains(key_of(it))).unwrap_or(value_at(ty, end))
    }
}

impl Operation {
    pub fn apply(self, left: Value, right: Value) -> Value {
        use fsm_runtime::support::Pick;
        match self {
            Self::Arithmetic(operator) => left.arithmetic(operator, right),
            Self::Function(function) => left.apply(function, right),
            Self::Below { is_strict: true } => Value::Bool(left.compare(Comparison::Less, right)),
            Self::Below { .. } => Value::Bool(left.compare(Comparison::LessOrEqual, right)),
            Self::Negate => left.negate(),
            Self::Abs => left.abs(),
            Self::Sign => left.sign(),
            Self::Hundredfold => left.hundredfold(),
            Self::Cast(ty) => left.cast(ty),
            Self::Ticks(tick) => left.ticks(tick),
            Self::Pick { ty, start, end, inclusive } => {
                let draw = || left.as_f64() as f32;
                match (value_at(ty, start), value_at(ty, end)) {
                    (Value::I32(a), Value::I32(b)) => Value::I32(i32::pick(a, b, inclusive, draw)),
                    (Value::U32(a), Value::U32(b)) => Value::U32(u32::pick(a, b, inclusive, draw)),
                    (Value::F32(a), Value::F32(b)) => Value::F32(f32::pick(a, b, inclusive, draw)),
                    (a, b) => Value::Time(Time::pick(a.time(), b.time(), inclusive, draw)),
                }
            }
        }
    }

    /// A range that holds each result, which has the type `ty`.
    pub fn image(self, ty: Type, left: (Type, Range), right: (Type, Range)) -> Range {
        let is_single = |(ty, range): (Type, Range)| range.value(ty).is_some();
        let anything = || Range { nan: is_float(ty), ..Range::ordered(ty) };
        match self {
            _ if left.1.is_empty() || right.1.is_empty() => return Range::EMPTY,
            // The sign of a float's zero is not known.
            Self::Arithmetic(Arithmetic::Divide)
                if right.1.contains(0) && (is_float(ty) || !is_single(right)) =>
            {
                return anything();
            }
            Self::Function(Function::Rem) if !(is_single(left) && is_single(right)) => {
                return if is_float(ty) { anything() } else { remainders(left.1, right.1) };
            }
            _ => {}
        }
        let mut image = Range::EMPTY;
        let ((firsts, count), (seconds, other_count)) =
            (left.1.corners(left.0), right.1.corners(right.0));
        for &first in &firsts[..count] {
            for &second in &seconds[..other_count] {
                image = image.hull(Range::only(self.apply(first, second)));
            }
        }
        // A NaN at a corner hides the value that the results beside that corner approach.
        let is_new_nan = image.nan && !left.1.nan && !right.1.nan;
        if is_new_nan && matches!(self, Self::Pick { .. }) { anything() } else { image }
    }
}

/// For whole numbers. A remainder has the sign of the dividend, and is below the divisor in size.
fn remainders(dividend: Range, divisor: Range) -> Range {
    let Range { low, high, .. } = dividend;
    let most = (divisor.low.abs().max(divisor.high.abs()) - 1).max(0);
    if divisor.low == divisor.high && divisor.low > 0 && low >= 0 {
        let by = divisor.low;
        if low / by == high / by {
            return Range::new(low % by, high % by);
        }
    }
    Range::new(low.clamp(-most, 0), high.clamp(0, most))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(rng: &mut fastrand::Rng, ty: Type) -> Value {
        let edges = [0.0, -0.0, 1.0, -1.0, 0.5, 3e38, 1e-45, 4e9, 7e16, f64::INFINITY, f64::NAN];
        let size = if rng.bool() { edges[rng.usize(..edges.len())] } else { rng.f64() * 20.0 };
        nearest(ty, if rng.bool() { size } else { -size })
    }

    #[test]
    fn an_image_holds_each_result() {
        use {Arithmetic::*, Type::*};
        let mut cases = vec![(Operation::Ticks(super::time(7)), U32, Time, Time)];
        cases.extend([Multiply, Divide].map(|it| (Operation::Arithmetic(it), Time, Time, F64)));
        cases.push((Operation::Arithmetic(Multiply), F64, F64, F64));
        for ty in [I32, U32, F32, Time] {
            let operators =
                if ty == Time { &[Add, Subtract][..] } else { &[Add, Subtract, Multiply, Divide] };
            let same = (operators.iter().map(|&it| Operation::Arithmetic(it)))
                .chain([Function::Min, Function::Max, Function::Rem].map(Operation::Function))
                .chain([Operation::Negate, Operation::Abs, Operation::Sign]);
            cases.extend(same.map(|it| (it, ty, ty, ty)));
            cases.extend(
                [true, false].map(|is_strict| (Operation::Below { is_strict }, Bool, ty, ty)),
            );
            cases.extend([I32, U32, F32, F64, Time].map(|to| (Operation::Cast(to), to, ty, ty)));
            cases.push((Operation::Hundredfold, F64, ty, ty));
        }
        let mut rng = fastrand::Rng::with_seed(1);
        for (operation, ty, left, right) in cases {
            for _ in 0..3000 {
                let [first, second] = [left, right].map(|ty| {
                    let member = value(&mut rng, ty);
                    let others = (0..rng.u32(..3)).map(|_| Range::only(value(&mut rng, ty)));
                    (member, others.fold(Range::only(member), Range::hull))
                });
                let image = operation.image(ty, (left, first.1), (right, second.1));
                let result = Range::only(operation.apply(first.0, second.0));
                assert!(
                    image.covers(result),
                    "{operation:?} of {first:?} and {second:?}: {image:?}"
                );
            }
        }
    }

    #[test]
    fn an_example_is_round() {
        let above = |it: f32| Range::new(key_of(Value::F32(it)) + 1, key_of(Value::F32(50.0)));
        assert_eq!(above(10.0).example(Type::F32), Value::F32(11.0));
        assert_eq!(above(49.9).example(Type::F32), Value::F32(50.0));
        assert_eq!(Range::new(-90, -7).example(Type::I32), Value::I32(-7));
        assert_eq!(Range::new(1, LONGEST).example(Type::Time).time(), Time::from_millis(10));
    }
}
