use fsm_runtime::support::{Dice, Pick, SensorCache, Time, chance, weighted_branch};

use crate::units;

const ALMOST_ONE: f32 = 1.0_f32.next_down();

fn no_draw() -> f32 {
    panic!("this must not draw")
}

#[test]
fn draws_are_the_top_24_bits_of_splitmix64() {
    let mut dice = Dice::new(0);
    for output in [0xE220_A839_7B1D_CDAF_u64, 0x6E78_9E6A_A1B9_65F4, 0x06C4_5D18_8009_454F] {
        assert_eq!(dice.draw(None), (output >> 40) as f32 / 16_777_216.0);
    }
}

#[test]
fn a_roll_from_the_host_is_clamped_and_leaves_the_generator_alone() {
    let mut dice = Dice::new(9);
    let rolls = [0.25, -1.0, -0.0, f32::NAN, 1.0, f32::INFINITY];
    let expected = [0.25, 0.0, 0.0, 0.0, ALMOST_ONE, ALMOST_ONE];
    assert_eq!(rolls.map(|roll| dice.draw(Some(roll)).to_bits()), expected.map(f32::to_bits));
    assert_eq!(dice, Dice::new(9));
}

#[test]
fn a_chance_of_zero_never_comes_up_and_one_always_does() {
    assert!(!chance(0.0, 0.0) && !chance(0.5, 0.5) && !chance(f32::NAN, 0.0));
    assert!(chance(1.0, ALMOST_ONE));
}

#[test]
fn a_range_reaches_its_end_only_if_it_is_inclusive() {
    let draws = [0.0, 0.5, ALMOST_ONE];
    assert_eq!(draws.map(|u| i32::pick(-2, 2, false, || u)), [-2, 0, 1]);
    assert_eq!(draws.map(|u| u32::pick(1, 6, true, || u)), [1, 4, 6]);
    assert_eq!(draws.map(|u| Time::pick(units(4), units(8), false, || u)), [4, 6, 7].map(units));
    assert_eq!(f32::pick(2.0, 4.0, false, || 0.25), 2.5);
}

#[test]
fn the_widest_ranges_do_not_overflow() {
    assert_eq!(i32::pick(i32::MIN, i32::MAX, true, || 0.5), 0);
    assert_eq!(i32::pick(i32::MIN, i32::MAX, true, || ALMOST_ONE), i32::MAX - 255);
    assert_eq!(u32::pick(0, u32::MAX, true, || ALMOST_ONE), u32::MAX - 255);
    assert_eq!(Time::pick(Time::ZERO, Time::MAX, true, || 0.5), units(1 << 55));
}

#[test]
fn a_range_that_ends_at_or_before_its_start_does_not_draw() {
    assert_eq!(i32::pick(3, 3, true, no_draw), 3);
    assert_eq!(u32::pick(3, 1, false, no_draw), 3);
    assert_eq!(f32::pick(3.0, 3.0, false, no_draw), 3.0);
    assert_eq!(Time::pick(units(3), units(2), true, no_draw), units(3));
}

#[test]
fn random_takes_the_first_branch_whose_running_weight_exceeds_the_mark() {
    let branch = |u| weighted_branch(&[0.0, 1.0, -5.0, f64::NAN, 3.0, 0.0], || u).unwrap();
    assert_eq!([0.0, 0.24, 0.25, ALMOST_ONE].map(branch), [1, 1, 4, 4]);
    assert_eq!(weighted_branch(&[0.0, -1.0, f64::NAN], no_draw), None);
    for u in [0.0, 0.5] {
        assert_eq!(weighted_branch(&[1.0, f64::INFINITY, 1.0], || u), Some(1));
    }
}

#[test]
fn random_draws_even_for_a_single_open_branch() {
    let mut dice = Dice::new(0);
    assert_eq!(weighted_branch(&[0.0, 2.0], || dice.draw(None)), Some(1));
    assert_ne!(dice, Dice::new(0));
}

#[test]
fn the_seed_shortens_the_first_period_of_a_sensor() {
    let first =
        |period, seed| SensorCache::<bool>::new(period, seed).period_end().until(Time::ZERO);
    assert_eq!([0, 1, 2].map(|seed| first(units(1000), seed)), [1000, 382, 764].map(units));
    assert_eq!(first(units(1), 1), units(1));
    assert_eq!(first(Time::MAX, 0), Time::MAX);
}
