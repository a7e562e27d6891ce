//! Sorts a block's agents by state. Most of the cost of a `tick` in a mixed crowd is the
//! mispredicted jump to it, and agents in one state all jump the same way.

use super::bits::WORD;
use super::slot::Slot;
use crate::Machine;

/// Of eight pairs of neighbours, so many must differ in state.
const WORTHWHILE_PAIRS: usize = 2;

/// The low byte of each member's state id, as one word per bit.
pub(super) struct States {
    planes: [u64; 8],
}

impl States {
    /// The states of a block, if it is worth sorting. Only members that are `ready` count, since
    /// what an empty slot holds is not saved.
    #[inline(always)]
    pub fn if_mixed<M: Machine>(block: &[Slot<M>; WORD], ready: u64) -> Option<Self> {
        let state = |member: usize| block[member].brain.fsm_main_tag();
        let differs = |start: &u32| {
            let first = |members: u64| state((start + members.trailing_zeros()) as usize % WORD);
            let members = ready.rotate_right(*start);
            first(members) != first(members & members.wrapping_sub(1))
        };
        let differing = (0..8).map(|pair| pair * 8).filter(differs).count();
        (differing >= WORTHWHILE_PAIRS).then(|| Self::of(block))
    }

    #[inline]
    fn of<M: Machine>(block: &[Slot<M>; WORD]) -> Self {
        let used = M::FSM_STATES.next_power_of_two().ilog2() as usize;
        let mut planes = [0; 8];
        for (row, slots) in block.as_chunks::<8>().0.iter().enumerate() {
            let ids =
                u64::from_le_bytes(slots.each_ref().map(|slot| slot.brain.fsm_main_tag() as u8));
            for (bit, plane) in planes.iter_mut().enumerate().take(used) {
                *plane |= low_bits(ids >> bit) << (row * 8);
            }
        }
        Self { planes }
    }

    /// The members whose id has the same low byte as `state`.
    #[inline(always)]
    pub fn members_in(&self, state: usize) -> u64 {
        let same =
            |(bit, &plane): (usize, &u64)| if state >> bit & 1 == 0 { !plane } else { plane };
        self.planes.iter().enumerate().map(same).fold(u64::MAX, |members, same| members & same)
    }
}

/// Gathers the lowest bit of each byte into one byte.
#[inline]
fn low_bits(bytes: u64) -> u64 {
    (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
}
