//! Contenders take turns on the same frames, and must agree after each round.

use std::io::{self, IsTerminal};
use std::time::Duration;

use super::script::WARM_UP;
use super::{GENERATED, Result, Scale, stopwatch};

/// One version of a behaviour, run on frames of type `F`.
pub trait Contender<F> {
    /// Takes in a frame's inputs. This is not timed.
    fn prepare(&mut self, frame: &F);

    /// Steps every agent. This is timed.
    fn step(&mut self);

    /// All that the agents have done so far.
    fn checksum(&self) -> u64;

    fn run(&mut self, frames: &[F]) -> Duration {
        let time_frame = |frame| {
            self.prepare(frame);
            stopwatch::time(|| self.step())
        };
        frames.iter().map(time_frame).sum()
    }
}

/// What one contender made of one round.
#[derive(Clone, Copy, Debug)]
pub struct Lap {
    pub time: Duration,
    pub checksum: u64,
}

/// How long a race goes on.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// Frames that run before any is timed.
    pub warm_up: usize,
    pub rounds: usize,
    /// Frames that one contender runs before the next has its turn.
    pub frames_per_round: usize,
}

impl Pace {
    /// Rounds of about 400,000 steps, which is a few milliseconds.
    pub fn new(scale: Scale, agents: usize) -> Self {
        let full = (if agents > 400_000 { 21 } else { 61 }, 400_000_usize.div_ceil(agents));
        let (rounds, frames_per_round) = scale.pick(full, (40, 5));
        Self { warm_up: WARM_UP, rounds, frames_per_round }
    }
}

type Runner<'a, F> = Box<dyn FnMut(&[F]) -> Result<Lap> + 'a>;

/// Each contender's checksum is compared with that of the first.
pub struct Race<'a, F> {
    title: String,
    agents: usize,
    entries: Vec<(String, Runner<'a, F>)>,
}

impl<'a, F> Race<'a, F> {
    pub fn new(title: impl Into<String>, agents: usize) -> Self {
        Self { title: title.into(), agents, entries: Vec::new() }
    }

    pub fn add(&mut self, name: &str, mut contender: impl Contender<F> + 'a) {
        self.add_runner(name, move |frames| {
            Ok(Lap { time: contender.run(frames), checksum: contender.checksum() })
        });
    }

    /// Adds a contender that times itself, such as one in another process.
    pub fn add_runner(&mut self, name: &str, runner: impl FnMut(&[F]) -> Result<Lap> + 'a) {
        self.entries.push((name.to_owned(), Box::new(runner)));
    }

    /// Fails as soon as two checksums differ.
    pub fn run(mut self, pace: Pace, mut script: impl Iterator<Item = F>) -> Result<Results> {
        eprint!("{} ", self.title);
        let mut take = |count| script.by_ref().take(count).collect::<Vec<F>>();
        self.round(0, &take(pace.warm_up))?;
        let mut rounds = Vec::new();
        for round in 1..=pace.rounds {
            rounds.push(self.round(round, &take(pace.frames_per_round))?);
            if round % pace.rounds.div_ceil(10) == 0 && io::stderr().is_terminal() {
                eprint!(".");
            }
        }
        eprintln!();

        let steps = (self.agents * pace.frames_per_round) as f64;
        let nanos = self.entries.into_iter().enumerate().map(|(index, (name, _))| {
            let time = lower_quartile(rounds.iter().map(|laps| laps[index].time).collect());
            (name, time.as_secs_f64() * 1e9 / steps)
        });
        Ok(Results { nanos: nanos.collect(), title: self.title })
    }

    fn round(&mut self, round: usize, frames: &[F]) -> Result<Vec<Lap>> {
        // Each round starts with another contender, so that none always finds the caches warm.
        let first = round % self.entries.len();
        let (late, early) = self.entries.split_at_mut(first);
        let turns = early.iter_mut().chain(late).map(|(_, runner)| runner(frames));
        let mut laps = turns.collect::<Result<Vec<Lap>>>()?;
        laps.rotate_right(first);

        match laps.iter().position(|lap| lap.checksum != laps[0].checksum) {
            None => Ok(laps),
            Some(index) => {
                let (baseline, name) = (&self.entries[0].0, &self.entries[index].0);
                let title = &self.title;
                Err(format!("{title}: `{name}` and `{baseline}` differ in round {round}").into())
            }
        }
    }
}

// Other work on the machine only ever adds time, and the very best round may be an easy one.
fn lower_quartile(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 4]
}

/// The time of one agent's step, for each contender of a race.
#[derive(Clone, Debug)]
pub struct Results {
    pub title: String,
    /// Names and nanoseconds, in the order in which they were added.
    pub nanos: Vec<(String, f64)>,
}

impl Results {
    /// The time of the fastest contender that is not fsm-lang.
    pub fn baseline(&self) -> f64 {
        let others = self.nanos.iter().filter(|(name, _)| !name.starts_with(GENERATED));
        others.map(|(_, nanos)| *nanos).fold(f64::INFINITY, f64::min)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PACE: Pace = Pace { warm_up: 1, rounds: 8, frames_per_round: 2 };

    fn runner(nanos: u64, checksum: fn(u64) -> u64) -> impl FnMut(&[u64]) -> Result<Lap> {
        move |frames| Ok(Lap { time: Duration::from_nanos(nanos), checksum: checksum(frames[0]) })
    }

    #[test]
    fn each_contender_keeps_its_own_time() {
        let mut race = Race::new("race", 5);
        for (name, nanos) in [("a", 10), ("b", 20), ("c", 70)] {
            race.add_runner(name, runner(nanos, |frame| frame));
        }
        let results = race.run(PACE, 0..).unwrap();
        let nanos: Vec<f64> = results.nanos.iter().map(|(_, nanos)| nanos.round()).collect();
        assert_eq!(nanos, [1.0, 2.0, 7.0]);
    }

    #[test]
    fn the_baseline_is_the_fastest_contender_that_is_not_ours() {
        let nanos = [("slow", 9.0), ("fsm-lang, batched", 1.0), ("fast", 4.0)];
        let nanos = nanos.map(|(name, nanos)| (name.to_owned(), nanos)).to_vec();
        assert_eq!(Results { title: String::new(), nanos }.baseline(), 4.0);
    }

    #[test]
    fn a_checksum_that_differs_once_fails_the_race() {
        let mut race = Race::new("race", 5);
        race.add_runner("right", runner(1, |frame| frame));
        race.add_runner("wrong", runner(1, |frame| if frame == 5 { 0 } else { frame }));
        let error = race.run(PACE, 0..).unwrap_err();
        assert_eq!(error.to_string(), "race: `wrong` and `right` differ in round 3");
    }
}
