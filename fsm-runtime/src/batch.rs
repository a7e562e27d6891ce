//! Steps a slice of brains in two passes.
//!
//! Whether a brain is due cannot be predicted, so a plain loop pays for a mispredicted branch
//! whenever one is. The first pass lists those that are due without a branch, and the second runs
//! them. The first calls no input, sensor or action, so no host can tell that it came early.

use core::fmt;

use crate::{Drive, Time};

/// How many agents go through both passes together. They stay in the cache in between.
const CHUNK: usize = 256;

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
    if !M::FSM_SPLITS {
        for (brain, host) in brains.iter_mut().zip(hosts) {
            brain.step(host, dt);
        }
        return Ok(());
    }
    let mut due = [0; CHUNK];
    for (brains, hosts) in brains.chunks_mut(CHUNK).zip(hosts.chunks_mut(CHUNK)) {
        let mut count = 0;
        for (index, (brain, host)) in brains.iter_mut().zip(&mut *hosts).enumerate() {
            due[count % CHUNK] = index as u8;
            count += usize::from(brain.fsm_begin_step(host, dt));
        }
        for index in due[..count].iter().copied().map(usize::from) {
            brains[index].fsm_finish_step(&mut hosts[index], dt);
        }
    }
    Ok(())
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
