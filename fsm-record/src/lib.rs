//! Records what many machines did, and writes one HTML page that replays it.
//!
//! Games reach this as `fsm_lang::record`, with the feature `record`. Each host keeps an [`Agent`],
//! and gives it out as its tracer.
//!
//! ```
//! use fsm_lang::record::{Agent, Recorder, Shape};
//! use fsm_lang::{Time, trace::Tracer};
//!
//! fsm_lang::fsm! {
//!     machine Guard {
//!         state Walk { after 5s -> Rest; }
//!         state Rest { after 2s -> Walk; }
//!     }
//! }
//!
//! struct Body { agent: Agent }
//!
//! impl guard::Host for Body {
//!     fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> { Some(&mut self.agent) }
//! }
//!
//! let mut recorder = Recorder::new("Cellar");
//! let mut body = Body { agent: recorder.agent("guard") };
//! let mut brain = guard::Guard::start(&mut body, 1);
//! for _ in 0..600 {
//!     brain.step(&mut body, Time::frame(60));
//!     body.agent.draw(Shape::circle([4.0, 6.0], 0.5).filled());
//!     recorder.end_frame(Time::frame(60));
//! }
//! assert!(recorder.to_html().contains("after 5s -> Rest"));
//! ```
#![warn(missing_docs)]

mod agent;
mod bytes;
mod chunk;
mod description;
#[doc(hidden)]
pub mod file;
mod log;
mod page;
mod recorder;
#[doc(hidden)]
pub mod runs;
mod shape;
mod states;
mod traces;

pub use agent::Agent;
pub use recorder::Recorder;
pub use shape::{Color, Shape};
