//! Hot reload, with real files. It is one test, because a machine has one watcher in a process.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use drummer::{Drummer, Event, Params, State};
use fsm_lang::live::{Notice, NoticeKind, on_notice};
use fsm_lang::{Live, Time};

include!(concat!(env!("OUT_DIR"), "/drummer.rs"));

const DRUMMER: &str = include_str!("machines/drummer.fsm");
const KIT: &str = include_str!("machines/kit.fsm");

fn file(name: &str) -> PathBuf {
    Path::new(env!("OUT_DIR")).join(name)
}

struct Body {
    params: Params,
    hits: Vec<u32>,
}

impl drummer::Host for Body {
    fn stick(&self) -> Option<u8> {
        Some(7)
    }

    fn hit(&mut self, force: u32, with: Option<u8>) {
        assert_eq!(with, Some(7));
        self.hits.push(force);
    }

    fn params(&self) -> &Params {
        &self.params
    }
}

/// Three drummers: with the defaults, with a variant, and with a value that the game has set.
struct Band {
    players: Vec<(Live<Drummer>, Body)>,
    notices: Receiver<Notice>,
}

impl Band {
    fn new() -> Self {
        let (sender, notices) = channel();
        on_notice(move |notice| drop(sender.send(notice.clone())));
        let players = [Params::DEFAULT, Params::LOUD, Params::LOUD.with_force(9)].map(|params| {
            let mut body = Body { params, hits: Vec::new() };
            (Live::start(&mut body, 0), body)
        });
        Self { players: players.into(), notices }
    }

    fn play(&mut self, millis: u64) -> Vec<u32> {
        let play = |(brain, body): &mut (Live<Drummer>, Body)| {
            brain.step(body, Time::from_millis(millis));
            std::mem::take(&mut body.hits)
        };
        self.players.iter_mut().flat_map(play).collect()
    }

    /// Passes over what a slow machine may see of a file between two writes.
    #[track_caller]
    fn hears(&self, kind: NoticeKind, text: &str) {
        let mut passed = Vec::new();
        while let Ok(notice) = self.notices.recv_timeout(Duration::from_secs(30)) {
            if notice.kind == kind && notice.to_string().contains(text) {
                return;
            }
            passed.push(notice.to_string());
        }
        panic!("no {kind:?} with `{text}`, but {passed:#?}");
    }

    #[track_caller]
    fn refuses(&mut self, text: &str) {
        self.hears(NoticeKind::Refused, text);
        assert_eq!(self.play(1000), [30, 40, 90]);
    }
}

fn write(name: &str, text: &str) {
    fs::write(file(name), text).unwrap();
}

fn replace_by_renaming(name: &str, text: &str) {
    write("draft.tmp", text);
    fs::rename(file("draft.tmp"), file(name)).unwrap();
}

#[test]
fn running_agents_follow_the_files() {
    write("kit.fsm", KIT);
    fs::remove_file(file("drummer.fsm")).unwrap();
    let mut band = Band::new();
    band.hears(NoticeKind::Refused, "drummer.fsm");
    assert_eq!(band.play(1400), [10, 20, 90], "without its file it runs as it was built");

    let tuned = DRUMMER.replace("u32 = 1;", "u32 = 3;").replace("force = 2;", "force = 4;");
    replace_by_renaming("drummer.fsm", &tuned);
    band.hears(NoticeKind::Reloaded, "Drummer");
    assert_eq!(band.players[0].0.next_wake(&band.players[0].1), Some(Time::ZERO));
    assert_eq!(band.play(599), [0; 0]);
    assert_eq!(band.play(1), [30, 40, 90], "the beat is kept, and so is what the game has set");
    assert_eq!(band.players[0].0.vars().beats, 2);

    write("drummer.fsm", &tuned[..tuned.len() / 2]);
    band.refuses("error[syntax]");
    write("drummer.fsm", "");
    band.refuses("the machine `Drummer` is not in this file");
    write("drummer.fsm", &tuned.replace("event Rest;", "event Rest; action bow();"));
    band.refuses("the running game has no action `bow`");
    write("drummer.fsm", &tuned.replace("Rest", "Pause"));
    band.refuses("the running game has no event `Pause`");
    write("drummer.fsm", &tuned.replace("event Rest;", "event Rest(bars: u32);"));
    band.refuses("the event `Rest` has other fields");
    write("drummer.fsm", &tuned.replace("Loud", "Soft"));
    band.refuses("the running game needs the variant `Loud`");
    write("drummer.fsm", &tuned.replace("force", "might"));
    band.refuses("the game sets the param `force` to a value of type `u32`");
    write("kit.fsm", "type Stick = u64;");
    band.refuses("does not have the type `Stick`");
    fs::remove_file(file("kit.fsm")).unwrap();
    band.refuses("error[import]");

    let solo = "state Solo { var held: Stick = stick; tick { held = stick; } after 2s -> Play { hit(beats, held); } }";
    let grown = tuned.replace("final Quiet;", &format!("{solo} final Quiet;"));
    write(
        "drummer.fsm",
        &grown.replace("every 1s {", "when beats == 50 -> Solo { beats += 1; } every 5s {"),
    );
    write("kit.fsm", KIT);
    band.hears(NoticeKind::Reloaded, "Drummer");
    band.players[0].0.vars_mut().beats = 50;
    assert_eq!(band.play(1), [0; 0]);
    band.hears(NoticeKind::Reset, "the rule `Play.every 5s` is new");

    band.players.truncate(1);
    let soloist = &band.players[0].0;
    assert_eq!((soloist.state(), soloist.is_in(State::Play)), (State::Play, false));
    assert!(format!("{soloist:?}").contains("active: [Solo]"));
    assert_eq!((0..200).flat_map(|_| band.play(10)).collect::<Vec<_>>(), [51]);

    let (brain, body) = &mut band.players[0];
    assert!(brain.send(body, Event::Rest) && brain.is_done());
}
