/// A seeded generator for the world's own chance: damage, places, and each machine's seed.
#[derive(Clone, Debug)]
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// PCG's RXS-M-XS output over a 64-bit linear congruential generator.
    pub fn seed(&mut self) -> u64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let word =
            (self.0 >> ((self.0 >> 59) + 5) ^ self.0).wrapping_mul(12_605_985_483_714_917_081);
        word >> 43 ^ word
    }

    /// A whole number from 0 to `count - 1`.
    pub fn below(&mut self, count: usize) -> usize {
        (((self.seed() >> 32) * count as u64) >> 32) as usize
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.seed() >> 40) as f32 / (1 << 24) as f32
    }
}
