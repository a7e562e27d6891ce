//! Runs `patroller.lua` on whichever Lua the binary links.

use mlua::{Function, Lua, Table};

use crate::harness::{Body, Contender, Frame, Result, checksum};
use crate::patroller::{Guard, Inputs};

const SOUND: &str = "patroller.lua raises no errors";

pub struct Patrollers {
    agents: usize,
    step: Function,
    swap: Function,
    sense: Function,
    report: Function,
    _lua: Lua,
}

impl Patrollers {
    pub fn new(agents: usize) -> Result<Self> {
        let lua = Lua::new();
        let game: Table = lua.load(include_str!("patroller.lua")).call(agents)?;
        Ok(Self {
            agents,
            step: game.get("step")?,
            swap: game.get("swap")?,
            sense: game.get("sense")?,
            report: game.get("report")?,
            _lua: lua,
        })
    }
}

impl Contender<Frame<Inputs>> for Patrollers {
    fn prepare(&mut self, frame: &Frame<Inputs>) {
        for &(first, second) in &frame.swaps {
            self.swap.call::<()>((first + 1, second + 1)).expect(SOUND);
        }
        for &(agent, inputs) in &frame.changes {
            self.sense.call::<()>((agent + 1, inputs.hp, inputs.dist)).expect(SOUND);
        }
    }

    fn step(&mut self) {
        self.step.call::<()>(()).expect(SOUND);
    }

    fn checksum(&self) -> u64 {
        checksum((1..=self.agents).map(|agent| {
            let (speed, poses, shots) = self.report.call(agent).expect(SOUND);
            Guard { speed, poses, shots, ..Guard::default() }.digest()
        }))
    }
}
