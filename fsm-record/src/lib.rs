//! Records what many machines did, and writes one HTML page that replays it.
//!
//! Games reach this as `fsm_lang::record`, with the feature `record`. Each host keeps an
//! [`Agent`] and gives it out as its tracer:
//! `fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> { Some(&mut self.agent) }`.
//!
//! ```
//! # use fsm_record::{Color, Recorder, Shape};
//! # use fsm_runtime::Time;
//! let mut recorder = Recorder::new("Cellar").keep(Time::from_secs(30));
//! recorder.scenery(Shape::rect([0.0, 0.0], [20.0, 12.0]));
//! let guard = recorder.agent("guard");
//!
//! for frame in 0..600 {
//!     // Step the machines here.
//!     guard.draw(Shape::circle([4.0, 6.0], 0.5).filled());
//!     recorder.draw(Shape::point([frame as f32 / 30.0, 3.0]).color(Color::Green));
//!     recorder.end_frame(Time::frame(60));
//! }
//! assert!(recorder.to_html().starts_with("<!doctype html>"));
//! ```
#![warn(missing_docs)]

mod agent;
mod bytes;
mod chunk;
mod description;
mod page;
mod recorder;
mod shape;
mod traces;

pub use agent::Agent;
pub use recorder::Recorder;
pub use shape::{Color, Shape};
