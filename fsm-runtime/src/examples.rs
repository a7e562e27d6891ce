//! The first lines that the examples of a module share. Only the module's own example shows them.

macro_rules! traced_guard {
    () => {
        "# use fsm_lang::trace::*;
# fsm_lang::fsm! { machine Guard {
#     input player: distance;
#     state Idle { when player within 10 -> Attack; }
#     final Attack;
# } }
# struct Body<T> { player: f32, tracer: T }
# impl<T: Tracer> guard::Host for Body<T> {
#     fn player(&self) -> f32 { self.player }
#     fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> { Some(&mut self.tracer) }
# }
# fn run(player: f32, tracer: impl FnMut(&Trace<'_>)) {
#     let mut body = Body { player, tracer };
#     guard::Guard::start(&mut body, 0).step(&mut body, fsm_lang::Time::frame(60));
# }
// `run` and `Body` are those of this module's example."
    };
}

#[cfg(feature = "crowd")]
macro_rules! minefield {
    ($($option:literal)?) => {
        concat!("# use fsm_lang::{Time, crowd::*};
# fsm_lang::fsm! { ", $($option,)? " machine Mine {
#     var fuse: time = 2s;
#     event Touched;
#     state Buried { on Touched -> Ticking; }
#     state Ticking { after fuse -> Spent; }
#     final Spent;
# } }
# use mine::{Event, Mine, State};
# struct Spot;
# impl mine::Host for Spot {}
# let (mut spots, mut mines) = ([Spot, Spot, Spot], Crowd::<Mine>::new());
# let ids = spots.each_mut().map(|spot| mines.spawn(spot, 0));
// This goes on from the `mines`, `spots` and `ids` of the module's example.")
    };
}

macro_rules! hunter {
    ($($option:literal)?) => {
        concat!("# use fsm_lang::Machine;
# fsm_lang::fsm! { ", $($option,)? " type Target = Option<u32>; machine Hunter {
#     event Spot(prey: Target);
#     var target: Target;
#     state Prowl { on Spot(prey) if prey != target { target = prey; } }
# } }
# use hunter::{Event, Hunter};
# struct Body;
# impl hunter::Host for Body {}
# let mut brain = Hunter::start(&mut Body, 0);
# brain.send(&mut Body, Event::Spot { prey: Some(7) });
// A `Hunter` has a var `target` of `type Target = Option<u32>`. In `brain` it is `Some(7)`.")
    };
}

#[cfg(feature = "save")]
macro_rules! patched_guard {
    () => {
        "# use fsm_lang::save::*;
# mod release { fsm_lang::fsm! { #[serde] machine Guard {
#     state Walk { after 5s -> Rest; }
#     state Rest { after 2s -> Walk; }
# } } }
# mod patch { fsm_lang::fsm! { #[serde] machine Guard {
#     var naps: u32;
#     state Walk { after 5s -> Nap; }
#     #[was(Rest)]
#     state Nap { after 2s -> Walk { naps += 1; } }
# } } }
# struct Body;
# impl release::guard::Host for Body {}
# impl patch::guard::Host for Body {}
# let mut brain = release::guard::Guard::start(&mut Body, 1);
# brain.step(&mut Body, fsm_lang::Time::from_secs(6));
# let save = brain.save().unwrap();
// This goes on from the `release`, `patch` and `save` of the module's example."
    };
}

/// A machine with a param to tune. The docs of `tuning` show it.
#[cfg(feature = "serde")]
macro_rules! tuned_fuse {
    () => {
        "# use fsm_lang::tuning::{Tune, Tuning};
# fsm_lang::fsm! { machine Fuse { param burn: time = 1s; state Lit { after burn -> Out; } final Out; } }"
    };
}
