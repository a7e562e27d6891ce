//! A timing wheel of one level, whose buckets grow in number with the crowd.
//!
//! An alarm that lies more than one turn ahead is passed over once a turn. With a few hundred
//! agents to a bucket that is little work on any step, where a wheel of several levels would move
//! most of its alarms down on a single frame. Nothing is ever cancelled: the seat says whether an
//! alarm that rings still holds.

use alloc::vec::Vec;
use core::mem;

use super::memory::{grow_sparingly, prefetch};
use super::moment::Moment;

/// A bucket is 16 ms wide.
const WIDTH_BITS: u32 = 14;
const AGENTS_PER_BUCKET: usize = 400;
const FEWEST_BUCKETS: usize = 64;
/// The alarms in a chunk: four cache lines.
const CHUNK: usize = 32;
/// How many chunks lie between asking for one's memory and reading it.
const LOOKAHEAD: usize = 4;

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

    #[inline]
    fn chunk(self) -> usize {
        self.0.wrapping_sub(1) as usize / CHUNK
    }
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
            links: Vec::new(),
            free: End::NONE,
            full_chunks: 0,
        }
    }

    #[inline]
    pub fn now(&self) -> Moment {
        self.now
    }

    /// Whether the wheel should be built anew: it has too few buckets for so many agents, or one
    /// alarm in nine must be stale. That bounds its memory at a constant cost for each alarm set.
    #[inline]
    pub fn is_unfit_for(&self, agents: usize) -> bool {
        agents > self.buckets.len() * AGENTS_PER_BUCKET
            || self.full_chunks * CHUNK > agents + agents / 8
    }

    /// Drops all alarms, and sets the present.
    pub fn restart(&mut self, now: Moment, agents: usize) {
        let wanted = agents.div_ceil(AGENTS_PER_BUCKET).next_power_of_two().max(FEWEST_BUCKETS);
        self.buckets.clear();
        self.buckets.resize(if agents == 0 { 0 } else { wanted }, Bucket::EMPTY);
        self.pool.clear();
        self.links.clear();
        (self.now, self.free, self.full_chunks) = (now, End::NONE, 0);
    }

    /// Files an alarm that lies ahead.
    #[inline(always)]
    pub fn set(&mut self, alarm: Alarm) {
        let number = slot(alarm.at) & (self.buckets.len() - 1);
        let Bucket { first, earliest } = self.buckets[number];
        let place = if first.0.is_multiple_of(CHUNK as u32) { self.open(first) } else { first.0 };
        self.buckets[number] = Bucket { first: End(place + 1), earliest: earliest.min(alarm.at) };
        self.pool[place as usize] = alarm;
    }

    /// Moves the present on, and gives `ring` the index of each alarm that it reaches.
    #[inline]
    pub fn advance(&mut self, now: Moment, mut ring: impl FnMut(usize)) {
        let before = mem::replace(&mut self.now, now);
        for slot in (slot(before)..slot(now) + 1).take(self.buckets.len()) {
            let number = slot & (self.buckets.len() - 1);
            if self.buckets[number].earliest <= now {
                let bucket = mem::replace(&mut self.buckets[number], Bucket::EMPTY);
                self.drain(bucket.first, &mut ring);
            }
        }
    }

    #[inline]
    fn drain(&mut self, mut end: End, ring: &mut impl FnMut(usize)) {
        let now = self.now;
        let mut ahead = (0..LOOKAHEAD).fold(end, |ahead, _| self.prefetch(ahead));
        while end != End::NONE {
            ahead = self.prefetch(ahead);
            let chunk = end.chunk();
            for place in chunk * CHUNK..end.0 as usize {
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

    /// Starts to load a chunk, and gives the next.
    #[inline]
    fn prefetch(&self, end: End) -> End {
        let Some(&next) = self.links.get(end.chunk()) else {
            return End::NONE;
        };
        (0..=CHUNK).step_by(8).for_each(|place| prefetch(&self.pool, end.chunk() * CHUNK + place));
        next
    }

    /// Puts an empty chunk before `full`, and gives its first place.
    #[cold]
    fn open(&mut self, full: End) -> u32 {
        if self.free == End::NONE {
            grow_sparingly(&mut self.pool, CHUNK);
            self.pool.extend([Alarm { at: Moment::NEVER, index: 0 }; CHUNK]);
            self.links.push(End::NONE);
            self.free = End(self.pool.len() as u32);
        }
        let chunk = self.free.chunk();
        self.free = mem::replace(&mut self.links[chunk], full);
        self.prefetch(self.free);
        self.full_chunks += usize::from(full != End::NONE);
        (chunk * CHUNK) as u32
    }
}

#[inline]
fn slot(moment: Moment) -> usize {
    (moment.0 >> WIDTH_BITS) as usize
}
