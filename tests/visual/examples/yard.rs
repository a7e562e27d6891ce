//! Writes a replay to look at, or to time with `browser/smoothness.js`.

use std::env;
use std::error::Error;
use std::time::Instant;

use fsm_lang::Time;
use fsm_lang::record::Recorder;

fn main() -> Result<(), Box<dyn Error>> {
    let [guards, frames, path] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("give the number of guards, the number of frames, and OUT.html".into());
    };
    let mut recorder = Recorder::new("Yard").keep(Time::MAX);
    let start = Instant::now();
    fsm_visual_tests::play(&mut recorder, guards.parse()?, frames.parse()?);
    println!("played and recorded in {:.0?}", start.elapsed());
    println!("{} bytes kept, {} frames dropped", recorder.memory_used(), recorder.frames_dropped());
    let start = Instant::now();
    recorder.save(path)?;
    println!("saved in {:.0?}", start.elapsed());
    Ok(())
}
