//! Runs fsm-lang's state machines in Bevy.
//!
//! Implement a machine's `Host` for an [`Agent`], add an [`FsmPlugin`], and spawn entities with a
//! [`Brain`]. Trigger a [`BrainEvent`] to send one an event, and observe [`Entered`] and [`Exited`]
//! to follow its states. The manual is `docs/bevy.md`.
//!
//! The examples of this crate share this `app`, whose frames last 100 ms, and its `turret`:
//!
//! ```
//! use bevy_app::prelude::*;
//! use bevy_ecs::prelude::*;
//! use bevy_time::{TimePlugin, TimeUpdateStrategy};
//! use fsm_bevy::*;
//!
//! fsm_lang::fsm! {
//!     machine Turret {
//!         var is_armed: bool = true;
//!         event Intruder;
//!         action fire();
//!         state Idle { on Intruder if is_armed -> Firing; }
//!         state Firing { after 200ms -> Idle { fire(); } }
//!     }
//! }
//! use turret::{Event, State, Turret};
//!
//! #[derive(Component)]
//! struct Ammo(u32);
//!
//! impl turret::Host for Agent<'_, Mut<'_, Ammo>> {
//!     fn fire(&mut self) { self.data.0 -= 1; }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, FsmPlugin::<Turret, &mut Ammo>::new(Update)));
//! app.insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(100)));
//! app.update();
//! let turret = app.world_mut().spawn((Ammo(3), Brain::<Turret>::new(7))).id();
//!
//! app.world_mut().trigger(BrainEvent { entity: turret, event: Event::Intruder });
//! (0..2).for_each(|_| app.update());
//! assert_eq!(app.world().get::<Ammo>(turret).unwrap().0, 2);
//! ```
#![warn(missing_docs)]

/// The hidden first lines of each example. The crate's own example shows them.
macro_rules! turret_app {
    () => {
        "# use {bevy_app::prelude::*, bevy_ecs::prelude::*, fsm_bevy::*};
# use bevy_time::{TimePlugin, TimeUpdateStrategy};
# fsm_lang::fsm! { machine Turret {
#     var is_armed: bool = true;
#     event Intruder;
#     action fire();
#     state Idle { on Intruder if is_armed -> Firing; }
#     state Firing { after 200ms -> Idle { fire(); } }
# } }
# use turret::{Event, State, Turret};
# #[derive(Component)] struct Ammo(u32);
# impl turret::Host for Agent<'_, Mut<'_, Ammo>> { fn fire(&mut self) { self.data.0 -= 1; } }
# let mut app = App::new();
# app.add_plugins((TimePlugin, FsmPlugin::<Turret, &mut Ammo>::new(Update)));
# app.insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(100)));
# app.update();
# let turret = app.world_mut().spawn((Ammo(3), Brain::<Turret>::new(7))).id();
// This goes on from the `app` and the `turret` of the crate's example."
    };
}

mod agent;
mod brain;
mod events;
mod plugin;
mod scheduler;
mod systems;

pub use agent::Agent;
pub use brain::Brain;
pub use events::{BrainEvent, Entered, Exited};
pub use plugin::{FsmPlugin, StepBrains};

// The manual has another path in a published package than in the repository. Cargo knows which.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Manual;
