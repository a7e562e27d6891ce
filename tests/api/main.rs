//! The Rust that `fsm!` generates, as a game uses it.

// A machine's warnings arrive as uses of deprecated items, and these machines are only fragments.
#![allow(deprecated)]
// Each test says beside its use of a machine what the host is.
#![allow(non_local_definitions)]

/// Whether a type implements a trait: an inherent constant hides the fallback only if it does.
macro_rules! implements {
    ($ty:ty: $bound:path) => {{
        struct Probe<T>(std::marker::PhantomData<T>);
        #[allow(dead_code)]
        trait Fallback {
            const HOLDS: bool = false;
        }
        impl<T> Fallback for Probe<T> {}
        #[allow(dead_code)]
        impl<T: $bound> Probe<T> {
            const HOLDS: bool = true;
        }
        std::hint::black_box(Probe::<$ty>::HOLDS)
    }};
}

mod batch;
mod calls;
mod host_enums;
mod hosts;
mod identity;
mod names;
mod params;
mod pauses;
mod rosters;
mod states;
mod wake;

use fsm_lang::Time;

/// The enum behind a host enum. It has neither `Default` nor `Hash`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    /// Written second in the `.fsm` text.
    Right = -3,
    /// Written first there.
    Left = 7,
}

const fn ms(millis: u64) -> Time {
    Time::from_millis(millis)
}
