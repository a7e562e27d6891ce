//! Seeded draws. None is of a `usize`, whose sequence would depend on the platform.

pub use fastrand::Rng;

/// A generator for one agent. Forking hides that neighbours have consecutive indices.
pub fn rng_for(index: u64) -> Rng {
    Rng::with_seed(index).fork()
}

pub trait Draw {
    fn chance(&mut self, probability: f32) -> bool;
    fn float(&mut self, start: f32, end: f32) -> f32;
}

impl Draw for Rng {
    fn chance(&mut self, probability: f32) -> bool {
        self.f32() < probability
    }

    fn float(&mut self, start: f32, end: f32) -> f32 {
        start + self.f32() * (end - start)
    }
}
