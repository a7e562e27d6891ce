//! LuaJIT and Lua 5.4 export the same symbols, so LuaJIT's row runs in a process of its own. It
//! plays the same seeded script, and takes its turn in each round like any other row.
//!
//! Each line to it is a number of frames; it answers with nanoseconds and a checksum.

use std::env;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::Duration;

use super::lua;
use crate::games::archer;
use crate::harness::{Contender, Frame, Lap, Order, Result, Script, cargo, repository};
use crate::patroller::Inputs;

/// The benchmark's end of the pipe.
pub struct Worker {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    pub fn spawn(workload: &str, agents: usize) -> Result<Self> {
        let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
        let mut process = cargo(&repository().join("benches"))
            .args(["run", "--quiet", "--package", "fsm-bench-luajit", "--profile", profile])
            .args([workload, &agents.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(Self { process, answers })
    }

    pub fn run(&mut self, frames: usize) -> Result<Lap> {
        writeln!(self.process.stdin.as_ref().expect("it is piped"), "{frames}")?;
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        let (nanos, checksum) = line.trim().split_once(' ').ok_or("LuaJIT's process has ended")?;
        Ok(Lap { time: Duration::from_nanos(nanos.parse()?), checksum: checksum.parse()? })
    }
}

impl Drop for Worker {
    // Waiting closes its input, which ends it. Its failures have been reported by `run`.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}

/// The other end: the whole of LuaJIT's process.
pub fn serve() -> Result<()> {
    let [workload, agents] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("expected a workload and a number of agents".into());
    };
    let agents = agents.parse()?;
    match workload.as_str() {
        "patrollers" => {
            play(lua::patrollers(agents)?, Script::new(agents, Order::mixed(agents), Inputs::draw))
        }
        "archers" => play(lua::archers(agents)?, Script::new(agents, Order::Mixed, archer::draw)),
        _ => Err(format!("unknown workload `{workload}`").into()),
    }
}

fn play<I: Copy>(mut agents: impl Contender<Frame<I>>, mut script: Script<I>) -> Result<()> {
    for line in io::stdin().lines() {
        let frames: Vec<_> = script.by_ref().take(line?.parse()?).collect();
        let time = agents.run(&frames);
        println!("{} {}", time.as_nanos(), agents.checksum());
    }
    Ok(())
}
