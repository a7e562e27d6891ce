//! A traffic light's body, and the three brains that it is given.

use fsm_lang::{Time, fsm};

use crate::harness::{Body, hash_with, rng_for};
pub use traffic_light::TrafficLight;
use traffic_light::{Host, Params};

fsm!("../tests/corpus/games/traffic_light.fsm");

/// A light's body. It changes three times in `30 * SLOWNESS` frames.
#[derive(Default)]
pub struct Signal<const SLOWNESS: u32> {
    /// A hash of the lamps shown so far.
    shown: u32,
}

impl<const SLOWNESS: u32> Signal<SLOWNESS> {
    /// The frames of green, yellow and red.
    pub const PHASES: [u32; 3] = [13 * SLOWNESS, 2 * SLOWNESS, 15 * SLOWNESS];
    const LENGTHS: [Time; 3] =
        [frames(Self::PHASES[0]), frames(Self::PHASES[1]), frames(Self::PHASES[2])];
    const PARAMS: Params = Params::DEFAULT.with_go(Self::LENGTHS[0]).with_warn(Self::LENGTHS[1]);
    pub const CYCLE: u32 = 30 * SLOWNESS;

    /// The frames that a light has run when the race begins, split at its changes. They are
    /// random, so the lights that come due are scattered over memory.
    fn head_start(seed: u64) -> [u32; 3] {
        let mut left = rng_for(seed).u32(..Self::CYCLE);
        Self::PHASES.map(|phase| {
            let spent = phase.min(left);
            left -= spent;
            spent
        })
    }

    #[inline]
    pub fn show_next(&mut self, lamp: &mut Lamp) {
        *lamp = match lamp {
            Lamp::Green => Lamp::Yellow,
            Lamp::Yellow => Lamp::Red,
            Lamp::Red => Lamp::Green,
        };
        self.show(*lamp);
    }
}

const fn frames(count: u32) -> Time {
    Time::from_units(Time::frame(60).as_units() * count as u64)
}

impl<const SLOWNESS: u32> Body for Signal<SLOWNESS> {
    type Inputs = ();

    fn sense(&mut self, (): ()) {}

    fn digest(&self) -> u64 {
        self.shown.into()
    }
}

impl<const SLOWNESS: u32> Host for Signal<SLOWNESS> {
    fn params(&self) -> &Params {
        &Self::PARAMS
    }

    fn show(&mut self, lamp: Lamp) {
        self.shown = hash_with(self.shown, lamp as u32 + 1);
    }
}

pub fn generated<const SLOWNESS: u32>(signal: &mut Signal<SLOWNESS>, seed: u64) -> TrafficLight {
    let mut light = TrafficLight::start(signal, seed);
    for count in Signal::<SLOWNESS>::head_start(seed) {
        light.step(signal, frames(count));
    }
    light
}

/// A hand-written light that does all that the machine does: it takes any `dt`, and never drifts.
pub struct AddsDt {
    lamp: Lamp,
    elapsed: Time,
}

impl AddsDt {
    pub fn start<const SLOWNESS: u32>(signal: &mut Signal<SLOWNESS>, seed: u64) -> Self {
        signal.show(Lamp::Green);
        let mut light = Self { lamp: Lamp::Green, elapsed: Time::ZERO };
        for count in Signal::<SLOWNESS>::head_start(seed) {
            light.step(signal, frames(count));
        }
        light
    }

    #[inline]
    pub fn step<const SLOWNESS: u32>(&mut self, signal: &mut Signal<SLOWNESS>, dt: Time) {
        self.elapsed += dt;
        // A table, since a `match` on mixed lamps would be mispredicted.
        let length = Signal::<SLOWNESS>::LENGTHS[self.lamp as usize];
        if self.elapsed >= length {
            self.elapsed -= length;
            signal.show_next(&mut self.lamp);
        }
    }
}

/// The cheapest light to poll: half the size, and one subtraction and one test while it waits.
pub struct CountsFrames {
    pub lamp: Lamp,
    pub frames_left: u32,
}

impl CountsFrames {
    pub fn start<const SLOWNESS: u32>(signal: &mut Signal<SLOWNESS>, seed: u64) -> Self {
        signal.show(Lamp::Green);
        let mut light = Self { lamp: Lamp::Green, frames_left: Signal::<SLOWNESS>::PHASES[0] };
        for count in Signal::<SLOWNESS>::head_start(seed) {
            light.step(signal, count);
        }
        light
    }

    #[inline]
    pub fn step<const SLOWNESS: u32>(&mut self, signal: &mut Signal<SLOWNESS>, frames: u32) {
        self.frames_left -= frames;
        if self.frames_left == 0 {
            signal.show_next(&mut self.lamp);
            self.frames_left = Signal::<SLOWNESS>::PHASES[self.lamp as usize];
        }
    }
}
