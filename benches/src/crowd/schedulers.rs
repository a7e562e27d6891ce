//! Hand-written lights that sleep. Both count frames, and no light can be added, removed or woken
//! early.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use super::signal::{CountsFrames, Lamp, Signal};
use crate::harness::{Body, Contender, Frame, checksum};

/// Says which lights are due on each frame.
pub trait Timers {
    fn new() -> Self;

    fn set(&mut self, light: u32, frame: u32);

    /// Calls `change` for each light that is due on `frame`. It returns the light's next frame.
    fn ring(&mut self, frame: u32, change: impl FnMut(u32) -> u32);
}

/// A timer heap. The frame lies above the light in one word, so a comparison is one instruction.
pub struct Heap(BinaryHeap<Reverse<u64>>);

impl Timers for Heap {
    fn new() -> Self {
        Self(BinaryHeap::new())
    }

    fn set(&mut self, light: u32, frame: u32) {
        self.0.push(Reverse(u64::from(frame) << 32 | u64::from(light)));
    }

    fn ring(&mut self, frame: u32, mut change: impl FnMut(u32) -> u32) {
        while let Some(mut first) = self.0.peek_mut().filter(|it| (it.0 >> 32) as u32 == frame) {
            let light = first.0 as u32;
            first.0 = u64::from(change(light)) << 32 | u64::from(light);
        }
    }
}

/// A timing wheel: a ring of lists, with one for each frame of the longest wait.
pub struct Wheel(Vec<Vec<u32>>);

const WHEEL_FRAMES: usize = 2048;

impl Timers for Wheel {
    fn new() -> Self {
        Self(vec![Vec::new(); WHEEL_FRAMES])
    }

    #[inline]
    fn set(&mut self, light: u32, frame: u32) {
        self.0[frame as usize % WHEEL_FRAMES].push(light);
    }

    fn ring(&mut self, frame: u32, mut change: impl FnMut(u32) -> u32) {
        for light in mem::take(&mut self.0[frame as usize % WHEEL_FRAMES]) {
            self.set(light, change(light));
        }
    }
}

pub struct Scheduled<T, const SLOWNESS: u32> {
    timers: T,
    frame: u32,
    lamps: Vec<Lamp>,
    signals: Vec<Signal<SLOWNESS>>,
}

impl<T: Timers, const SLOWNESS: u32> Scheduled<T, SLOWNESS> {
    pub fn new(lights: usize) -> Self {
        let mut signals: Vec<_> = (0..lights).map(Signal::new).collect();
        let (mut timers, mut lamps) = (T::new(), Vec::new());
        for (signal, light) in signals.iter_mut().zip(0..) {
            let CountsFrames { lamp, frames_left } = CountsFrames::start(signal, u64::from(light));
            timers.set(light, frames_left);
            lamps.push(lamp);
        }
        Self { timers, frame: 0, lamps, signals }
    }
}

impl<T: Timers, const SLOWNESS: u32> Contender<Frame<()>> for Scheduled<T, SLOWNESS> {
    fn prepare(&mut self, _: &Frame<()>) {}

    #[inline(never)]
    fn step(&mut self) {
        self.frame += 1;
        self.timers.ring(self.frame, |light| {
            let lamp = &mut self.lamps[light as usize];
            self.signals[light as usize].show_next(lamp);
            self.frame + Signal::<SLOWNESS>::PHASES[*lamp as usize]
        });
    }

    fn checksum(&self) -> u64 {
        checksum(self.signals.iter().map(Body::digest))
    }
}
