//! Sets of values. Each value of a type has a *key*, and keys are ordered as the values are, so
//! that `x < 5` and `x <= 5` differ by exactly one key, for floats as for integers.

use std::rc::Rc;

use fsm_runtime::{Percent, Time};

use crate::ir::{Type, Value};

pub type Key = i64;

pub const FAR: Key = f32::INFINITY.to_bits() as Key;
/// One key for every NaN, beyond all the ordered floats.
pub const NAN: Key = FAR + 1;

/// Closed ranges of keys, in order and without overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct Set(Rc<[(Key, Key)]>);

pub fn is_float(ty: Type) -> bool {
    matches!(ty, Type::F32 | Type::Percent)
}

pub fn key_of(value: Value) -> Key {
    match value {
        Value::F32(value) if value.is_nan() => NAN,
        Value::F32(value) if value < 0.0 => -Key::from(value.abs().to_bits()),
        Value::F32(value) => Key::from(value.abs().to_bits()),
        Value::Percent(value) => key_of(Value::F32(value.get())),
        Value::Time(value) => value.as_units() as Key,
        _ => value.as_f64() as Key,
    }
}

pub fn value_at(ty: Type, key: Key) -> Value {
    let float = f32::from_bits(key.unsigned_abs() as u32).copysign(key as f32);
    match ty {
        Type::Bool => Value::Bool(key != 0),
        Type::I32 => Value::I32(key as i32),
        Type::U32 => Value::U32(key as u32),
        Type::F32 | Type::Distance => Value::F32(float),
        Type::Time => Value::Time(Time::from_units(key as u64)),
        Type::Percent => Value::Percent(Percent::new(float)),
        Type::Enum(id) => Value::Enum(id, key as u32),
        Type::F64 | Type::Host(_) => ty.default_value(),
    }
}

impl Set {
    pub fn of(ranges: impl IntoIterator<Item = (Key, Key)>) -> Self {
        let mut joined: Vec<(Key, Key)> = Vec::new();
        for (low, high) in ranges.into_iter().filter(|(low, high)| low <= high) {
            match joined.last_mut() {
                Some(last) if last.1 + 1 == low => last.1 = high,
                _ => joined.push((low, high)),
            }
        }
        Self(joined.into())
    }

    pub fn range(low: Key, high: Key) -> Self {
        Self(if low <= high { Rc::new([(low, high)]) } else { Rc::new([]) })
    }

    pub fn only(key: Key) -> Self {
        Self::range(key, key)
    }

    /// The lowest key and the highest.
    pub fn ends(&self) -> Option<(Key, Key)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    pub fn last_up_to(&self, most: Key) -> Option<Key> {
        self.0.iter().rfind(|range| range.0 <= most).map(|range| range.1.min(most))
    }

    pub fn contains(&self, key: Key) -> bool {
        self.0.iter().any(|&(low, high)| low <= key && key <= high)
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().any(|a| other.0.iter().any(|b| a.0 <= b.1 && b.0 <= a.1))
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.0.iter().all(|b| self.0.iter().any(|a| a.0 <= b.0 && b.1 <= a.1))
    }

    pub fn range_count(&self) -> usize {
        self.0.len()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self::of(self.0.iter().flat_map(|a| other.0.iter().map(|b| (a.0.max(b.0), a.1.min(b.1)))))
    }

    pub fn complement(&self) -> Self {
        let mut gaps = Vec::new();
        let mut next = Some(Key::MIN);
        for &(low, high) in self.0.iter() {
            gaps.extend(next.zip(low.checked_sub(1)));
            next = high.checked_add(1);
        }
        Self::of(gaps.into_iter().chain(next.map(|low| (low, Key::MAX))))
    }

    /// A member that reads well in a message: a round number near the middle, or else near the
    /// end that a guard has set. `whole` is all that the value could be.
    pub fn example(&self, ty: Type, whole: &Self) -> Option<Key> {
        let &(low, high) = self.0.iter().find(|range| range.1 >= 0).or(self.0.last())?;
        let unit = match ty {
            Type::I32 | Type::U32 | Type::F32 | Type::Percent => 1.0,
            Type::Time => Time::UNITS_PER_SEC as f64,
            _ => return Some(low),
        };
        let (least, most) = whole.ends()?;
        let number = |key| value_at(ty, key).as_f64() / unit;
        let aim = match (low > least, high < most.min(if is_float(ty) { FAR } else { most })) {
            (true, true) => (number(low) + number(high)) / 2.0,
            (true, false) => number(low),
            (false, true) => number(high),
            (false, false) => 0.0,
        };
        let key = |number: f64| match ty {
            Type::F32 | Type::Percent => key_of(Value::F32(number as f32)),
            _ => (number * unit).round() as Key,
        };
        let rounded = [1.0, 10.0, 100.0, 1000.0].into_iter().flat_map(|scale: f64| {
            let nearest = (aim * scale).round();
            [nearest, nearest + 1.0, nearest - 1.0].map(|number| key(number / scale))
        });
        rounded.chain([low]).find(|key| (low..=high).contains(key))
    }
}
