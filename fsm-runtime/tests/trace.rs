//! Traces as lines of text, and the ready logger.

use std::cell::RefCell;

use fsm_runtime::support::{Clock, Legend, Note};
use fsm_runtime::trace::{Trace, Tracer, Value};
use fsm_runtime::{Percent, Time};

static LEGEND: Legend<&str> = Legend {
    states: &["Guard", "Alive", "Alive.Idle"],
    files: &["guard.fsm"],
    rules: &[(2, 0, 7, "after 2s when calm -> Pick"), (1, 0, 9, "else -> Idle")],
    first_branch: 1,
    chart: "",
};

fn line(note: Note<'_>) -> String {
    let mut line = String::new();
    LEGEND.tell(&mut |trace: &Trace<'_>| line = trace.to_string(), note);
    line
}

#[test]
fn a_verdict_names_its_rule_and_its_reason() {
    let (mut running, mut parked) = (Clock::ZERO, Clock::ZERO);
    running.start(Time::from_millis(500), Time::from_secs(2));
    parked.park();
    let reasons = [
        (Note::Fired(0), "fired"),
        (Note::Held(0), "holds"),
        (Note::False(0, "calm"), "`calm` is false"),
        (Note::NotDue(0, running, Time::ZERO), "1.5s to go"),
        (Note::NotDue(0, parked, Time::ZERO), "has fired already"),
        (Note::NoWay(0), "no branch is open"),
    ];
    for (note, reason) in reasons {
        let expected = format!("Guard: `after 2s when calm -> Pick` (guard.fsm:7): {reason}");
        assert_eq!(line(note), expected);
    }
    assert_eq!(line(Note::Fired(1)), "Guard: `else -> Idle` (guard.fsm:9): taken");
}

#[test]
fn values_read_as_they_are_written() {
    let floats = [2.0, -0.25, f32::INFINITY, f32::NAN, 1e30].map(Value::F32);
    assert_eq!(line(Note::Action("aim", &floats)), "Guard: call aim(2, -0.25, far, NaN, 1e30)");
    let others = [Value::Percent(Percent::new(25.0)), Value::Other(&Some(3)), Value::Bool(true)];
    assert_eq!(line(Note::Event("Hit", &others)), "Guard: event Hit(25%, Some(3), true)");
    assert_eq!(line(Note::Event("Hit", &[])), "Guard: event Hit");
}

thread_local!(static LINES: RefCell<Vec<String>> = RefCell::default());

macro_rules! keep {
    ($($format:tt)*) => { LINES.with_borrow_mut(|lines| lines.push(format!($($format)*))) };
}

trait Host {
    fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer>;
}

struct Brief;
struct Wordy;

impl Host for Brief {
    fsm_runtime::log_traces!(keep);
}

impl Host for Wordy {
    fsm_runtime::log_traces!(keep, all);
}

#[test]
fn the_logger_gives_the_news_or_everything() {
    let logged = |host: &mut dyn Host| {
        for note in [Note::Step(Time::from_millis(16)), Note::Held(0), Note::Entered(2)] {
            LEGEND.tell(host.fsm_tracer().unwrap(), note);
        }
        LINES.take()
    };
    assert_eq!(logged(&mut Brief), ["Guard: enter Alive.Idle"]);
    let all = logged(&mut Wordy);
    assert_eq!((all.len(), &*all[0]), (3, "Guard: step 16ms"));
}
