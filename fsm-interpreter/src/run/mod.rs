//! One call into a machine.

mod block;
mod events;
mod expression;
mod pause;
mod repair;
mod trace;
mod transition;
mod turn;

use fsm_runtime::Time;
use fsm_runtime::support::{Note, ResolvedTarget};

use super::brain::Phase;
use super::prepared::Prepared;
use super::scratch::Scratch;
use super::{Brain, Host, Observation, Point};
use fsm_dsl::ir::{Effect, EventId, Rule, RuleId, SiteId, StateId, TrackId, Value};

const MAIN_TRACK: TrackId = TrackId(0);

pub(super) struct Run<'a, H: ?Sized> {
    machine: &'a Prepared,
    scratch: &'a mut Scratch,
    brain: &'a mut Brain,
    host: &'a mut H,
    dt: Time,
    /// Those of the `every` that came due last.
    beats: u32,
    /// The `tick` block that is running, if it can jump.
    ticking: Option<RuleId>,
    /// For [`Point::Way`].
    origin: u32,
    /// Whether any state has been entered in this call.
    has_moved: bool,
    /// Whether a block is ending because of a `break`, rather than a jump.
    is_breaking: bool,
    /// Whose guard is being worked out for a tracer.
    traced_site: Option<SiteId>,
}

/// What came of a rule whose trigger and guard were met.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    NoWay,
    Held,
    Ran,
    Moved,
}

impl<'a, H: Host + ?Sized> Run<'a, H> {
    #[inline]
    pub fn new(
        machine: &'a Prepared,
        scratch: &'a mut Scratch,
        brain: &'a mut Brain,
        host: &'a mut H,
    ) -> Self {
        scratch.moment += 1;
        scratch.round += 1;
        // A host that panicked, or a machine that became done, may have left something behind.
        if !(scratch.queue.is_empty() && scratch.arguments.is_empty()) {
            scratch.queue.clear();
            scratch.queued_fields.clear();
            scratch.arguments.clear();
        }
        Self {
            machine,
            scratch,
            brain,
            host,
            dt: Time::ZERO,
            has_moved: false,
            is_breaking: false,
            beats: 0,
            ticking: None,
            origin: 0,
            traced_site: None,
        }
    }

    pub fn start(&mut self) {
        self.tell(Note::Start);
        self.enter(StateId::ROOT, ResolvedTarget::at(0), Time::ZERO);
        self.drain_queue();
        self.end_call();
    }

    /// Time has been moved on already.
    #[inline]
    pub fn step(&mut self, dt: Time) {
        self.dt = dt;
        self.tell(Note::Step(dt));
        self.take_turns(MAIN_TRACK);
        if !self.scratch.queue.is_empty() {
            self.drain_queue();
        }
        self.end_call();
    }

    pub fn send(&mut self, event: EventId, arguments: &[Value]) -> bool {
        self.scratch.fields.clear();
        self.scratch.fields.extend(arguments.iter().take(self.machine.sizes.event_fields));
        self.host.observe(self.brain, Observation::Event(event, &self.scratch.fields));
        let fired = self.handle(event);
        self.drain_queue();
        self.end_call();
        fired
    }

    pub fn stop(&mut self) {
        self.tell(Note::Stop);
        self.brain.set_phase(Phase::Stopped);
        self.exit_until(MAIN_TRACK, StateId::ROOT);
        self.exit(StateId::ROOT);
    }

    /// Whether `state` is active, and was so before this step or event.
    #[inline]
    fn is_undisturbed(&self, state: StateId) -> bool {
        !self.has_moved
            || self.scratch.entered_in[state] != self.scratch.round
                && self.machine.is_active(self.brain, state)
    }

    /// Whether the rule belongs to a used machine that is done.
    #[inline]
    fn is_stopped(&self, rule: &Rule) -> bool {
        rule.stops_when_done && self.machine.is_done(self.brain, rule.state)
    }

    #[inline]
    fn note_fired(&mut self, rule: &Rule) {
        self.origin = rule.span.start;
        self.host.reached(Point::Part(rule.span));
        self.tell(Note::Fired(rule.id.0));
    }

    fn no_way(&mut self, rule: &Rule) -> Outcome {
        self.tell(Note::NoWay(rule.id.0));
        Outcome::NoWay
    }

    fn fire(&mut self, rule: &Rule, head_start: Time) -> Outcome {
        self.fire_with(rule, head_start, |_| {})
    }

    /// Runs `commit` once it is certain that the rule fires, before anything is left or run.
    fn fire_with(&mut self, rule: &Rule, head_start: Time, commit: impl Fn(&mut Brain)) -> Outcome {
        match &rule.effect {
            Effect::Jump(jump) => {
                let Some(aim) = self.resolve_choice(jump.target) else { return self.no_way(rule) };
                commit(self.brain);
                self.note_fired(rule);
                self.transition(jump, aim, head_start);
                Outcome::Moved
            }
            Effect::Block(block) => {
                commit(self.brain);
                self.note_fired(rule);
                if self.run_jumping(block, head_start) { Outcome::Moved } else { Outcome::Ran }
            }
        }
    }
}

fn state_of(aim: ResolvedTarget) -> StateId {
    StateId(aim.state.into())
}
