//! Makes the recordings that `browser/page.js` looks at.

use fsm_interpreter::testing::run_test_traced;
use fsm_lang::Time;
use fsm_lang::record::{Agent, Color, Recorder, Shape};
use fsm_visual_tests::guard::{Event, Guard};
use fsm_visual_tests::{Body, play};

use crate::tools::{browser_script, output_of, scratch_file};

const MARKUP: &str = "</script><b>\"x\" --> <!-- <script>";

fsm_lang::fsm! {
    /// </script><b>"x" --> <!-- <script>
    machine Lamp {
        state Off { after 2s -> On; }
        state On { after 2s -> Off; }
    }
}

struct Socket(Agent);

impl lamp::Host for Socket {
    fn fsm_tracer(&mut self) -> Option<&mut dyn fsm_lang::trace::Tracer> {
        Some(&mut self.0)
    }
}

/// The thief stands behind the guard from frame 50, and before it from frame 100. The guard hears
/// a noise in frame 150 and dies in frame 170. The latecomer is traced from frame 20 on.
fn story(mut recorder: Recorder) -> Recorder {
    let dt = Time::from_millis(20);
    recorder.scenery(Shape::rect([-10.0, -10.0], [10.0, 10.0]));
    let (mut socket, mut body) = (Socket(recorder.agent(MARKUP)), Body::new(None));
    body.agent = Some(recorder.agent("guard"));
    let mut late_body = Body::new(None);
    let (mut lamp, mut guard) = (lamp::Lamp::start(&mut socket, 0), Guard::start(&mut body, 0));
    let mut latecomer = Guard::start(&mut late_body, 0);
    for frame in 0..200 {
        (body.at, body.heading) = ([0.0; 2], 0.0);
        match frame {
            20 => late_body.agent = Some(recorder.agent("latecomer")),
            50 => body.thief = [-4.5, 0.0],
            100 => body.thief = [4.5, 0.0],
            150 => _ = guard.send(&mut body, Event::Noise { loudness: 0.25 }),
            170 => body.health = 0,
            _ => {}
        }
        lamp.step(&mut socket, dt);
        guard.step(&mut body, dt);
        latecomer.step(&mut late_body, dt);
        body.draw();
        socket.0.draw(Shape::point([-8.0, 8.0]));
        recorder.draw(Shape::label([0.0, -8.0], MARKUP));
        recorder.draw(Shape::ray([0.0, 0.0], [f32::NAN, f32::INFINITY]));
        recorder.draw(Shape::rect([5.0, 5.0], [9.0, 9.0]).filled().color(Color::Red));
        recorder.end_frame(dt);
    }
    recorder
}

fsm_lang::fsm!("src/imp.fsm");

struct Demon {
    agent: Option<Agent>,
    health: i32,
    is_frozen: bool,
}

impl imp::Host for Demon {
    fn health(&self) -> i32 {
        self.health
    }

    fn is_near(&self) -> bool {
        false
    }

    fn is_frozen(&self) -> bool {
        self.is_frozen
    }

    fn fire(&mut self, _: u32) {}

    fn groan(&mut self) {}

    fn fsm_tracer(&mut self) -> Option<&mut dyn fsm_lang::trace::Tracer> {
        Some(self.agent.as_mut()?)
    }
}

/// Three imps of one name, which are stepped only when they have to be. The first sees in frames 10
/// and 130, gets orders in 12, is frozen from 13 to 14, and is hurt in 40. The second sees in 100.
/// The third is recorded from frame 50 on, and freezes there. Frame 5 has too many shapes.
fn imps() -> Recorder {
    use imp::Event::*;
    let (mut recorder, dt) = (Recorder::new("Imps"), Time::from_millis(20));
    let agents = [Some(recorder.agent("imp")), Some(recorder.agent("imp")), None];
    let mut imps = agents.map(|agent| {
        let mut demon = Demon { agent, health: 100, is_frozen: false };
        (imp::Imp::start(&mut demon, 0), demon)
    });
    for frame in 0..200 {
        for (index, (brain, demon)) in imps.iter_mut().enumerate() {
            let events = match (index, frame) {
                (0, 10) => vec![Knock { times: 3 }, See],
                (0, 12) => vec![Order { place: 7 }, Order { place: 8 }],
                (0, 40) => vec![Hurt { amount: 5 }],
                (0, 130) | (1, 100) => vec![See],
                _ => Vec::new(),
            };
            demon.is_frozen = matches!((index, frame), (0, 13..=14) | (2, 49..));
            if (index, frame) == (2, 50) {
                demon.agent = Some(recorder.agent("imp"));
            }
            events.iter().for_each(|&event| _ = brain.send(demon, event));
            let is_due = brain.next_wake(demon).is_some_and(|wake| wake <= dt);
            match is_due || !events.is_empty() || [0, 50].contains(&frame) {
                true => brain.step(demon, dt),
                false => brain.skip(dt),
            }
        }
        let count = if frame == 5 { 1100 } else { 1 };
        (0..count).for_each(|_| recorder.draw(Shape::label([0.0, 0.0], " ".repeat(1000))));
        recorder.end_frame(dt);
    }
    recorder
}

/// Two machines of two regions, each too large for the panel. The active states of "rows" lie far
/// apart, and those of "columns" side by side near the bottom.
fn regions() -> Recorder {
    let states = |rule: fn(usize) -> String| -> String {
        (0..40).map(|n| format!("state S{n} {{ {} }}", rule(n))).collect()
    };
    let row = states(|_| String::new());
    let column = states(|n| format!("after 1s -> S{};", (n + 1) % 40));
    tested([("rows", row), ("columns", column)].map(|(name, region)| {
        let text = format!(
            "machine M {{ parallel P {{ state A {{ {region} }} state B {{ {region} }} }} }}
            test \"\" for M {{ run 35s by 1s; expect true; }}"
        );
        (name, text)
    }))
}

/// The choice opens at the second jump to it for the one agent, and at the first for the other.
fn retries() -> Recorder {
    tested([("second", 0), ("first", 1)].map(|(name, tries)| {
        let text = format!(
            "machine M {{
                var tries: u32 = {tries};
                state A {{
                    after 1s {{
                        if tries < 5 -> Door;
                        tries += 1;
                        -> Door;
                    }}
                }}
                choice Door {{ if tries > 0 -> B; }}
                final B;
            }}
            test \"\" for M {{ step 1s; expect in(B); }}"
        );
        (name, text)
    }))
}

/// One frame, in which each agent has run the test of its own file.
fn tested(files: [(&str, String); 2]) -> Recorder {
    let mut recorder = Recorder::new("Tests");
    let mut agents = Vec::new();
    for (name, text) in files {
        let (program, sources) = fsm_test_support::compile_text(&text);
        let mut agent = recorder.agent(name);
        run_test_traced(&program, &program.tests[0], &sources, &mut agent).unwrap();
        agents.push(agent);
    }
    recorder.end_frame(Time::ZERO);
    recorder
}

#[test]
fn the_page_works_in_a_browser() {
    let Some(mut command) = browser_script("page.js") else { return };
    let mut crowd = Recorder::new("Crowd").keep(Time::from_secs(3));
    play(&mut crowd, 50, 400);
    let short = [1, 2, 12].map(|frames| {
        let mut recorder = Recorder::new("Short");
        play(&mut recorder, 2, frames);
        (format!("frames-{frames}"), recorder)
    });
    let named = [
        ("story", story(Recorder::new(MARKUP))),
        ("downward", story(Recorder::new(MARKUP).y_down())),
        ("crowd", crowd),
        ("imps", imps()),
        ("regions", regions()),
        ("retries", retries()),
        ("empty", Recorder::new("")),
    ];
    for (name, recorder) in named.map(|(name, it)| (name.to_owned(), it)).into_iter().chain(short) {
        scratch_file(&format!("{name}.html"), &recorder.to_html());
    }
    command.args([env!("CARGO_TARGET_TMPDIR"), MARKUP]);
    assert_eq!(output_of(&mut command).trim(), "all seen");
}
