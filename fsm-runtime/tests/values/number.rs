use fsm_runtime::support::*;

use crate::units;

#[test]
fn integer_division_cuts_towards_zero_and_never_traps() {
    let pairs = [(7, 2), (-7, 2), (7, -2), (7, 0), (i32::MIN, -1)];
    assert_eq!(pairs.map(|(a, b)| div_i32(a, b)), [3, -3, -3, 0, i32::MAX]);
    assert_eq!(pairs.map(|(a, b)| rem_i32(a, b)), [1, -1, 1, 0, 0]);
    assert_eq!([div_u32(7, 2), div_u32(7, 0), rem_u32(7, 2), rem_u32(7, 0)], [3, 0, 1, 0]);
}

#[test]
fn floats_and_times_have_remainders() {
    assert_eq!(rem_f32(-5.5, 2.0), -1.5);
    assert!(rem_f32(1.0, 0.0).is_nan());
    assert_eq!([4, 0].map(|by| rem_time(units(7), units(by))), [3, 0].map(units));
}

#[test]
fn min_and_max_give_the_first_unless_the_second_is_beyond_it() {
    for extreme in [min_f32, max_f32] {
        assert!(extreme(f32::NAN, 1.0).is_nan());
        assert_eq!(extreme(1.0, f32::NAN), 1.0);
        assert!(extreme(0.0, -0.0).is_sign_positive() && extreme(-0.0, 0.0).is_sign_negative());
    }
    assert_eq!((min_f32(2.0, 1.0), max_f32(1.0, 2.0)), (1.0, 2.0));
    assert_eq!((min_i32(1, -1), max_u32(1, 2)), (-1, 2));
    assert_eq!([min_time, max_time].map(|extreme| extreme(units(2), units(1))), [1, 2].map(units));
}

#[test]
fn casts_saturate_cut_towards_zero_and_make_nan_zero() {
    let floats = [-1.9, 1.9, 1e20, f32::NEG_INFINITY, f32::NAN];
    assert_eq!(floats.map(f32_to_i32), [-1, 1, i32::MAX, i32::MIN, 0]);
    assert_eq!(floats.map(f32_to_u32), [0, 1, u32::MAX, 0, 0]);
    assert_eq!([-1, i32::MAX].map(i32_to_u32), [0, i32::MAX as u32]);
    assert_eq!([5, u32::MAX].map(u32_to_i32), [5, i32::MAX]);
}

#[test]
fn times_are_cast_in_seconds() {
    assert_eq!([-2, 2].map(i32_to_time), [0, 2].map(Time::from_secs));
    assert_eq!(u32_to_time(u32::MAX).as_secs(), u64::from(u32::MAX));
    assert_eq!([0.5, f32::NAN].map(f32_to_time), [500, 0].map(Time::from_millis));
    let times = [Time::from_secs(2) - units(1), Time::MAX];
    assert_eq!(times.map(time_to_i32), [1, i32::MAX]);
    assert_eq!(times.map(time_to_u32), [1, u32::MAX]);
    assert_eq!(time_to_f32(Time::from_millis(1500)), 1.5);
    assert_eq!(percent_to_f32(Percent::new(25.0)), 0.25);
}
