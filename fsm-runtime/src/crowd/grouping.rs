//! Sorts a squad's agents by state. Most of the cost of a `tick` in a mixed crowd is the
//! mispredicted jump to it, and agents in one state all jump the same way.

use super::squad::SEATS;
use crate::Machine;

/// With fewer changes of state from seat to seat, sorting costs more than it saves.
const WORTHWHILE_CHANGES: u32 = 16;
/// The steps for which a squad that was not worth sorting is left alone.
const PAUSE: u8 = 31;

/// Decides whether a squad is worth sorting.
#[derive(Clone)]
pub(super) struct Grouping {
    pause: u8,
}

impl Grouping {
    pub const NEW: Self = Self { pause: 0 };

    #[inline(always)]
    pub fn states<M: Machine>(&mut self, brains: &[M], awake: u64) -> Option<States> {
        if self.pause > 0 {
            self.pause -= 1;
            return None;
        }
        let states = States::of(brains);
        if (states.changes() & awake).count_ones() < WORTHWHILE_CHANGES {
            self.pause = PAUSE;
            return None;
        }
        Some(states)
    }
}

/// The low byte of each seat's state id, as one word per bit.
pub(super) struct States {
    planes: [u64; 8],
}

impl States {
    #[inline]
    fn of<M: Machine>(brains: &[M]) -> Self {
        let mut ids = [0; SEATS];
        for (id, brain) in ids.iter_mut().zip(brains) {
            *id = brain.fsm_state() as u8;
        }
        let used = M::FSM_STATES.next_power_of_two().ilog2() as usize;
        let mut planes = [0; 8];
        for (bit, plane) in planes.iter_mut().enumerate().take(used) {
            for (row, &ids) in ids.as_chunks().0.iter().enumerate() {
                *plane |= low_bits(u64::from_le_bytes(ids) >> bit) << (row * 8);
            }
        }
        Self { planes }
    }

    /// The seats whose state differs from that of the seat before.
    #[inline]
    fn changes(&self) -> u64 {
        self.planes.iter().fold(0, |changes, plane| changes | plane ^ plane << 1)
    }

    /// Those of `seats`, which is not empty, that share the state of its first.
    #[inline]
    pub fn first_group(&self, seats: u64) -> u64 {
        let first = seats & seats.wrapping_neg();
        let same = |&plane: &u64| if plane & first == 0 { !plane } else { plane };
        self.planes.iter().map(same).fold(seats, |group, same| group & same)
    }
}

/// Gathers the lowest bit of each byte into one byte.
#[inline]
fn low_bits(bytes: u64) -> u64 {
    (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
}
