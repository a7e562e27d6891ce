//! The verdicts that claims get. They are checked against marks, and against runs on the
//! interpreter, which monitors that share no code with the prover look at.

mod files;
mod generator;
mod monitor;
mod player;
mod random;
mod refutation;
mod retraced;
mod run;
