//! The game's side of an agent, and how what was done to it is summed up.

pub trait Body: Default {
    type Inputs: Copy;
    /// The game's frame rate.
    const HZ: u32 = 60;

    fn new(_index: usize) -> Self {
        Self::default()
    }

    fn sense(&mut self, inputs: Self::Inputs);

    /// All that the actions have done to this body.
    fn digest(&self) -> u64;
}

/// The hash of a body's actions so far, after one more. It is cheap, because actions are timed.
#[inline(always)]
pub fn hash_with(hash: u32, action: u32) -> u32 {
    hash.wrapping_mul(31).wrapping_add(action)
}

/// Folds the digests of a crowd, in order.
pub fn checksum(digests: impl IntoIterator<Item = u64>) -> u64 {
    let fold =
        |sum: u64, digest: u64| (sum.rotate_left(5) ^ digest).wrapping_mul(0x517C_C1B7_2722_0A95);
    digests.into_iter().fold(0, fold)
}
