//! A hierarchical timing wheel.
//!
//! An alarm is filed under the highest six-bit digit in which it differs from the present, and
//! moves down as the present catches up. Nothing is ever cancelled: the seat says whether an alarm
//! that rings still holds.

use alloc::vec::Vec;
use core::mem;

use super::bits::Bits;
use super::memory::{prefetch, push_sparingly};
use super::moment::Moment;

const LEVELS: usize = 3;
const DIGIT_BITS: u32 = 6;
const DIGITS: usize = 1 << DIGIT_BITS;
/// The finest buckets are 16 ms wide. The one that holds the present is searched on each step.
const FINE_BITS: u32 = u32::BITS - LEVELS as u32 * DIGIT_BITS;
/// With its link, a chunk fills four cache lines.
const CHUNK: usize = 31;
const NO_CHUNK: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Alarm {
    pub at: Moment,
    pub index: u32,
}

/// Buckets share a pool of chunks, so that they have next to no spare room and a crowd in its
/// steady state does not allocate.
#[derive(Clone)]
struct Chunk {
    alarms: [Alarm; CHUNK],
    next: u32,
}

/// A list of chunks, all full but the first.
#[derive(Clone, Copy)]
struct Bucket {
    first: u32,
    /// The unused places, at the start of the first chunk.
    room: u32,
}

impl Bucket {
    const EMPTY: Self = Self { first: NO_CHUNK, room: 0 };
}

#[derive(Clone)]
pub(super) struct Wheel {
    now: Moment,
    buckets: [[Bucket; DIGITS]; LEVELS],
    /// A bit for each bucket that is not empty.
    filled: [u64; LEVELS],
    chunks: Vec<Chunk>,
    free: u32,
    chunks_in_use: usize,
}

impl Wheel {
    pub const fn new() -> Self {
        Self {
            now: Moment::FIRST,
            buckets: [[Bucket::EMPTY; DIGITS]; LEVELS],
            filled: [0; LEVELS],
            chunks: Vec::new(),
            free: NO_CHUNK,
            chunks_in_use: 0,
        }
    }

    #[inline]
    pub fn now(&self) -> Moment {
        self.now
    }

    /// Whether there are surely more than so many alarms.
    #[inline]
    pub fn holds_over(&self, alarms: usize) -> bool {
        let filled: u32 = self.filled.iter().map(|digits| digits.count_ones()).sum();
        (self.chunks_in_use - filled as usize) * CHUNK > alarms
    }

    /// Drops all alarms, and sets the present.
    pub fn restart(&mut self, now: Moment) {
        self.chunks.clear();
        *self = Self { now, chunks: mem::take(&mut self.chunks), ..Self::new() };
    }

    /// Files an alarm that lies ahead.
    #[inline(always)]
    pub fn set(&mut self, alarm: Alarm) {
        let difference = alarm.at.0 ^ self.now.0;
        let level = (1..LEVELS).filter(|&level| difference >> shift(level) != 0).count();
        let digit = digit(alarm.at, level);
        if self.buckets[level][digit].room == 0 {
            self.extend(level, digit);
        }
        let bucket = &mut self.buckets[level][digit];
        bucket.room -= 1;
        self.chunks[bucket.first as usize].alarms[bucket.room as usize] = alarm;
    }

    /// Moves the present on, and gives `ring` the index of each alarm that it reaches.
    #[inline]
    pub fn advance(&mut self, now: Moment, mut ring: impl FnMut(usize)) {
        let difference = mem::replace(&mut self.now, now).0 ^ now.0;
        // Upwards, since what is not yet due moves down.
        for level in 0..LEVELS {
            let went_round = difference >> shift(level) >> DIGIT_BITS != 0;
            let last = if went_round { DIGITS - 1 } else { digit(now, level) };
            let reached = self.filled[level] & u64::MAX >> (DIGITS - 1 - last);
            self.filled[level] &= !reached;
            for digit in Bits(reached) {
                let bucket = mem::replace(&mut self.buckets[level][digit], Bucket::EMPTY);
                self.drain(bucket, &mut ring);
            }
        }
    }

    #[inline]
    fn drain(&mut self, mut bucket: Bucket, ring: &mut impl FnMut(usize)) {
        while let Some(&Chunk { alarms, next }) = self.chunks.get(bucket.first as usize) {
            if let Some(chunk) = self.chunks.get(next as usize) {
                (0..=CHUNK).step_by(8).chain([CHUNK]).for_each(|i| prefetch(&chunk.alarms, i));
            }
            self.chunks[bucket.first as usize].next = mem::replace(&mut self.free, bucket.first);
            self.chunks_in_use -= 1;
            for &alarm in &alarms[bucket.room as usize..] {
                if alarm.at <= self.now {
                    ring(alarm.index as usize);
                } else {
                    self.set(alarm);
                }
            }
            bucket = Bucket { first: next, room: 0 };
        }
    }

    /// Puts an empty chunk at the front of a bucket.
    #[cold]
    fn extend(&mut self, level: usize, digit: usize) {
        if self.free == NO_CHUNK {
            self.free = self.chunks.len() as u32;
            let alarms = [Alarm { at: Moment::NEVER, index: 0 }; CHUNK];
            push_sparingly(&mut self.chunks, Chunk { alarms, next: NO_CHUNK }, 16);
        }
        let (first, bucket) = (self.free, &mut self.buckets[level][digit]);
        self.free = mem::replace(&mut self.chunks[first as usize].next, bucket.first);
        *bucket = Bucket { first, room: CHUNK as u32 };
        self.filled[level] |= 1 << digit;
        self.chunks_in_use += 1;
    }
}

#[inline]
fn shift(level: usize) -> u32 {
    FINE_BITS + level as u32 * DIGIT_BITS
}

#[inline]
fn digit(moment: Moment, level: usize) -> usize {
    (moment.0 >> shift(level)) as usize % DIGITS
}
