//! Real runs, played on the interpreter.

mod player;
mod random;
mod shrink;

use std::rc::Rc;

use fsm_dsl::ir::*;
use fsm_dsl::source::Span;
use fsm_runtime::Time;

pub use player::{Happening, Player, Record};
pub use random::RandomRuns;
pub use shrink::simplify;

use crate::problem::Problem;
use crate::range::{Key, Range, time};

/// The step that a story prefers.
pub const FRAME: Time = Time::from_millis(16);
pub const MOST_CALLS: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Run {
    pub seed: u64,
    /// The first is the start, and only the last can be a stop.
    pub calls: Vec<Call>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub kind: CallKind,
    pub world: Rc<World>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CallKind {
    Start,
    Step(Time),
    Send(EventId, Vec<Value>),
    Stop,
}

/// What the host answers during one call. A test can play all of it.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    pub inputs: Table<InputId, Value>,
    /// For all arguments that have no answer of their own.
    pub sensors: Table<SensorId, Value>,
    pub answers: Vec<(SensorId, Vec<Value>, Value)>,
    /// Each draw takes the next of those for its place. With none at all, the generator draws.
    pub rolls: Vec<(Span, f32)>,
}

impl Call {
    /// A test has no way to write a percentage that is negative or infinite.
    fn is_writable(&self) -> bool {
        let World { inputs, sensors, answers, .. } = &*self.world;
        let fields = if let CallKind::Send(_, fields) = &self.kind { &fields[..] } else { &[] };
        let mut values = inputs
            .values()
            .chain(sensors.values())
            .chain(fields)
            .chain(answers.iter().map(|it| &it.2));
        values
            .all(|it| !matches!(it, Value::Percent(it) if it.get() < 0.0 || it.get().is_infinite()))
    }
}

impl World {
    /// What a test begins with, as far as the declared ranges allow.
    pub fn at_rest(problem: &Problem<'_>) -> Self {
        let rest = |ty: Type, range: Range| {
            let default = ty.default_value();
            if range.covers(Range::only(default)) { default } else { range.example(ty) }
        };
        let (inputs, sensors) = (problem.machine.inputs.iter(), problem.machine.sensors.iter());
        Self {
            inputs: inputs.map(|(id, it)| rest(it.ty, problem.inputs[id])).collect(),
            sensors: sensors.map(|(id, it)| rest(it.ty, problem.sensors[id])).collect(),
            answers: Vec::new(),
            rolls: Vec::new(),
        }
    }
}

/// The states that the run enters, up to its first call that is discarded.
pub fn entered_by(problem: &Problem<'_>, run: &Run) -> Vec<StateId> {
    let mut player = Player::new(problem, run.seed);
    let records = run.calls.iter().map_while(|call| player.play(call, &[]));
    records.flat_map(|record| record.entered().collect::<Vec<_>>()).collect()
}

/// Whether two lists of arguments are the same to a test, for which NaN matches NaN.
pub fn arguments_match(first: &[Value], second: &[Value]) -> bool {
    first.iter().zip(second).all(|(a, b)| Range::only(*a) == Range::only(*b))
}

/// Steps with lengths in `allowed` that add up to `total`, if that takes not too many.
pub fn frames_of(total: Key, allowed: Range) -> Option<impl Iterator<Item = Time>> {
    let usual = (FRAME.as_units() as Key).clamp(allowed.low.max(1), allowed.high.max(1));
    let frame = if total / usual < 2000 { usual } else { allowed.high.max(1) };
    let (mut count, mut frame, mut last) = (total / frame, frame, total % frame);
    let mut longer = 0;
    if last > 0 && last < allowed.low {
        count = (total + allowed.high - 1) / allowed.high;
        (frame, longer, last) = (total / count, total % count, 0);
    }
    let steps = (0..count).map(move |index| frame + Key::from(index < longer));
    (count < MOST_CALLS as Key).then(|| steps.chain((last > 0).then_some(last)).map(time))
}
