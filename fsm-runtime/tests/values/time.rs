use std::time::Duration;

use fsm_runtime::{Percent, Time};

use crate::units;

const SECOND: Time = Time::from_secs(1);

#[test]
fn common_frames_add_up_to_a_second_however_they_are_given() {
    for hz in [24, 30, 35, 50, 60, 64, 120, 128, 144, 240] {
        let nanos = (1e9 / f64::from(hz)).round() as u64;
        let frames = [
            Time::frame(hz),
            Time::from_secs_f32(1.0 / hz as f32),
            Time::from_secs_f64(1.0 / f64::from(hz)),
            Duration::from_nanos(nanos).into(),
        ];
        for frame in frames {
            assert_eq!((0..hz).map(|_| frame).sum::<Time>(), SECOND, "{hz} Hz");
        }
    }
    assert_eq!(Time::from_millis(1), units(1008));
}

#[test]
fn conversions_round_to_the_nearest_unit() {
    assert_eq!([11, 13, 0].map(Time::frame), [91_636, 77_538, 0].map(units));
    assert_eq!([2_016_000, 2_016_001, u32::MAX].map(Time::frame), [1, 0, 0].map(units));
    let from_nanos = |nanos| Time::from(Duration::from_nanos(nanos));
    assert_eq!([496, 497, 999_999_999].map(from_nanos), [0, 1, 1_008_000].map(units));
    assert_eq!([4.9e-7, 5e-7].map(Time::from_secs_f64), [0, 1].map(units));
    assert_eq!(Duration::from(units(8)), Duration::from_nanos(7937));
}

#[test]
fn a_duration_holds_any_time_exactly() {
    let counts = (0..3000).chain(1_007_000..1_009_000).chain([Time::MAX.as_units()]);
    for time in counts.map(units) {
        assert_eq!(Time::from(Duration::from(time)), time);
    }
}

#[test]
fn whole_seconds_and_milliseconds_are_cut() {
    let time = SECOND * 2 - units(1);
    assert_eq!((time.as_secs(), time.as_millis()), (1, 1999));
    assert_eq!((SECOND / 4).as_secs_f32(), 0.25);
}

#[test]
fn all_that_is_too_long_is_the_longest_time() {
    assert_eq!(Time::MAX.as_units(), (1 << 56) - 1);
    let too_long = [
        units(1 << 56),
        Time::from_secs(u64::MAX),
        Time::from_millis(u64::MAX),
        Time::from_secs_f32(f32::INFINITY),
        Time::from_secs_f64(1e300),
        Duration::MAX.into(),
        Time::MAX + Time::MAX,
        Time::MAX * 1,
        Time::MAX * u32::MAX,
        SECOND * f32::INFINITY,
        SECOND / 1e-300,
    ];
    assert_eq!(too_long, [Time::MAX; 11]);
}

#[test]
fn all_that_is_negative_or_no_number_is_zero() {
    let nothing = [
        Time::from_secs_f32(-1.0),
        Time::from_secs_f32(f32::NAN),
        Time::from_secs_f64(f64::NEG_INFINITY),
        SECOND - Time::MAX,
        SECOND * -3,
        SECOND * f32::NAN,
        Time::ZERO * f64::INFINITY,
        SECOND / 0,
        SECOND / -0.0,
        SECOND / -2,
        SECOND / f64::NAN,
    ];
    assert_eq!(nothing, [Time::ZERO; 11]);
}

#[test]
fn scaling_rounds_halves_up_and_only_once() {
    assert_eq!([1, 3, 5].map(|count| units(count) / 2), [1, 2, 3].map(units));
    assert_eq!(0.5 * units(5), units(3));
    assert_eq!(units(1) * 0.5_f64.next_down(), Time::ZERO);
    assert_eq!(units((1 << 52) + 1) * 1, units((1 << 52) + 1));
}

#[test]
fn a_time_is_written_as_in_a_machine() {
    let times = [Time::ZERO, units(1), SECOND / 4, Time::frame(60), SECOND * 90, SECOND + units(1)];
    let texts = ["0s", "0.001ms", "250ms", "16.6667ms", "90s", "1.000001s"];
    assert_eq!(times.map(|time| time.to_string()), texts);
}

#[test]
fn the_text_of_a_time_reads_back_as_that_time() {
    for time in (0..2_100_000).step_by(97).chain(1_007_990..1_008_010).map(units) {
        let text = time.to_string();
        let secs = match text.strip_suffix("ms") {
            Some(millis) => millis.parse::<f64>().unwrap() / 1000.0,
            None => text.trim_end_matches('s').parse().unwrap(),
        };
        assert_eq!(Time::from_secs_f64(secs), time, "{text}");
    }
}

#[test]
fn width_fill_and_alignment_cover_the_unit() {
    let time = SECOND * 1.5;
    assert_eq!(format!("{time:6}|{time:<6}|{time:*^7}|{time:2}"), "  1.5s|1.5s  |*1.5s**|1.5s");
    assert_eq!(format!("{time:.2}|{time:7.2}|{time:*<7.2}"), "1.50s|  1.50s|1.50s**");
    let share = Percent::new(12.5);
    assert_eq!(format!("{share:7}|{share:<7}|{share:*^9.2}"), "  12.5%|12.5%  |*12.50%**");
}

#[test]
fn a_percentage_scales_as_its_fraction_does() {
    let quarter = Percent::new(25.0);
    assert_eq!((quarter.get(), quarter.as_fraction()), (25.0, 0.25));
    assert_eq!((quarter * 8.0, 8.0 * quarter), (2.0, 2.0));
    assert_eq!([quarter * SECOND, SECOND * quarter], [Time::from_millis(250); 2]);
    assert_eq!(Percent::FULL - quarter + quarter, Percent::FULL);
    assert_eq!(SECOND * (Percent::ZERO - quarter), Time::ZERO);
    // The fraction is an `f32`, which is a little over a tenth.
    assert_eq!(units(1_000_000_000) * Percent::new(10.0), units(100_000_001));
}
