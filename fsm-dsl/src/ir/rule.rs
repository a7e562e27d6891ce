//! Rules, choices and statements.

use super::*;
use crate::source::Span;

#[derive(Debug)]
pub struct Rule {
    pub state: StateId,
    /// The trigger, and the target if there is one; not the block.
    pub span: Span,
    pub trigger: Trigger,
    pub effect: Effect,
    /// A top-level rule of a used machine, which is not tried while `state` is done.
    pub stops_when_done: bool,
}

/// A random span is an [`ExprKind::Pick`].
#[derive(Debug)]
pub enum Trigger {
    /// `sustain` is the `D` of `for D`. It reads only params, and is read on each try.
    When {
        guard: Expr,
        sustain: Option<Expr>,
    },
    After {
        delay: Expr,
        guard: Option<Expr>,
    },
    Every {
        period: Expr,
        guard: Option<Expr>,
    },
    /// One binding for each field of the event.
    On {
        event: EventId,
        bindings: Vec<Option<LocalId>>,
        guard: Option<Expr>,
    },
    Done {
        guard: Option<Expr>,
    },
}

#[derive(Debug)]
pub enum Effect {
    Jump(Jump),
    Block(Block),
}

#[derive(Debug)]
pub struct Jump {
    pub target: Target,
    /// Holds no jump.
    pub block: Block,
    /// From `->` to the end of the target.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    State(ResolvedTarget),
    Choice(ChoiceId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResolvedTarget {
    pub state: StateId,
    pub history: History,
}

#[derive(Debug)]
pub struct Choice {
    pub name: Symbol,
    pub span: Span,
    /// The state that declares it.
    pub state: StateId,
    pub is_random: bool,
    pub branches: Vec<Branch>,
    pub can_fail: bool,
    /// Where its ways end, through any further choices; sorted and without repeats.
    pub ends: Vec<ResolvedTarget>,
}

#[derive(Debug)]
pub struct Branch {
    pub guard: Option<Expr>,
    /// An `f64`, set exactly in a `random`. It is worked out after the guard, if that holds.
    pub weight: Option<Expr>,
    pub jump: Jump,
    pub span: Span,
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Call(ActionId, Vec<Expr>),
    /// `+=` and `-=` are spelled out.
    Assign(VarId, Expr),
    Let(LocalId, Expr),
    Raise(EventId, Vec<Expr>),
    Timer(TimerId, TimerCommand),
    If {
        arms: Vec<(Expr, Block)>,
        otherwise: Block,
    },
    Jump(Jump),
}

#[derive(Debug)]
pub enum TimerCommand {
    Start(Expr),
    Stop,
    Pause,
    Resume,
}

impl ResolvedTarget {
    pub fn at(state: StateId) -> Self {
        Self { state, history: History::Ignored }
    }
}

impl Branch {
    /// Without the block.
    pub fn heading(&self) -> Span {
        self.span.to(self.jump.span)
    }
}

impl Rule {
    /// Whether it goes untried once an earlier `when` beside it holds.
    pub fn yields_to_hold(&self) -> bool {
        matches!(self.trigger, Trigger::When { .. }) && self.effect.target().is_some()
    }
}

impl Trigger {
    pub fn guard(&self) -> Option<&Expr> {
        match self {
            Self::When { guard, .. } => Some(guard),
            Self::After { guard, .. }
            | Self::Every { guard, .. }
            | Self::On { guard, .. }
            | Self::Done { guard } => guard.as_ref(),
        }
    }

    /// The `D` of `for`, `after` or `every`.
    pub fn time(&self) -> Option<&Expr> {
        match self {
            Self::When { sustain, .. } => sustain.as_ref(),
            Self::After { delay: time, .. } | Self::Every { period: time, .. } => Some(time),
            Self::On { .. } | Self::Done { .. } => None,
        }
    }

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.time().into_iter().chain(self.guard())
    }

    /// Whether the rule is tried in its state's turn, rather than for an event.
    pub fn is_polled(&self) -> bool {
        matches!(self, Self::When { .. } | Self::After { .. } | Self::Every { .. })
    }
}

impl Effect {
    pub fn block(&self) -> &Block {
        match self {
            Self::Jump(Jump { block, .. }) | Self::Block(block) => block,
        }
    }

    /// The rule's own target.
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Jump(jump) => Some(&jump.target),
            Self::Block(_) => None,
        }
    }

    /// The rule's own jump, or else those in its block.
    pub fn jumps(&self) -> Vec<&Jump> {
        let mut jumps = Vec::new();
        match self {
            Self::Jump(jump) => jumps.push(jump),
            Self::Block(block) => walk_block(block, &mut |statement| {
                if let StatementKind::Jump(jump) = &statement.kind {
                    jumps.push(jump);
                }
            }),
        }
        jumps
    }
}

impl Statement {
    /// Its own expressions, not those of statements inside it.
    pub fn exprs(&self) -> Vec<&Expr> {
        match &self.kind {
            StatementKind::Call(_, arguments) | StatementKind::Raise(_, arguments) => {
                arguments.iter().collect()
            }
            StatementKind::Assign(_, value)
            | StatementKind::Let(_, value)
            | StatementKind::Timer(_, TimerCommand::Start(value)) => vec![value],
            StatementKind::If { arms, .. } => arms.iter().map(|(guard, _)| guard).collect(),
            StatementKind::Timer(..) | StatementKind::Jump(_) => Vec::new(),
        }
    }
}

/// Visits each statement of `block` and of the blocks inside it, in the order written.
pub fn walk_block<'a>(block: &'a [Statement], visit: &mut dyn FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        match &statement.kind {
            StatementKind::If { arms, otherwise } => {
                arms.iter().for_each(|(_, block)| walk_block(block, visit));
                walk_block(otherwise, visit);
            }
            StatementKind::Jump(jump) => walk_block(&jump.block, visit),
            _ => {}
        }
    }
}

impl Machine {
    /// The states that `target` can turn out to be.
    pub fn ends<'a>(&'a self, target: &'a Target) -> &'a [ResolvedTarget] {
        match target {
            Target::State(aim) => std::slice::from_ref(aim),
            Target::Choice(choice) => &self.choices[*choice].ends,
        }
    }

    pub fn can_fail(&self, target: Target) -> bool {
        matches!(target, Target::Choice(choice) if self.choices[choice].can_fail)
    }

    /// Whether the rule's transitions give the states that they enter a head start.
    pub fn hands_on_overshoot(&self, rule: &Rule) -> bool {
        match (&rule.trigger, &rule.effect) {
            (Trigger::After { guard: None, .. }, Effect::Jump(jump)) => !self.can_fail(jump.target),
            (Trigger::After { guard: None, .. }, Effect::Block(_)) | (Trigger::Done { .. }, _) => {
                true
            }
            _ => false,
        }
    }

    /// Whether the rule is a `when` that can point inside its own state.
    pub fn could_hold(&self, rule: &Rule) -> bool {
        let ends = rule.effect.target().map_or(&[][..], |target| self.ends(target));
        matches!(rule.trigger, Trigger::When { .. })
            && ends.iter().any(|end| self.is_inside(end.state, rule.state))
    }

    /// Whether firing the rule always leaves or restarts its state.
    pub fn always_leaves(&self, rule: &Rule) -> bool {
        rule.effect.target().is_some_and(|target| {
            self.ends(target).iter().all(|end| !self.is_inside(end.state, rule.state))
        })
    }

    pub fn rules_of(&self, state: StateId) -> impl Iterator<Item = (RuleId, &Rule)> + Clone {
        self.states[state].rules.iter().map(|&id| (id, &self.rules[id]))
    }

    /// Whether a step has anything to try or to run in the state.
    pub fn has_turn(&self, state: StateId) -> bool {
        !self.states[state].tick.is_empty()
            || self.rules_of(state).any(|(_, rule)| rule.trigger.is_polled())
    }

    /// Whether a completion of `state` has to be queued.
    pub fn has_on_done(&self, state: StateId) -> bool {
        self.rules_of(state).any(|(_, rule)| matches!(rule.trigger, Trigger::Done { .. }))
    }
}
