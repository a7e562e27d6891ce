//! The plugin in a headless app. This is one binary, because each links Bevy.

mod changes;
mod copies;
mod hosts;
mod life;
mod reload;
mod rig;
mod rosters;
#[cfg(feature = "reflect")]
mod scenes;
mod sleep;
mod time;
