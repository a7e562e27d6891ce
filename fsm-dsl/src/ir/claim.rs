//! `claim` blocks, which speak of every run of a machine.

use super::*;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Claim {
    pub name: String,
    /// The name's string.
    pub span: Span,
    pub machine: MachineId,
    /// With none, the claim is about the defaults and about each variant.
    pub variant: Option<VariantId>,
    /// In the order written. Each reads only constants and params.
    pub sets: Vec<(ParamId, Expr)>,
    /// At least one is no [`LineKind::Assume`].
    pub lines: Vec<ClaimLine>,
    /// An observer inside a `held` comes before that `held`.
    pub observers: Table<ObserverId, Observer>,
}

/// Its expressions never draw, and ask no sensor that has arguments. Only an `assume` at
/// [`Moment::Return`] reads [`ExprKind::Dt`].
#[derive(Clone, Debug)]
pub struct ClaimLine {
    /// The whole line.
    pub span: Span,
    pub moment: Moment,
    pub kind: LineKind,
}

#[derive(Clone, Debug)]
pub enum LineKind {
    Always(Expr),
    Never(Expr),
    Can(Expr),
    Assume(Expr),
    ReachEveryState,
}

/// When a line is looked at.
#[derive(Clone, Debug)]
pub enum Moment {
    /// Each time a call returns.
    Return,
    AfterStop,
    On {
        subject: Subject,
        /// One for each argument. They are read as [`ExprKind::Local`].
        bindings: Vec<Option<LocalId>>,
        guard: Option<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Action(ActionId),
    Event(EventId),
}

/// The `x` of `since(x)` and `count(x)`.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub subject: Subject,
    /// They read only constants and params. `None` matches any.
    pub arguments: Option<Vec<Expr>>,
}

/// What a claim remembers of a run.
#[derive(Clone, Debug)]
pub enum Observer {
    Since(Pattern),
    /// Typed as a `u32`. It stands only in a side of an [`ExprKind::Compare`], and each side of
    /// that is a constant, a count, `count + constant` or `constant + count`.
    /// A constant may read params.
    Count(Pattern),
    /// The condition reads no binding and no `dt`.
    Held(Expr),
    Elapsed,
}

impl Claim {
    /// What `fsm prove` asks of a machine that has no claim.
    pub fn reach_every_state(program: &Program, machine: MachineId) -> Self {
        let span = program.machines[machine].name.span;
        let line = ClaimLine { span, moment: Moment::Return, kind: LineKind::ReachEveryState };
        Self {
            name: "can reach every state".to_owned(),
            span,
            machine,
            variant: None,
            sets: Vec::new(),
            lines: vec![line],
            observers: Table::default(),
        }
    }
}

impl ClaimLine {
    pub fn condition(&self) -> Option<&Expr> {
        use LineKind::*;
        match &self.kind {
            Always(it) | Never(it) | Can(it) | Assume(it) => Some(it),
            ReachEveryState => None,
        }
    }

    /// The `if` of its moment.
    pub fn guard(&self) -> Option<&Expr> {
        if let Moment::On { guard, .. } = &self.moment { guard.as_ref() } else { None }
    }
}

impl Subject {
    pub fn name(self, machine: &Machine) -> &Symbol {
        match self {
            Self::Action(id) => &machine.actions[id].name,
            Self::Event(id) => &machine.events[id].name,
        }
    }

    pub fn fields(self, machine: &Machine) -> &[Field] {
        match self {
            Self::Action(id) => &machine.actions[id].fields,
            Self::Event(id) => &machine.events[id].fields,
        }
    }
}
