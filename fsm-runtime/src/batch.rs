//! Steps a slice of brains in two passes.
//!
//! Whether a brain is due cannot be predicted, so a plain loop pays for a mispredicted branch
//! whenever one is. The first pass marks those that are due without a branch, and the second runs
//! them. The first calls no input, sensor or action, so no host can tell that it came early.

use core::fmt;

use crate::prefetch::prefetch;
use crate::{Drive, Time};

/// How many agents go through both passes together. Each has one bit of a word.
const CHUNK: usize = u64::BITS as usize;

/// Steps each brain with the host at the same index.
///
/// The result is that of a plain loop over [`Drive::step`], also if the hosts share state. It is
/// faster than the loop for machines that act every few frames, and it allocates nothing.
///
/// ```
/// use fsm_lang::{Time, fsm, step_all};
///
/// fsm! {
///     machine Drummer {
///         action beat();
///         state Play { every 50ms { beat(); } }
///     }
/// }
/// struct Drum { beats: u32 }
/// impl drummer::Host for Drum {
///     fn beat(&mut self) { self.beats += 1; }
/// }
///
/// let mut drums = [Drum { beats: 0 }, Drum { beats: 100 }];
/// let mut brains = drums.each_mut().map(|drum| drummer::Drummer::start(drum, 0));
/// for _ in 0..60 {
///     step_all(&mut brains, &mut drums, Time::frame(60))?;
/// }
/// assert_eq!(drums.map(|drum| drum.beats), [20, 120]);
/// # Ok::<(), fsm_lang::LengthMismatch>(())
/// ```
///
/// # Errors
/// If the slices differ in length; nothing is then stepped.
#[inline]
pub fn step_all<M: Drive<H>, H>(
    brains: &mut [M],
    hosts: &mut [H],
    dt: impl Into<Time>,
) -> Result<(), LengthMismatch> {
    if brains.len() != hosts.len() {
        return Err(LengthMismatch { brains: brains.len(), hosts: hosts.len() });
    }
    let dt = dt.into();
    let batched = if M::FSM_SPLITS { brains.len() / CHUNK * CHUNK } else { 0 };
    let (brains, last_brains) = brains.split_at_mut(batched);
    let (hosts, last_hosts) = hosts.split_at_mut(batched);
    for (brains, hosts) in brains.as_chunks_mut().0.iter_mut().zip(hosts.as_chunks_mut().0) {
        step_chunk(brains, hosts, dt);
    }
    for (brain, host) in last_brains.iter_mut().zip(last_hosts) {
        brain.step(host, dt);
    }
    Ok(())
}

#[inline(always)]
fn step_chunk<M: Drive<H>, H>(brains: &mut [M; CHUNK], hosts: &mut [H; CHUNK], dt: Time) {
    let mut due = 0;
    // The inner loop is short enough for the optimiser to unroll.
    for first in (0..CHUNK).step_by(8) {
        let mut row = 0;
        for place in 0..8 {
            let index = first + place;
            // The processor's own prefetching falls behind with large brains.
            if size_of::<M>() > 16 {
                prefetch(brains, index + CHUNK);
                prefetch(hosts, index);
            }
            row |= u64::from(brains[index].fsm_begin_step(&mut hosts[index], dt)) << place;
        }
        due |= row << first;
    }
    while due != 0 {
        let index = due.trailing_zeros() as usize;
        due &= due - 1;
        brains[index].fsm_finish_step(&mut hosts[index], dt);
    }
}

/// The error of [`step_all`] when there are more brains than hosts, or fewer.
///
/// ```
/// fsm_lang::fsm! { machine Rock { state Still; } }
/// struct Ground;
/// impl rock::Host for Ground {}
///
/// let mut rocks = vec![rock::Rock::start(&mut Ground, 0); 3];
/// let error = fsm_lang::step_all(&mut rocks, &mut [Ground], fsm_lang::Time::frame(60)).unwrap_err();
/// assert_eq!(error.to_string(), "`step_all` needs a host for each brain (brains: 3, hosts: 1)");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LengthMismatch {
    brains: usize,
    hosts: usize,
}

impl fmt::Display for LengthMismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { brains, hosts } = self;
        write!(f, "`step_all` needs a host for each brain (brains: {brains}, hosts: {hosts})")
    }
}

impl core::error::Error for LengthMismatch {}
