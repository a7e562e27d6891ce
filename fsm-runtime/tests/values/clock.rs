use fsm_runtime::support::{Clock, PackedClock, SensorCache, Time, Timer};

use crate::units;

pub fn due_in(delay: u64) -> Clock {
    let mut clock = Clock::ZERO;
    clock.start(Time::ZERO, units(delay));
    clock
}

pub fn parked() -> Clock {
    let mut clock = Clock::ZERO;
    clock.park();
    clock
}

#[test]
fn a_clock_is_due_on_the_dot_and_then_tells_how_late_it_is() {
    let mut clock = Clock::ZERO;
    clock.start(units(3), units(10));
    clock.advance(units(6));
    assert_eq!(
        (clock.is_due(), clock.until(Time::ZERO), clock.elapsed()),
        (false, units(1), units(0))
    );
    clock.advance(units(1));
    assert!(clock.is_due());
    clock.advance(units(5));
    assert_eq!((clock.until(Time::ZERO), clock.elapsed()), (units(0), units(5)));
    assert!(clock.has_reached(units(5)) && !clock.has_reached(units(6)));
    assert_eq!([9, 2].map(|dt| clock.overshoot(units(1), units(dt))), [4, 2].map(units));
}

#[test]
fn the_longest_delay_comes_due_and_the_reading_saturates() {
    let mut clock = due_in(u64::MAX);
    assert!(!clock.is_parked());
    clock.advance_unless_parked(Time::MAX - units(1));
    assert!(!clock.is_due());
    clock.advance(units(1));
    assert!(clock.is_due());
    (0..3).for_each(|_| clock.advance(Time::MAX));
    assert_eq!(clock.elapsed(), Time::MAX);
}

#[test]
fn the_tag_and_the_reading_leave_each_other_alone() {
    fn change<const TAG: u32, const BITS: u32>(clock: &mut PackedClock<TAG, BITS>, way: usize) {
        match way {
            0 => clock.start(Time::ZERO, Time::MAX),
            1 => (0..3).for_each(|_| clock.advance(Time::MAX)),
            2 => clock.next_beat(units(7)),
            3 => clock.park(),
            _ => assert!(clock.sustain(true, Time::ZERO)),
        }
    }
    fn check<const TAG: u32, const BITS: u32>() {
        for tag in 0..1 << TAG {
            let (mut tagged, mut plain) = (PackedClock::<TAG, BITS>::ZERO, Clock::ZERO);
            tagged.set_tag(tag);
            for way in 0..5 {
                change(&mut tagged, way);
                change(&mut plain, way);
                assert_eq!((tagged.tag(), tagged.reading()), (tag, plain.reading()));
                assert_eq!(tagged.is_parked(), plain.is_parked());
                assert_eq!(tagged.tag_and_sign(), 2 * tag as usize + usize::from(!plain.is_due()));
            }
        }
    }
    check::<7, 0>();
    check::<4, 3>();
}

#[test]
fn one_clock_stands_for_each_clock_of_a_timeline() {
    let times = [4, 10, 16].map(units);
    let (mut timeline, mut own) = (PackedClock::<5, 2>::ZERO, [4, 10, 16].map(due_in));
    timeline.set_tag(31);
    timeline.start(Time::ZERO, times[0]);
    for dt in [3, 8, 0, 5, u64::MAX, u64::MAX, u64::MAX].map(units) {
        timeline.advance(dt);
        for (phase, clock) in own.iter_mut().enumerate() {
            clock.advance_unless_parked(dt);
            assert_eq!(timeline.of_phase(phase, &times).reading(), clock.reading());
            assert_eq!(timeline.is_due_in(phase), clock.is_due());
            if clock.is_due() {
                clock.park();
                if phase < 2 { timeline.next_phase(units(6)) } else { timeline.park() }
            }
        }
    }
    assert!(timeline.plain().is_parked() && timeline.tag() == 31);
}

#[test]
fn a_parked_clock_never_comes_due() {
    let mut clock = parked();
    (0..3).for_each(|_| clock.advance_unless_parked(Time::MAX));
    assert!(clock.is_parked() && !clock.is_due() && !clock.has_reached(Time::ZERO));
}

#[test]
fn the_next_beat_is_the_first_that_lies_past_now() {
    let wait_after = |(late, period)| {
        let mut clock = Clock::ZERO;
        clock.advance(units(late));
        clock.next_beat(units(period));
        -clock.reading()
    };
    assert_eq!([(0, 10), (9, 10), (10, 10), (37, 10), (5, 0)].map(wait_after), [10, 1, 10, 3, 0]);
}

#[test]
fn a_count_starts_at_the_first_true_step_and_ends_at_a_false_one() {
    let mut clock = parked();
    let fired = [true, true, false, true, true, true, true].map(|guard| {
        clock.advance_unless_parked(units(5));
        clock.sustain(guard, units(10))
    });
    assert_eq!(fired, [false, false, false, false, false, true, true]);
}

#[test]
fn a_timer_counts_down_to_ready_unless_it_is_paused() {
    let mut timer = Timer::READY;
    assert!(timer.is_ready() && !timer.is_running());
    timer.start(units(10));
    timer.advance(units(4));
    assert_eq!((timer.remaining(), timer.remaining_after(units(2))), (units(6), units(4)));
    timer.pause();
    timer.advance(Time::MAX);
    assert_eq!((timer.remaining(), timer.is_running(), timer.is_ready()), (units(6), false, false));
    timer.resume();
    timer.advance(Time::MAX);
    assert_eq!(timer, Timer::READY);
}

#[test]
fn start_and_stop_clear_a_pause() {
    let mut timer = Timer::READY;
    timer.pause();
    assert!(timer.is_ready());
    timer.start(Time::MAX);
    assert!(timer.is_running() && timer.remaining() == Time::MAX);
    timer.pause();
    timer.stop();
    assert_eq!(timer, Timer::READY);
}

#[test]
fn an_answer_is_kept_until_its_period_ends_however_late_it_was_asked_for() {
    let mut sensor = SensorCache::new(units(10), 0);
    assert_eq!(sensor.answer(), None);
    sensor.advance(units(37));
    assert_eq!(sensor.keep(units(10), 'a'), 'a');
    sensor.advance(units(2));
    assert_eq!(sensor.answer(), Some('a'));
    sensor.advance(units(1));
    assert_eq!(sensor.answer(), None);
}
