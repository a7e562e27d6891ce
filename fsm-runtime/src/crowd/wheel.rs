//! A timing wheel of one level, whose buckets grow in number with the crowd.
//!
//! An alarm that lies more than one turn ahead is passed over once a turn. With a few hundred
//! agents to a bucket that is little work on any step, where a wheel of several levels would move
//! most of its alarms down on a single frame. Nothing is ever cancelled: the slot says whether an
//! alarm that rings still holds.

use alloc::vec::Vec;
use core::{iter, mem};

use super::memory::grow_sparingly;
use super::moment::Moment;
use crate::prefetch::prefetch;

/// A bucket is 16 ms wide.
const WIDTH_BITS: u32 = 14;
const AGENTS_PER_BUCKET: usize = 512;
const FEWEST_BUCKETS: usize = 64;
/// A chunk holds 16 alarms, which wastes little, or 64 in a wheel that has grown, where each
/// chunk is a cache miss away.
const SMALL_CHUNK_BITS: u32 = 4;
const LARGE_CHUNK_BITS: u32 = 6;
const ALARMS_PER_CACHE_LINE: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Alarm {
    pub at: Moment,
    pub index: u32,
}

/// The place in the pool just past a chunk's last alarm. Zero is no chunk.
#[derive(Clone, Copy, PartialEq, Eq)]
struct End(u32);

impl End {
    const NONE: Self = Self(0);
}

/// A list of chunks, all full but the first.
#[derive(Clone, Copy)]
struct Bucket {
    first: End,
    earliest: Moment,
}

impl Bucket {
    const EMPTY: Self = Self { first: End::NONE, earliest: Moment::NEVER };
}

#[derive(Clone)]
pub(super) struct Wheel {
    now: Moment,
    /// A power of two of them, once the crowd has had an agent.
    buckets: Vec<Bucket>,
    /// Buckets share a pool of chunks, so that they have next to no spare room and a crowd in its
    /// steady state does not allocate.
    pool: Vec<Alarm>,
    chunk_bits: u32,
    /// For each chunk, the next in its bucket or in the free list.
    links: Vec<End>,
    free: End,
    /// The chunks that have another before them in their bucket.
    full_chunks: usize,
}

impl Wheel {
    pub const fn new() -> Self {
        Self {
            now: Moment::FIRST,
            buckets: Vec::new(),
            pool: Vec::new(),
            chunk_bits: SMALL_CHUNK_BITS,
            links: Vec::new(),
            free: End::NONE,
            full_chunks: 0,
        }
    }

    #[inline]
    pub fn now(&self) -> Moment {
        self.now
    }

    /// Whether the wheel has too few buckets for so many agents, or so many alarms that one in nine
    /// must be stale. Rebuilding it then bounds its memory, at a constant cost for each alarm set.
    #[inline]
    pub fn needs_rebuild(&self, agents: usize) -> bool {
        agents > self.buckets.len() * AGENTS_PER_BUCKET
            || self.full_chunks << self.chunk_bits > agents + agents / 8
    }

    /// Drops all alarms, and sets the present.
    pub fn restart(&mut self, now: Moment, agents: usize) {
        let wanted = agents.div_ceil(AGENTS_PER_BUCKET).next_power_of_two().max(FEWEST_BUCKETS);
        self.buckets.clear();
        self.buckets.resize(if agents == 0 { 0 } else { wanted }, Bucket::EMPTY);
        self.chunk_bits = if wanted > FEWEST_BUCKETS { LARGE_CHUNK_BITS } else { SMALL_CHUNK_BITS };
        self.pool.clear();
        self.links.clear();
        (self.now, self.free, self.full_chunks) = (now, End::NONE, 0);
    }

    /// Files an alarm that lies ahead.
    #[inline(always)]
    pub fn set(&mut self, alarm: Alarm) {
        let number = bucket_number(alarm.at) & (self.buckets.len() - 1);
        let Bucket { first, earliest } = self.buckets[number];
        let is_full = first.0 & ((1 << self.chunk_bits) - 1) == 0;
        let place = if is_full { self.open(first) } else { first.0 };
        self.buckets[number] = Bucket { first: End(place + 1), earliest: earliest.min(alarm.at) };
        self.pool[place as usize] = alarm;
    }

    /// Moves the present on, and gives `ring` the index of each alarm that it reaches.
    #[inline]
    pub fn advance(&mut self, now: Moment, mut ring: impl FnMut(usize)) {
        let before = mem::replace(&mut self.now, now);
        for unwrapped in (bucket_number(before)..bucket_number(now) + 1).take(self.buckets.len()) {
            let number = unwrapped & (self.buckets.len() - 1);
            if self.buckets[number].earliest <= now {
                let bucket = mem::replace(&mut self.buckets[number], Bucket::EMPTY);
                self.drain(bucket.first, &mut ring);
            }
        }
    }

    #[inline]
    fn drain(&mut self, mut end: End, ring: &mut impl FnMut(usize)) {
        let now = self.now;
        while end != End::NONE {
            let chunk = self.chunk_of(end);
            self.prefetch(self.links[chunk]);
            for place in chunk << self.chunk_bits..end.0 as usize {
                let alarm = self.pool[place];
                if alarm.at <= now {
                    ring(alarm.index as usize);
                } else {
                    self.set(alarm);
                }
            }
            end = mem::replace(&mut self.links[chunk], mem::replace(&mut self.free, end));
            self.full_chunks -= usize::from(end != End::NONE);
        }
    }

    /// Puts an empty chunk before `full`, and returns its first place.
    #[cold]
    fn open(&mut self, full: End) -> u32 {
        if self.free == End::NONE {
            let length = 1 << self.chunk_bits;
            grow_sparingly(&mut self.pool, length);
            self.pool.extend(iter::repeat_n(Alarm { at: Moment::NEVER, index: 0 }, length));
            self.links.push(End::NONE);
            self.free = End(self.pool.len() as u32);
        }
        let chunk = self.chunk_of(self.free);
        self.free = mem::replace(&mut self.links[chunk], full);
        self.prefetch(self.free);
        self.full_chunks += usize::from(full != End::NONE);
        (chunk << self.chunk_bits) as u32
    }

    /// Starts to load a chunk, if there is one, and its link.
    #[inline]
    fn prefetch(&self, end: End) {
        if end != End::NONE {
            let chunk = self.chunk_of(end);
            prefetch(&self.links, chunk);
            let places = chunk << self.chunk_bits..(chunk + 1) << self.chunk_bits;
            places.step_by(ALARMS_PER_CACHE_LINE).for_each(|place| prefetch(&self.pool, place));
        }
    }

    #[inline]
    fn chunk_of(&self, end: End) -> usize {
        (end.0 as usize - 1) >> self.chunk_bits
    }
}

#[inline]
fn bucket_number(moment: Moment) -> usize {
    (moment.0 >> WIDTH_BITS) as usize
}
