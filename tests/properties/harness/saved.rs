//! Generated code that was compiled with `#[serde]` and `#[live]`, behind a dynamic interface.

use fsm_lang::Live;
use fsm_lang::save::support::Saved;
use fsm_lang::save::{Report, Save};
use fsm_lang::support::ReloadableWith;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::agent::{Agent, Body};
use super::compiled::{Single, Subject};
use super::player::{Move, Setting};
use super::world::World;

type BodyOf<M> = Body<<M as Subject>::Params>;

/// What the build script implements for a machine that it compiles with `#[serde]` and `#[live]`.
pub trait Restorable:
    Subject + Saved + ReloadableWith<BodyOf<Self>> + Serialize + DeserializeOwned
{
    fn restored(body: &mut BodyOf<Self>, save: &Save) -> (Self, Report);
}

pub trait Saves: Agent {
    fn save(&self) -> Save;
    /// Goes on from a copy that has been through JSON or postcard, and is equal.
    fn reload(&mut self, is_compact: bool);
    /// Hands the brain to the interpreter for one move.
    fn play_live(&mut self, next: &Move) -> Option<bool>;
    fn restore(&mut self, save: &Save, is_live: bool) -> Report;
    /// Another agent, which starts on the interpreter from `text`.
    fn unpatched(&self, text: &str, setting: &Setting) -> Box<dyn Patchable>;
}

/// An agent that runs another version of its machine's text.
pub trait Patchable {
    fn world(&mut self) -> &mut World;
    fn play(&mut self, next: &Move) -> Option<bool>;
    fn edit(&mut self, text: &str);
    /// Goes on in generated code, from a save that has been through JSON.
    fn restore_as_compiled(&mut self);
}

struct Unpatched<M: Restorable> {
    /// Until it is restored, only the host of `compiled` is used.
    live: Option<Live<M>>,
    compiled: Single<M>,
}

impl<M: Restorable> Patchable for Unpatched<M> {
    fn world(&mut self) -> &mut World {
        self.compiled.world()
    }

    fn play(&mut self, next: &Move) -> Option<bool> {
        match &mut self.live {
            Some(live) => self.compiled.play_with(live, next),
            None => self.compiled.play(next),
        }
    }

    fn edit(&mut self, text: &str) {
        self.live.iter_mut().for_each(|live| live.fsm_edit(text));
    }

    fn restore_as_compiled(&mut self) {
        let json = serde_json::to_string(&self.live.take().unwrap()).unwrap();
        self.compiled.restore(&serde_json::from_str(&json).unwrap(), false);
    }
}

impl<M: Restorable> Single<M> {
    /// Plays a step or an event on `live`, and any other move on the agent's own brain and host.
    fn play_with(&mut self, live: &mut Live<M>, next: &Move) -> Option<bool> {
        match next {
            Move::Send(event, fields) => {
                return Some(live.send(&mut self.body, M::event(*event, fields)));
            }
            Move::Step(dt) => live.step(&mut self.body, *dt),
            _ => _ = self.play(next),
        }
        None
    }
}

pub fn start<M: Restorable>(setting: &Setting) -> Box<dyn Saves> {
    // These machines have no file, which hot reload would report.
    fsm_lang::live::on_notice(|_| {});
    Box::new(Single::<M>::start(setting))
}

impl<M: Restorable> Saves for Single<M> {
    fn unpatched(&self, text: &str, setting: &Setting) -> Box<dyn Patchable> {
        let mut compiled = self.clone();
        compiled.body.world = setting.world.clone();
        let live = Live::fsm_start_from(text, &mut compiled.body, setting.seed);
        Box::new(Unpatched::<M> { live: Some(live), compiled })
    }

    fn save(&self) -> Save {
        fsm_lang::save::support::save(&self.brain).unwrap()
    }

    fn reload(&mut self, is_compact: bool) {
        let loaded: M = match is_compact {
            true => postcard::from_bytes(&postcard::to_stdvec(&self.brain).unwrap()).unwrap(),
            false => serde_json::from_str(&serde_json::to_string(&self.brain).unwrap()).unwrap(),
        };
        assert!(loaded == self.brain, "loading gave another machine: {:?}", self.save());
        self.brain = loaded;
    }

    fn play_live(&mut self, next: &Move) -> Option<bool> {
        if !matches!(next, Move::Send(..) | Move::Step(_)) {
            return self.play(next);
        }
        let save = self.save();
        let (mut live, _) = Live::<M>::restore(&mut self.body, &save).unwrap();
        let fired = self.play_with(&mut live, next);
        assert!(self.restore(&live.save().unwrap(), false).is_empty());
        fired
    }

    fn restore(&mut self, save: &Save, is_live: bool) -> Report {
        if is_live {
            let (live, report) = Live::<M>::restore(&mut self.body, save).unwrap();
            assert!(self.restore(&live.save().unwrap(), false).is_empty());
            return report;
        }
        let report;
        (self.brain, report) = M::restored(&mut self.body, save);
        report
    }
}
