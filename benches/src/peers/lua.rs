//! Runs `patroller.lua` or `archer.lua` on whichever Lua the binary links.

use mlua::{Function, Lua, ObjectLike, Table};

use crate::games::archer::{Bowman, Event};
use crate::harness::{Body, Contender, Frame, News, Result, checksum};
use crate::patroller::{self, Guard};

const SOUND: &str = "the scripts raise no errors";

/// Agents that live in Lua, and get inputs of type `I`. Lua counts them from 1.
pub struct Scripted<I> {
    agents: usize,
    game: Table,
    step: Function,
    sense: fn(&Table, usize, I) -> mlua::Result<()>,
    digest: fn(&Table, usize) -> mlua::Result<u64>,
    _lua: Lua,
}

pub fn patrollers(agents: usize) -> Result<Scripted<patroller::Inputs>> {
    let (lua, game, step) = load(include_str!("patroller.lua"), agents)?;
    Ok(Scripted {
        sense: |game, agent, inputs| game.call_function("sense", (agent, inputs.hp, inputs.dist)),
        digest: |game, agent| {
            let (speed, poses, shots) = game.call_function("report", agent)?;
            Ok(Guard { speed, poses, shots, ..Guard::default() }.digest())
        },
        agents,
        game,
        step,
        _lua: lua,
    })
}

pub fn archers(agents: usize) -> Result<Scripted<News<Bowman, Event>>> {
    let (lua, game, step) = load(include_str!("archer.lua"), agents)?;
    Ok(Scripted {
        sense: |game, agent, (inputs, hit)| {
            game.call_function("sense", (agent, inputs.target, inputs.in_sight, hit.is_some()))
        },
        digest: |game, agent| {
            let (walked, deeds) = game.call_function("report", agent)?;
            Ok(Bowman { walked, deeds, ..Bowman::default() }.digest())
        },
        agents,
        game,
        step,
        _lua: lua,
    })
}

fn load(script: &str, agents: usize) -> Result<(Lua, Table, Function)> {
    let lua = Lua::new();
    let game: Table = lua.load(script).call(agents)?;
    let step = game.get("step")?;
    Ok((lua, game, step))
}

impl<I: Copy> Contender<Frame<I>> for Scripted<I> {
    fn prepare(&mut self, frame: &Frame<I>) {
        for &(first, second) in &frame.swaps {
            self.game.call_function::<()>("swap", (first + 1, second + 1)).expect(SOUND);
        }
        for &(agent, inputs) in &frame.changes {
            (self.sense)(&self.game, agent + 1, inputs).expect(SOUND);
        }
    }

    fn step(&mut self) {
        self.step.call::<()>(()).expect(SOUND);
    }

    fn checksum(&self) -> u64 {
        checksum((1..=self.agents).map(|agent| (self.digest)(&self.game, agent).expect(SOUND)))
    }
}
