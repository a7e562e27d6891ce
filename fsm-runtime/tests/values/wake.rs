use fsm_runtime::support::Truth::{Either, False, True};
use fsm_runtime::support::{Clock, SensorCache, Time, Timer, Wake};

use crate::clock::{due_in, parked};
use crate::units;

/// What `ask` gives, and the wake that it leaves, in units.
fn asked<T>(ask: impl FnOnce(&mut Wake) -> T) -> (T, Option<u64>) {
    let mut wake = Wake::NEVER;
    (ask(&mut wake), wake.finish().map(Time::as_units))
}

#[test]
fn truth_is_three_valued_and_stops_early() {
    let all = [False, Either, True];
    for (a, left) in all.into_iter().enumerate() {
        assert_eq!(!left, all[2 - a]);
        for (b, right) in all.into_iter().enumerate() {
            assert_eq!((left.and(|| right), left.or(|| right)), (all[a.min(b)], all[a.max(b)]));
        }
    }
    assert_eq!((False.and(|| unreachable!()), True.or(|| unreachable!())), (False, True));
}

#[test]
fn the_earliest_wake_wins() {
    assert_eq!(asked(|wake| wake.if_possible(False)).1, None);
    assert_eq!(asked(|wake| wake.if_possible(Either)).1, Some(0));
    assert_eq!(asked(|wake| [5, 3, 9].map(|time| wake.within(units(time)))).1, Some(3));
    assert_eq!(asked(|wake| wake.within(Time::MAX)).1, Some(Time::MAX.as_units()));
}

#[test]
fn a_clock_wakes_only_while_it_has_yet_to_reach_its_mark() {
    let reached = |clock, mark| asked(|wake| wake.reached(clock, units(mark)));
    assert_eq!(reached(due_in(7), 2), (false, Some(9)));
    assert_eq!(reached(Clock::ZERO, 0), (true, None));
    assert_eq!(reached(parked(), 0), (false, None));
}

#[test]
fn a_count_sleeps_only_while_it_agrees_with_its_guard() {
    let count = |clock, guard| asked(|wake| wake.sustained(clock, guard, units(4)));
    assert_eq!(count(parked(), False), (False, None));
    assert_eq!(count(Clock::ZERO, True), (False, Some(4)));
    let unsettled =
        [(parked(), True), (parked(), Either), (Clock::ZERO, False), (Clock::ZERO, Either)];
    assert_eq!(unsettled.map(|(clock, guard)| count(clock, guard).1), [Some(0); 4]);
}

#[test]
fn a_kept_answer_is_good_until_its_period_ends() {
    let mut sensor = SensorCache::new(units(10), 0);
    assert_eq!(asked(|wake| wake.kept(&sensor, units(10))), (None, Some(0)));
    sensor.keep(units(10), true);
    sensor.advance(units(3));
    assert_eq!(asked(|wake| wake.kept(&sensor, units(10))), (Some(true), Some(7)));
    assert_eq!(asked(|wake| wake.kept(&sensor, Time::ZERO)), (None, Some(0)));
}

#[test]
fn a_rising_time_wakes_on_the_unit_at_which_its_test_turns() {
    assert_eq!(asked(|wake| wake.at_least(units(3), units(5))), (False, Some(2)));
    assert_eq!(asked(|wake| wake.at_least(units(5), units(5))), (True, None));
    assert_eq!(asked(|wake| wake.above(units(5), units(5))), (False, Some(1)));
    assert_eq!(asked(|wake| wake.above(Time::MAX, Time::MAX)), (False, None));
}

#[test]
fn only_a_running_timer_wakes() {
    let mut timer = Timer::READY;
    assert_eq!(asked(|wake| wake.ready(timer)), (True, None));
    timer.start(units(8));
    assert_eq!(asked(|wake| wake.ready(timer)), (False, Some(8)));
    timer.pause();
    assert_eq!(asked(|wake| wake.ready(timer)), (False, None));
}

#[test]
fn a_search_finds_the_very_unit_at_which_a_test_changes() {
    for turn in [1, 2, 3, 1000, Time::MAX.as_units()] {
        assert_eq!(asked(|wake| wake.monotone(|t| t >= units(turn))), (False, Some(turn)));
        assert_eq!(asked(|wake| wake.monotone(|t| t < units(turn))), (True, Some(turn)));
    }
    assert_eq!(asked(|wake| wake.monotone(|_| true)), (True, None));
    let with_earlier_wake = asked(|wake| {
        wake.within(units(4));
        wake.monotone(|t| t >= units(9))
    });
    assert_eq!(with_earlier_wake, (False, Some(4)));
}
