//! What a recorder keeps, and that the page's script reads back just that.

use std::collections::BTreeSet;

use fsm_interpreter::testing::run_test_traced;
use fsm_lang::Time;
use fsm_lang::record::{Agent, Recorder, Shape};
use fsm_lang::trace::{Kind, Trace, Tracer, Verdict};
use fsm_visual_tests::play;
use serde_json::{Value, json};

use crate::programs;
use crate::tools::{node_script, output_of, scratch_file};

#[test]
fn only_the_last_seconds_are_kept() {
    let mut recorder = Recorder::new("").keep(Time::from_secs(5));
    for frames in 1..=2000 {
        recorder.end_frame(Time::frame(60));
        let kept = frames - recorder.frames_dropped();
        assert!((frames.min(300)..=300 + 64).contains(&kept), "{kept} of {frames}");
    }
}

#[test]
fn one_long_frame_keeps_those_before_it() {
    let mut recorder = Recorder::new("");
    (0..640).for_each(|_| recorder.end_frame(Time::frame(60)));
    recorder.end_frame(Time::from_secs(120));
    assert_eq!(recorder.frames_dropped(), 0);
    // Frames that are all long are still dropped.
    (0..640).for_each(|_| recorder.end_frame(Time::from_secs(120)));
    assert!(recorder.frames_dropped() > 1200);
}

#[test]
fn memory_stays_within_the_limit() {
    let empty_page = Recorder::new("").to_html().len();
    for limit in [0, 1000, 200_000] {
        let mut recorder = Recorder::new("").memory_limit(limit);
        // Neither agents that come and go nor texts that never repeat may pile up.
        for frame in 0..3000 {
            let agent = recorder.agent(format!("spark {frame}"));
            agent.draw(Shape::label([0.0, 0.0], frame.to_string().repeat(frame % 200)));
            drop(agent);
            recorder.end_frame(Time::frame(60));
            assert!(recorder.memory_used() <= limit);
        }
        assert!(recorder.frames_dropped() > 0 && recorder.memory_used() + 1000 > limit * 3 / 4);
        assert!(recorder.to_html().len() <= empty_page + 100 + limit * 3 / 2);
    }
}

#[test]
fn a_frame_of_an_agent_takes_little_room() {
    let mut recorder = Recorder::new("");
    play(&mut recorder, 10, 1000);
    assert!(recorder.memory_used() < 10 * 1000 * 64, "{}", recorder.memory_used());
}

#[test]
fn a_recorder_and_its_agents_can_live_on_other_threads() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    let _ = (is_shareable::<Recorder>, is_shareable::<Agent>);
    let mut recorder = Recorder::new("");
    let agent = recorder.agent("far away");
    std::thread::spawn(move || agent.draw(Shape::point([3.0, 4.0]))).join().unwrap();
    recorder.end_frame(Time::ZERO);
    assert!(recorder.to_html().contains(r#""bounds":[3.0,4.0,3.0,4.0]"#));
}

/// As `page/records.js` gives it, but for how numbers are spelled.
fn expected(kind: Kind<'_>) -> Value {
    let shown = |values: &[_]| Vec::from_iter(values.iter().map(fsm_lang::trace::Value::to_string));
    let (kind, id, text, values) = match kind {
        Kind::Start { .. } => ("start", 0, "", vec![]),
        Kind::Step { .. } => ("step", 0, "", vec![]),
        Kind::Stop { .. } => ("stop", 0, "", vec![]),
        Kind::Entered { state, .. } => ("entered", state.id, "", vec![]),
        Kind::Exited { state, .. } => ("exited", state.id, "", vec![]),
        Kind::Event { name, arguments: all, .. } => ("event", 0, name, shown(all)),
        Kind::Action { name, arguments: all, .. } => ("action", 0, name, shown(all)),
        Kind::Suspended { state, .. } => ("suspended", state.id, "", vec![]),
        Kind::Resumed { state, .. } => ("resumed", state.id, "", vec![]),
        Kind::PassedOver { state, .. } => ("passedOver", state.id, "", vec![]),
        Kind::Deferred { name, state, .. } => ("deferred", state.id, name, vec![]),
        Kind::Dropped { name, .. } => ("dropped", 0, name, vec![]),
        Kind::Read { rule, text, value, .. } => ("read", rule.id, text, shown(&[value])),
        Kind::Tried { rule, verdict, .. } => match verdict {
            Verdict::Fired => ("fired", rule.id, "", vec![]),
            Verdict::Held => ("held", rule.id, "", vec![]),
            Verdict::Spent => ("spent", rule.id, "", vec![]),
            Verdict::NoWay => ("noWay", rule.id, "", vec![]),
            Verdict::Weighed => ("weighed", rule.id, "", vec![]),
            Verdict::Capped => ("capped", rule.id, "", vec![]),
            Verdict::False { part, .. } => ("false", rule.id, part, vec![]),
            Verdict::Waiting { remaining, .. } => {
                return json!(["waiting", rule.id, "", [remaining.to_string()]]);
            }
            other => panic!("the recorder has to learn of {other:?}"),
        },
        other => panic!("the recorder has to learn of {other:?}"),
    };
    json!([kind, id, text, values])
}

#[test]
fn the_page_reads_back_each_trace_of_the_corpus() {
    let Some(mut command) = node_script("read-back.js") else { return };
    let mut recorder = Recorder::new("").keep(Time::MAX);
    let mut frames = Vec::new();
    let folders = ["additions", "games", "reports", "semantics"];
    for (program, sources) in folders.into_iter().flat_map(programs) {
        for test in &program.tests {
            let mut agent = recorder.agent(&test.name);
            let (mut traces, mut active, mut steps) = (Vec::new(), BTreeSet::from([0]), 0);
            let mut end_frame = |traces: Vec<Value>, active: &BTreeSet<u32>| {
                frames.push(json!({ "name": test.name, "traces": traces, "active": active }));
                recorder.end_frame(Time::frame(60));
            };
            _ = run_test_traced(&program, test, &sources, &mut |trace: &Trace<'_>| {
                steps += usize::from(matches!(trace.kind, Kind::Step { .. }));
                match trace.kind {
                    _ if steps > 100 => return,
                    Kind::Step { .. } => end_frame(std::mem::take(&mut traces), &active),
                    Kind::Entered { state, .. } => _ = active.insert(state.id),
                    Kind::Exited { state, .. } => _ = active.remove(&state.id),
                    Kind::Stop { .. } => active.clear(),
                    _ => {}
                }
                traces.push(expected(trace.kind));
                agent.trace(trace);
            });
            drop(agent);
            end_frame(traces, &active);
        }
    }
    let page = scratch_file("corpus.html", &recorder.to_html());
    command.arg(page).arg(scratch_file("corpus.json", &json!(frames).to_string()));
    assert_eq!(output_of(&mut command).trim(), format!("{} frames agree", frames.len()));
}
