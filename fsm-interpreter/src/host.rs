//! What an interpreted machine asks of its game.

use fsm_runtime::trace::Tracer;

use super::{Brain, Params};
use fsm_dsl::ir::*;
use fsm_dsl::source::Span;

/// A point inside a call, at which [`Host::observe`] can look at the brain.
#[derive(Clone, Copy, Debug)]
pub enum Observation<'a> {
    /// The host is about to be called.
    Action(ActionId, &'a [Value]),
    /// The event is about to be offered for the first time.
    Event(EventId, &'a [Value]),
    /// The state has become active, and its `enter` block is still to run.
    Entered(StateId),
    /// The expression or the `random` that is written here is about to draw.
    Draw(Span),
}

/// A place in the text at which coverage is counted. All copies of that text share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Point {
    /// The name of a state that is entered, a rule that fires, the heading of a branch or a jump in
    /// a block that is taken, a deferral that keeps an event, or a suspension that is true.
    Part(Span),
    /// An `if` statement, and which of its arms is taken. The `else` comes last.
    Arm(Span, usize),
    Statement(Span),
    /// A jump in a block that is taken, and where the text of its cause begins: the rule that has
    /// fired, or the name of the state whose `do` begins.
    Way(Span, u32),
}

/// The world of an interpreted machine. Each value has the type that was declared for it.
///
/// A [`Value::Host`] is a handle that only the host understands; `TextId(0)` stands for the
/// type's `Default`.
pub trait Host {
    fn params(&self) -> &Params;

    fn input(&self, input: InputId) -> Value;

    fn sensor(&mut self, sensor: SensorId, arguments: &[Value]) -> Value;

    fn action(&mut self, action: ActionId, arguments: &[Value]);

    /// The next draw, in place of the generator's.
    fn roll(&mut self) -> Option<f32> {
        None
    }

    /// For a host that checks claims.
    #[inline]
    fn observe(&mut self, _brain: &Brain, _observation: Observation<'_>) {}

    /// Whether two handles stand for equal values.
    fn are_equal(&self, _ty: HostTypeId, left: TextId, right: TextId) -> bool {
        left == right
    }

    /// Who is told what an interpreter made by [`traceable`](super::Interpreter::traceable) does.
    #[inline]
    fn tracer(&mut self) -> Option<&mut dyn Tracer> {
        None
    }

    /// Is told each time that the machine comes to a point, unless the step is quiet.
    #[inline]
    fn reached(&mut self, _point: Point) {}

    /// The `Debug` text of the value behind a handle, for a trace.
    fn describe(&self, _ty: HostTypeId, handle: TextId) -> String {
        format!("#{}", handle.0)
    }
}

/// Compares two values of the type `ty`.
#[inline]
pub(super) fn compare(
    host: &(impl Host + ?Sized),
    ty: Type,
    left: Value,
    comparison: Comparison,
    right: Value,
) -> bool {
    match (ty, left, right) {
        (Type::Host(ty), Value::Host(left), Value::Host(right)) => {
            host.are_equal(ty, left, right) == (comparison == Comparison::Equal)
        }
        _ => left.compare(comparison, right),
    }
}
