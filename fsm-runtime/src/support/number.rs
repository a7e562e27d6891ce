//! The language's arithmetic where it differs from Rust's. All of it is `const`, for `Params`.

use crate::{Percent, Time};

macro_rules! integer_division {
    ($($number:ty: $div:ident $rem:ident),*) => {$(
        #[inline]
        pub const fn $div(left: $number, right: $number) -> $number {
            if right == 0 { 0 } else { left.saturating_div(right) }
        }

        #[inline]
        pub const fn $rem(left: $number, right: $number) -> $number {
            if right == 0 { 0 } else { left.wrapping_rem(right) }
        }
    )*};
}

integer_division!(i32: div_i32 rem_i32, u32: div_u32 rem_u32);

#[inline]
pub const fn rem_f32(left: f32, right: f32) -> f32 {
    left % right
}

#[inline]
pub const fn rem_time(left: Time, right: Time) -> Time {
    match left.as_units().checked_rem(right.as_units()) {
        Some(units) => Time::from_units(units),
        None => Time::ZERO,
    }
}

// `f32::min` treats NaN and signed zeros differently when folded and when run.
macro_rules! extremes {
    ($($number:ty $([$key:ident])?: $min:ident $max:ident),*) => {$(
        #[inline]
        pub const fn $min(first: $number, second: $number) -> $number {
            if second$(.$key())? < first$(.$key())? { second } else { first }
        }

        #[inline]
        pub const fn $max(first: $number, second: $number) -> $number {
            if second$(.$key())? > first$(.$key())? { second } else { first }
        }
    )*};
}

extremes!(
    i32: min_i32 max_i32,
    u32: min_u32 max_u32,
    f32: min_f32 max_f32,
    Time[as_units]: min_time max_time
);

macro_rules! conversions {
    ($($name:ident($value:ident: $from:ty) -> $to:ty = $body:expr;)*) => {$(
        #[inline]
        pub const fn $name($value: $from) -> $to {
            $body
        }
    )*};
}

conversions! {
    i32_to_u32(value: i32) -> u32 = max_i32(value, 0) as u32;
    i32_to_f32(value: i32) -> f32 = value as f32;
    i32_to_f64(value: i32) -> f64 = value as f64;
    i32_to_time(value: i32) -> Time = u32_to_time(i32_to_u32(value));
    u32_to_i32(value: u32) -> i32 = min_u32(value, i32::MAX as u32) as i32;
    u32_to_f32(value: u32) -> f32 = value as f32;
    u32_to_f64(value: u32) -> f64 = value as f64;
    u32_to_time(value: u32) -> Time = Time::from_secs(value as u64);
    f32_to_i32(value: f32) -> i32 = value as i32;
    f32_to_u32(value: f32) -> u32 = value as u32;
    f32_to_f64(value: f32) -> f64 = value as f64;
    f32_to_time(value: f32) -> Time = Time::from_secs_f32(value);
    time_to_i32(value: Time) -> i32 = u32_to_i32(time_to_u32(value));
    time_to_u32(value: Time) -> u32 = value.as_secs() as f64 as u32;
    time_to_f32(value: Time) -> f32 = value.as_secs_f32();
    // In units: `f64` is only used for shares, where the unit cancels out.
    time_to_f64(value: Time) -> f64 = value.as_units() as f64;
    percent_to_f32(value: Percent) -> f32 = value.as_fraction();
    percent_to_f64(value: Percent) -> f64 = value.get() as f64;
}

/// `factor * time`, with the operands in the order in which they are worked out.
#[inline]
pub const fn scale_time(factor: f64, time: Time) -> Time {
    time.mul_f64(factor)
}

#[inline]
pub const fn sign_i32(value: i32) -> i32 {
    value.signum()
}

/// Unlike `f32::signum`, this is 0 for either zero and for NaN.
#[inline]
pub const fn sign_f32(value: f32) -> f32 {
    ((value > 0.0) as i8 - (value < 0.0) as i8) as f32
}

/// How many whole `tick`s fit in `time`.
#[inline]
pub const fn ticks(time: Time, tick: Time) -> u32 {
    match time.as_units().checked_div(tick.as_units()) {
        Some(count) if count > u32::MAX as u64 => u32::MAX,
        Some(count) => count as u32,
        None => 0,
    }
}
