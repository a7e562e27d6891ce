//! Time, percentages, and the parts that generated code and the interpreter share.

mod clock;
mod dice;
mod identity;
mod number;
mod time;
mod transition;
mod wake;

use fsm_runtime::Time;

fn units(count: u64) -> Time {
    Time::from_units(count)
}
