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
}

pub fn start<M: Restorable>(setting: &Setting) -> Box<dyn Saves> {
    // These machines have no file, which hot reload would report.
    fsm_lang::live::on_notice(|_| {});
    Box::new(Single::<M>::start(setting))
}

impl<M: Restorable> Saves for Single<M> {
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
        let save = self.save();
        let (mut live, _) = Live::<M>::restore(&mut self.body, &save).unwrap();
        let fired = match next {
            Move::Send(event, fields) => Some(live.send(&mut self.body, M::event(*event, fields))),
            Move::Step(dt) => {
                live.step(&mut self.body, *dt);
                None
            }
            _ => return self.play(next),
        };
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
