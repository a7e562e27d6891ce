//! Rules and choices.

use fsm_runtime::Time;

use super::*;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Rule {
    pub id: RuleId,
    pub state: StateId,
    /// The trigger, and the target if there is one; not the block.
    pub span: Span,
    pub timing: Timing,
    /// A `when` always has one. A rule for each step that has none is a `tick` block that can jump.
    pub guard: Option<Expr>,
    pub effect: Effect,
    /// A top-level rule of a used machine, which is not tried while `state` is done.
    pub stops_when_done: bool,
}

/// When a rule is tried. A random span of time is an [`ExprKind::Pick`].
#[derive(Clone, Debug)]
// A tag of its own is quicker for the interpreter to match than one packed into a field.
#[repr(u8)]
pub enum Timing {
    /// `when C`.
    EachStep,
    /// `when C for D`. The length reads only params, and is read on each try.
    Sustained { length: Expr },
    /// `after D`.
    Once { delay: Expr },
    /// `every D`.
    Periodic { period: Expr },
    /// `on E`, with one binding for each field of the event.
    Event { event: EventId, bindings: Vec<Option<LocalId>> },
    /// `on done`.
    Completion,
}

#[derive(Clone, Debug)]
pub enum Effect {
    Jump(Jump),
    Block(Block),
}

#[derive(Clone, Debug)]
pub struct Jump {
    pub target: Target,
    /// Contains no jump.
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

#[derive(Clone, Debug)]
pub struct Choice {
    pub name: Symbol,
    pub span: Span,
    /// The state that declares it.
    pub state: StateId,
    pub kind: ChoiceKind,
    pub branches: Vec<Branch>,
    pub can_fail: bool,
    /// The states that it can lead to, through any further choices; sorted and without repeats.
    pub ends: Vec<ResolvedTarget>,
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub site: SiteId,
    pub guard: Option<Expr>,
    /// An `f64`, set exactly in a `random` or a `best`. It is worked out after a true guard.
    pub weight: Option<Expr>,
    pub jump: Jump,
    pub span: Span,
}

impl ResolvedTarget {
    pub fn at(state: StateId) -> Self {
        Self { state, history: History::Ignored }
    }
}

impl Choice {
    /// Whether a branch has a block, or leads to a choice that may.
    pub fn may_run_block(&self) -> bool {
        let mut jumps = self.branches.iter().map(|branch| &branch.jump);
        jumps.any(|jump| !jump.block.is_empty() || matches!(jump.target, Target::Choice(_)))
    }
}

impl Branch {
    /// Without the block.
    pub fn heading(&self) -> Span {
        self.span.to(self.jump.span)
    }
}

impl Rule {
    #[inline]
    pub fn site(&self) -> SiteId {
        SiteId(self.id.0)
    }

    /// Its time and its guard.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.timing.time().into_iter().chain(&self.guard)
    }

    /// The time of an `after`, if that is constant.
    pub fn constant_delay(&self) -> Option<Time> {
        let Timing::Once { delay } = &self.timing else { return None };
        delay.constant().map(Value::time)
    }

    /// Whether it is the rule of a [`StatementKind::Tick`].
    pub fn is_tick(&self) -> bool {
        matches!(self.timing, Timing::EachStep) && self.guard.is_none()
    }

    /// Whether its guard or its block reads `beats`.
    pub fn reads_beats(&self) -> bool {
        let mut exprs: Vec<&Expr> = self.guard.iter().collect();
        walk_block(self.effect.block(), &mut |statement| exprs.extend(statement.exprs()));
        exprs.iter().any(|expr| expr.find(|it| matches!(it.kind, ExprKind::Beats)).is_some())
    }

    /// Whether it goes untried once an earlier `when` beside it holds.
    pub fn yields_to_hold(&self) -> bool {
        self.timing.is_when() && self.effect.target().is_some()
    }
}

impl Timing {
    /// The `D` of `for`, `after` or `every`. A rule has a clock exactly if it has this.
    pub fn time(&self) -> Option<&Expr> {
        match self {
            Self::Sustained { length: time }
            | Self::Once { delay: time }
            | Self::Periodic { period: time } => Some(time),
            Self::EachStep | Self::Event { .. } | Self::Completion => None,
        }
    }

    /// Whether the rule is tried in its state's turn, rather than for an event or a completion.
    pub fn is_polled(&self) -> bool {
        match self {
            Self::EachStep | Self::Sustained { .. } | Self::Once { .. } | Self::Periodic { .. } => {
                true
            }
            Self::Event { .. } | Self::Completion => false,
        }
    }

    /// Whether the rule is a `when`, with or without `for`.
    pub fn is_when(&self) -> bool {
        match self {
            Self::EachStep | Self::Sustained { .. } => true,
            Self::Once { .. } | Self::Periodic { .. } | Self::Event { .. } | Self::Completion => {
                false
            }
        }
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

impl Machine {
    /// The id that the next rule to be added must have.
    pub fn next_rule_id(&self) -> RuleId {
        RuleId::from_index(self.rules.len())
    }

    /// Adds a rule after those that its state has.
    pub fn add_rule(&mut self, rule: Rule) {
        debug_assert_eq!(rule.id, self.next_rule_id());
        let state = &mut self.states[rule.state];
        state.rules.push(rule.id);
        let list = match rule.timing {
            Timing::EachStep
            | Timing::Sustained { .. }
            | Timing::Once { .. }
            | Timing::Periodic { .. } => &mut state.polled_rules,
            Timing::Event { .. } => &mut state.event_rules,
            Timing::Completion => &mut state.completion_rules,
        };
        list.push(rule.id);
        self.rules.push(rule);
    }

    /// Adds the rule of a `tick` block that can jump. It is in none of its state's three lists, and
    /// must come after all that are, since it is tried after them.
    pub fn add_tick_rule(&mut self, rule: Rule) -> RuleId {
        let id = self.next_rule_id();
        self.states[rule.state].rules.push(id);
        self.rules.push(Rule { id, ..rule })
    }

    /// The rules of the state's `tick` blocks that can jump.
    pub fn tick_rules(&self, state: StateId) -> impl Iterator<Item = &Rule> + Clone {
        self.rules_of(state).map(|(_, rule)| rule).filter(|rule| rule.is_tick())
    }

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
        match rule.timing {
            // With a guard, or a target that can fail, it may fire long after it came due.
            Timing::Once { .. } => {
                rule.guard.is_none() && !rule.effect.target().is_some_and(|&it| self.can_fail(it))
            }
            Timing::Completion => true,
            Timing::EachStep
            | Timing::Sustained { .. }
            | Timing::Periodic { .. }
            | Timing::Event { .. } => false,
        }
    }

    /// Whether the rule's clock can be parked: a `for` that is not counting, or an `after` that
    /// has fired while its state stays active.
    pub fn parks_clock(&self, rule: &Rule) -> bool {
        match rule.timing {
            Timing::Sustained { .. } => true,
            Timing::Once { .. } => !self.always_leaves(rule),
            Timing::EachStep
            | Timing::Periodic { .. }
            | Timing::Event { .. }
            | Timing::Completion => false,
        }
    }

    /// Whether the rule is a `when` that can point inside its own state.
    pub fn could_hold(&self, rule: &Rule) -> bool {
        let ends = rule.effect.target().map_or(&[][..], |target| self.ends(target));
        rule.timing.is_when() && ends.iter().any(|end| self.is_inside(end.state, rule.state))
    }

    /// Whether firing the rule always leaves or restarts its state.
    pub fn always_leaves(&self, rule: &Rule) -> bool {
        self.states[rule.state].is_hidden
            || rule.effect.target().is_some_and(|target| {
                self.ends(target).iter().all(|end| !self.is_inside(end.state, rule.state))
            })
    }

    pub fn rules_of(&self, state: StateId) -> impl Iterator<Item = (RuleId, &Rule)> + Clone {
        self.states[state].rules.iter().map(|&id| (id, &self.rules[id]))
    }

    pub fn polled_rules(&self, state: StateId) -> impl Iterator<Item = &Rule> + Clone {
        self.states[state].polled_rules.iter().map(|&id| &self.rules[id])
    }

    pub fn event_rules(&self, state: StateId) -> impl Iterator<Item = &Rule> + Clone {
        self.states[state].event_rules.iter().map(|&id| &self.rules[id])
    }

    pub fn completion_rules(&self, state: StateId) -> impl Iterator<Item = &Rule> + Clone {
        self.states[state].completion_rules.iter().map(|&id| &self.rules[id])
    }

    /// Whether a step has anything to try or to run in the state.
    pub fn has_turn(&self, state: StateId) -> bool {
        !(self.states[state].tick.is_empty() && self.states[state].polled_rules.is_empty())
            || self.is_suspendable(state)
    }

    /// Whether a completion of `state` has to be queued.
    pub fn has_on_done(&self, state: StateId) -> bool {
        !self.states[state].completion_rules.is_empty()
    }
}
