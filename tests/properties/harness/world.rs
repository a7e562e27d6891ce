//! The host of every random machine, whichever back end runs it.

use std::sync::Arc;

use fsm_dsl::ir::*;
use fsm_lang::support::{Described, Detail};
use fsm_lang::trace::{Kind, Trace, Tracer};
use fsm_random::Rng;

use super::value::Exact;
use fsm_test_support::landmarks::Landmarks;

/// Only actions and draws change it. So two equal worlds stay equal while their machines act alike,
/// however often those read inputs or ask sensors.
#[derive(Clone)]
pub struct World {
    pub machine: &'static Machine,
    landmarks: Arc<Landmarks>,
    inputs: Table<InputId, Value>,
    /// The arguments decide which of the two a sensor gives.
    answers: Table<SensorId, [Value; 2]>,
    /// The chance in percent that an action changes an input and an answer.
    restlessness: u32,
    /// The chance in percent that the host supplies a draw.
    rigging: u32,
    rng: Rng,
    pub calls: Vec<Call>,
    /// Set if the machine is traced.
    pub traces: Option<Traces>,
}

#[derive(Clone, Debug)]
pub enum Change {
    Input(InputId, Value),
    Answers(SensorId, [Value; 2]),
}

/// A call into the host. Its arguments follow it in the list, so that recording need not allocate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Action(&'static str),
    Argument(Exact),
    Sensor(&'static str),
    Question(Exact),
    Roll,
}

impl World {
    pub fn new(machine: &'static Machine, landmarks: Arc<Landmarks>, seed: u64) -> Self {
        let rng = Rng::new(seed);
        let answers = |id| [(); 2].map(|()| landmarks.answer(machine, id, &rng));
        Self {
            machine,
            inputs: machine.inputs.ids().map(|id| landmarks.input(machine, id, &rng)).collect(),
            answers: machine.sensors.ids().map(answers).collect(),
            restlessness: rng.pick(&[0, 5, 50]),
            rigging: rng.pick(&[0, 0, 40]),
            landmarks,
            rng,
            calls: Vec::new(),
            traces: None,
        }
    }

    pub fn apply(&mut self, change: &Change) {
        match *change {
            Change::Input(id, value) => self.inputs[id] = value,
            Change::Answers(id, values) => self.answers[id] = values,
        }
    }

    pub fn take_calls(&mut self) -> Vec<Call> {
        std::mem::take(&mut self.calls)
    }

    /// The actions and draws since the calls were last taken. A sleeper may ask less.
    pub fn take_deeds(&mut self) -> Vec<Call> {
        self.calls.retain(|call| !matches!(call, Call::Sensor(_) | Call::Question(_)));
        self.take_calls()
    }

    pub fn input(&self, id: InputId) -> Value {
        self.inputs[id]
    }

    pub fn ask(&mut self, id: SensorId, arguments: &[Value]) -> Value {
        self.calls.push(Call::Sensor(&self.machine.sensors[id].name.text));
        self.calls.extend(arguments.iter().map(|&value| Call::Question(Exact(value))));
        let positive = arguments.iter().filter(|value| value.as_f64() > 0.0).count();
        self.answers[id][positive % 2]
    }

    pub fn act(&mut self, id: ActionId, arguments: &[Value]) {
        let Self { machine, landmarks, rng, .. } = self;
        self.calls.push(Call::Action(&machine.actions[id].name.text));
        self.calls.extend(arguments.iter().map(|&value| Call::Argument(Exact(value))));
        if !rng.chance(self.restlessness) {
            return;
        }
        if let Some(id) = any_id(&machine.inputs, rng) {
            self.inputs[id] = landmarks.input(machine, id, rng);
        }
        if let Some(id) = any_id(&machine.sensors, rng) {
            self.answers[id][rng.below(2)] = landmarks.answer(machine, id, rng);
        }
    }

    pub fn tracer(&mut self) -> Option<&mut dyn Tracer> {
        self.traces.as_mut().map(|traces| traces as _)
    }

    pub fn roll(&mut self) -> Option<f32> {
        self.calls.push(Call::Roll);
        let rolls = [0.0, 0.1, 0.25, 0.5, 0.75, 0.999_999_94, 1.0, -1.0, 7.0, f32::NAN];
        self.rng.chance(self.rigging).then(|| self.rng.pick(&rolls))
    }
}

/// Begins the line of what only a recorder is told.
pub const DETAIL: &str = "detail ";

/// Each as a line that also has what a trace does not display.
#[derive(Clone, Default)]
pub struct Traces(pub Vec<String>);

impl Tracer for Traces {
    fn trace(&mut self, trace: &Trace<'_>) {
        self.0.push(match trace.kind {
            Kind::Read { rule, .. } | Kind::Tried { rule, .. } => {
                format!("{trace} [{} of {}]", rule.id, rule.state.path)
            }
            _ => trace.to_string(),
        });
    }

    fn fsm_detail(&mut self, _: &dyn Described, detail: Detail<'_>) {
        self.0.push(format!("{DETAIL}{detail:?}"));
    }
}

pub fn any_id<I: Id, T>(table: &Table<I, T>, rng: &Rng) -> Option<I> {
    (!table.is_empty()).then(|| I::from_index(rng.below(table.len())))
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (inputs, answers) = (self.inputs.values().as_slice(), self.answers.values().as_slice());
        write!(f, "inputs {inputs:?}, answers {answers:?}, restlessness {}", self.restlessness)
    }
}
