//! Finds a forgotten `wake` in a debug build. The Bevy plugin uses this too.

use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::{Drive, Machine, Time};

/// A program that unwinds has `std` already, so printing asks nothing more of a `no_std` game.
const CAN_WARN: bool = cfg!(all(debug_assertions, panic = "unwind"));

/// Prints a warning in a debug build.
pub(super) fn warn(message: fmt::Arguments<'_>) {
    #[cfg(all(debug_assertions, panic = "unwind"))]
    {
        extern crate std;
        std::eprintln!("warning: {message}");
    }
    let _ = message;
}

/// Remembers the pushed inputs and params with which each agent fell asleep.
///
/// It only warns. If it woke the agent, a debug build would hide what goes wrong in a release.
#[derive(Debug, Default)]
pub struct WakeCheck {
    /// A hash for each agent and each name in `FSM_PUSHED`. Threads record side by side.
    hashes: Vec<AtomicU32>,
}

impl WakeCheck {
    /// A step checks at most this many agents, so that a large crowd stays playable.
    pub const AGENTS_PER_STEP: usize = 256;

    /// An empty table.
    pub const fn new() -> Self {
        Self { hashes: Vec::new() }
    }

    /// Whether this build checks the machine `M`.
    pub const fn is_on<M: Machine>() -> bool {
        CAN_WARN && M::FSM_CAN_SLEEP && !M::FSM_PUSHED.is_empty()
    }

    /// Makes room for the agent at `index`.
    #[inline]
    pub fn reserve<M: Machine>(&mut self, index: usize) {
        let end = (index + 1) * M::FSM_PUSHED.len();
        if const { Self::is_on::<M>() } && self.hashes.len() < end {
            self.hashes.resize_with(end, AtomicU32::default);
        }
    }

    /// Records the values with which an agent falls asleep.
    #[inline(always)]
    pub fn record<M: Drive<H>, H: ?Sized>(&self, index: usize, host: &H) {
        if const { Self::is_on::<M>() } {
            self.update::<M, H>(index, host, |_| {});
        }
    }

    /// Warns if a sleeper needs the step of `dt` that it is about to miss, because a value has
    /// changed. The brain's clocks must be up to date.
    pub fn check<M: Drive<H>, H: ?Sized>(
        &self,
        index: usize,
        agent: &dyn fmt::Debug,
        brain: &M,
        host: &H,
        dt: Time,
    ) {
        if brain.fsm_sleep(host).is_some_and(|sleep| sleep <= dt) {
            let machine = core::any::type_name::<M>();
            self.update::<M, H>(index, host, |name| {
                warn(format_args!(
                    "the {name} of {agent:?} has changed, but `wake` was not called, \
                     so its `{machine}` stays asleep"
                ));
            });
        }
    }

    fn update<M: Drive<H>, H: ?Sized>(&self, index: usize, host: &H, on_change: impl Fn(&str)) {
        let mut slots = M::FSM_PUSHED.iter().zip(&self.hashes[index * M::FSM_PUSHED.len()..]);
        M::fsm_visit_pushed(host, &mut |value| {
            let mut hash = TextHash(0);
            if let (Some((name, slot)), Ok(())) = (slots.next(), write!(hash, "{value:?}")) {
                if slot.load(Relaxed) != hash.0 {
                    on_change(name);
                }
                slot.store(hash.0, Relaxed);
            }
        });
    }
}

impl Clone for WakeCheck {
    fn clone(&self) -> Self {
        Self { hashes: self.hashes.iter().map(|hash| hash.load(Relaxed).into()).collect() }
    }
}

/// Hashes a value's `Debug` text, because host types need not implement `Hash`.
struct TextHash(u32);

impl Write for TextHash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text.bytes().fold(self.0, |hash, byte| hash.wrapping_mul(257) ^ u32::from(byte));
        Ok(())
    }
}
