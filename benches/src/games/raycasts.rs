//! How evenly a crowd's periodic sensors spread over the frames.

use fsm_lang::{Time, fsm};

use crate::harness::{is_wanted, rng_for};
use crate::report::{Row, Table};
use shooter_guard::{Host, Params, ShooterGuard};

fsm!("../tests/corpus/games/shooter_guard.fsm");

const GUARDS: u64 = 1_000;
const FRAMES: usize = 600;
const PARAMS: &Params = &Params::DEFAULT.with_think(Time::from_millis(100));

/// Every guard has its target in range and behind a wall, so it looks as often as it may.
#[derive(Default)]
struct Level {
    raycasts: u32,
}

impl Level {
    fn cast(&mut self) -> bool {
        self.raycasts += 1;
        false
    }
}

impl Host for Level {
    fn params(&self) -> &Params {
        PARAMS
    }

    fn health(&self) -> i32 {
        100
    }

    fn target(&self) -> f32 {
        10.0
    }

    fn target_position(&self) -> [f32; 3] {
        [10.0, 0.0, 0.0]
    }

    fn arrived(&self) -> bool {
        false
    }

    fn eye_clear(&mut self) -> bool {
        self.cast()
    }

    fn barrel_clear(&mut self) -> bool {
        self.cast()
    }

    fn friend_in_line(&mut self) -> bool {
        self.cast()
    }

    fn patrol(&mut self) {}
    fn go_to(&mut self, _point: [f32; 3]) {}
    fn look_around(&mut self) {}
    fn advance(&mut self) {}
    fn sidestep(&mut self, _rightwards: bool) {}
    fn shoot(&mut self) {}
}

pub fn table() -> Table {
    let title = "1,000 guards with a raycast `every 100ms`, at 60 Hz: raycasts in a frame";
    let mut table = Table::new(title, ["Seeds", "Mean", "Worst", "Worst over mean"]);
    if !is_wanted(title) {
        return table;
    }
    table.push(row("0, 1, 2, …", |index| index));
    table.push(row("Entity ids: an index above a generation", |index| (index << 32) | 1));
    table.push(row("Random", |index| rng_for(index).u64(..)));
    table.push(row("All the same", |_| 7));
    table
}

fn row(name: &str, seed: fn(u64) -> u64) -> Row {
    let mut level = Level::default();
    let mut guards: Vec<_> =
        (0..GUARDS).map(|index| ShooterGuard::start(&mut level, seed(index))).collect();
    let mut frame = || {
        level.raycasts = 0;
        guards.iter_mut().for_each(|guard| guard.step(&mut level, Time::frame(60)));
        f64::from(level.raycasts)
    };
    // On the first frame no guard has an answer yet.
    frame();
    let counts: Vec<f64> = (0..FRAMES).map(|_| frame()).collect();
    let mean = counts.iter().sum::<f64>() / FRAMES as f64;
    let worst = counts.into_iter().fold(0.0, f64::max);
    Row::new([name, &format!("{mean:.0}"), &format!("{worst:.0}")], worst / mean)
}
