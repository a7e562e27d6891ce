use fsm_runtime::Time;
use fsm_runtime::support::Dice;

#[derive(Clone, Debug, PartialEq)]
pub struct Rng(Dice);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(Dice::new(seed))
    }

    /// `end` is at most 2^24.
    pub fn below(&mut self, end: usize) -> usize {
        (f64::from(self.0.draw(None)) * end as f64) as usize
    }

    /// A time below 2^`bits` units. Each magnitude is as likely as any other, and half of the
    /// times lie at or beside a power of two, where the wheel's buckets and eras end.
    pub fn time(&mut self, bits: usize) -> Time {
        let power = 1_u64 << self.below(bits);
        Time::from_units(match self.below(6) {
            edge @ 0..3 => power + edge as u64 - 1,
            _ => power + self.below(1 << 24) as u64 * 0x1_0000_0101 % power,
        })
    }
}
