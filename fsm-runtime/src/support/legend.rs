//! Turns the numbers that a running machine knows into traces.

use super::{Clock, Detail};
use crate::Time;
use crate::trace::{Kind, Rule, State, Trace, Tracer, Value, Verdict};

/// The names and places of one machine. Generated code has a static one, of `&str`.
#[derive(Debug)]
pub struct Legend<'a, S> {
    /// Paths. The first is the machine's name.
    pub states: &'a [S],
    pub files: &'a [S],
    /// The state, file, line and text of each rule, and then of each branch.
    pub rules: &'a [(u16, u16, u32, S)],
    pub first_branch: u32,
    /// What a recorder needs, as `fsm_dsl::legend` writes it.
    pub chart: &'a str,
}

/// A [`Legend`] as a recorder sees it.
pub trait Described {
    fn chart(&self) -> &str;
    fn rule_count(&self) -> u32;
    fn rule_at(&self, id: u32) -> Rule<'_>;
}

impl<S: AsRef<str>> Described for Legend<'_, S> {
    fn chart(&self) -> &str {
        self.chart
    }

    fn rule_count(&self) -> u32 {
        self.rules.len() as u32
    }

    fn rule_at(&self, id: u32) -> Rule<'_> {
        let (state, file, line, ref text) = self.rules[id as usize];
        Rule {
            id,
            is_branch: id >= self.first_branch,
            state: self.state(state),
            file: self.files[usize::from(file)].as_ref(),
            line,
            text: text.as_ref(),
        }
    }
}

impl core::fmt::Debug for dyn Described + '_ {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("..")
    }
}

/// A [`Kind`], with ids for states and rules.
#[derive(Clone, Copy, Debug)]
pub enum Note<'a> {
    Start,
    Step(Time),
    Stop,
    Entered(u16),
    Exited(u16),
    /// The state has begun, or ceased, to stand still.
    Still(u16, bool),
    PassedOver(u16),
    Event(&'a str, &'a [Value<'a>]),
    Deferred(&'a str, u16),
    Dropped(&'a str),
    Action(&'a str, &'a [Value<'a>]),
    Read(u32, &'a str, Value<'a>),
    Fired(u32),
    Held(u32),
    False(u32, &'a str),
    /// The rule's clock has not reached the mark.
    NotDue(u32, Clock, Time),
    NoWay(u32),
    /// A plain `for` has stopped at its limit.
    Capped(u32),
    Weighed(u32, f64),
    Detail(Detail<'a>),
}

impl<S: AsRef<str>> Legend<'_, S> {
    #[cold]
    pub fn tell(&self, tracer: &mut dyn Tracer, note: Note<'_>) {
        let tried = |rule, verdict| Kind::Tried { rule: self.rule_at(rule), verdict };
        let kind = match note {
            Note::Start => Kind::Start {},
            Note::Step(dt) => Kind::Step { dt },
            Note::Stop => Kind::Stop {},
            Note::Entered(state) => Kind::Entered { state: self.state(state) },
            Note::Exited(state) => Kind::Exited { state: self.state(state) },
            Note::Event(name, arguments) => Kind::Event { name, arguments },
            Note::Still(state, true) => Kind::Suspended { state: self.state(state) },
            Note::Still(state, false) => Kind::Resumed { state: self.state(state) },
            Note::PassedOver(state) => Kind::PassedOver { state: self.state(state) },
            Note::Deferred(name, state) => Kind::Deferred { name, state: self.state(state) },
            Note::Dropped(name) => Kind::Dropped { name },
            Note::Action(name, arguments) => Kind::Action { name, arguments },
            Note::Read(rule, text, value) => Kind::Read { rule: self.rule_at(rule), text, value },
            Note::Fired(rule) => tried(rule, Verdict::Fired),
            Note::Held(rule) => tried(rule, Verdict::Held),
            Note::False(rule, part) => tried(rule, Verdict::False { part }),
            Note::NotDue(rule, clock, _) if clock.is_parked() => tried(rule, Verdict::Spent),
            Note::NotDue(rule, clock, mark) => {
                tried(rule, Verdict::Waiting { remaining: clock.until(mark) })
            }
            Note::NoWay(rule) => tried(rule, Verdict::NoWay),
            Note::Capped(rule) => tried(rule, Verdict::Capped),
            Note::Weighed(rule, weight) => {
                self.tell(tracer, Note::Read(rule, "the weight", Value::F32(weight as f32)));
                tried(rule, Verdict::Weighed)
            }
            Note::Detail(detail) => return tracer.fsm_detail(self, detail),
        };
        tracer.trace(&Trace { machine: self.state(0).path, kind, legend: self });
    }

    fn state(&self, id: u16) -> State<'_> {
        State { id: id.into(), path: self.states[usize::from(id)].as_ref() }
    }
}
