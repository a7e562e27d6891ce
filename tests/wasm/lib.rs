//! One seeded run, boiled down to a number that must be the same on every platform.

use std::hash::{Hash, Hasher};

use fastrand::Rng;
use fnv::FnvHasher;
use fsm_lang::Time;
use fsm_lang::crowd::{AgentId, Crowd, Hosts, Turn};
use subject::{Brain, Event, Kind};

fsm_lang::fsm!("machines.fsm");

/// Enough that a crowd steps them state by state.
const AGENTS: usize = 150;
const FRAMES: u32 = 400;

/// The host of all agents. What they do goes into the checksum in the order in which they do it.
struct World {
    rng: Rng,
    level: f32,
    alarm: bool,
    sum: FnvHasher,
}

impl World {
    fn float(&mut self) -> f32 {
        let odd = [f32::NAN, f32::INFINITY, f32::MIN, 1e-40, 0.0, -0.0];
        odd.get(usize::from(self.rng.u8(..24))).copied().unwrap_or(self.rng.f32() * 8.0 - 4.0)
    }
}

impl subject::Host for World {
    fn level(&self) -> f32 {
        self.level
    }

    fn alarm(&self) -> bool {
        self.alarm
    }

    fn number(&mut self, x: f32) {
        // Rust leaves the bits of a NaN to the platform.
        self.sum.write(&if x.is_nan() { f32::NAN } else { x }.to_le_bytes());
    }

    fn whole(&mut self, n: i32) {
        self.sum.write(&n.to_le_bytes());
    }

    fn moment(&mut self, t: Time) {
        self.sum.write(&t.as_units().to_le_bytes());
    }
}

impl arithmetic::Host for World {}
impl dancer::Host for World {}
impl gambler::Host for World {
    fn noise(&mut self) -> f32 {
        self.float()
    }
}

impl Hosts<Brain> for World {
    fn lend(&mut self, _: AgentId<Brain>, turn: impl Turn<Brain>) {
        turn.run(self);
    }
}

/// Covers each action of each agent, and the `Hash` of each brain after each frame.
#[expect(unsafe_code, reason = "JavaScript calls it by its name")]
#[unsafe(no_mangle)]
pub extern "C" fn checksum(seed: u32) -> u64 {
    let rng = Rng::with_seed(seed.into());
    let world = &mut World { rng, level: 0.0, alarm: false, sum: FnvHasher::default() };
    let mut crowd = Crowd::<Brain>::new();
    for kind in Kind::ALL.into_iter().cycle().take(AGENTS) {
        let seed = world.rng.u64(..);
        crowd.spawn_kind(kind, world, seed);
    }
    for _ in 0..FRAMES {
        world.level = world.float();
        match world.rng.u8(..20) {
            0 => {
                world.alarm ^= true;
                crowd.wake_all();
            }
            1..3 => {
                let force = world.float();
                crowd.send_all(world, Event::Hit { force });
            }
            _ => {}
        }
        let dt = Time::from_secs_f32(world.rng.f32() / 20.0);
        crowd.step(world, dt);
        crowd.iter().for_each(|(_, brain)| brain.hash(&mut world.sum));
    }
    world.sum.finish()
}

#[test]
fn the_seed_alone_decides_the_checksum() {
    assert_eq!(checksum(1), checksum(1));
    assert_ne!(checksum(1), checksum(2));
}
