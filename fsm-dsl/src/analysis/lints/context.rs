//! What the lints need to know about one machine, whatever its params are.

use fsm_runtime::Time;

use crate::analysis::read_write_set::ReadWriteSet;
use crate::analysis::solver::{Budget, Domains, Purpose, Solver};
use crate::ir::*;
use crate::source::{Sources, Span};

pub struct LintContext<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub machine: &'a Machine,
    pub domains: Domains<'a>,
    pub budget: Budget,
    /// The `on` rules for each event.
    pub handlers: Table<EventId, Vec<&'a Rule>>,
    /// What anything in the state or inside it may change.
    pub writes_within: Table<StateId, ReadWriteSet>,
    /// The same for the regions that have their turn before this one.
    pub writes_before: Table<StateId, ReadWriteSet>,
    event_writes: Table<EventId, ReadWriteSet>,
    choice_writes: ReadWriteSet,
}

impl<'a> LintContext<'a> {
    pub fn of(machine: &'a Machine, program: &'a Program, sources: &'a Sources) -> Self {
        let mut context = Self {
            program,
            sources,
            machine,
            domains: Domains::of(machine, program),
            budget: Budget::of(machine),
            handlers: machine.events.map(|_| Vec::new()),
            writes_within: machine.states.map(|_| ReadWriteSet::NOTHING),
            writes_before: machine.states.map(|_| ReadWriteSet::NOTHING),
            event_writes: machine.events.map(|_| ReadWriteSet::TRANSITION),
            choice_writes: ReadWriteSet::NOTHING,
        };
        context.note_events();
        context.note_writes();

        context
    }

    pub fn solver(&'a self, variant: Option<VariantId>, purpose: Purpose) -> Solver<'a> {
        Solver::new(&self.domains, &self.budget, variant, purpose)
    }

    /// The defaults, and then each variant that changes something.
    pub fn tunings(&self) -> impl Iterator<Item = Option<VariantId>> {
        let variants = self.machine.variants.iter().filter(|(_, it)| !it.defaults.is_empty());
        std::iter::once(None).chain(variants.map(|(id, _)| Some(id)))
    }

    /// The tick of the nearest `clock` around the text at `span`, which is written in `state`.
    pub fn tick_at(&self, state: StateId, span: Span) -> Option<Time> {
        let states = self.machine.path_up(state).map(|it| &self.machine.states[it]);
        // The body of a use belongs to the user.
        let used = states.filter(|it| !it.span.contains(span)).filter_map(|it| it.uses);
        used.filter_map(|it| self.program.machines[it].tick).next().or(self.machine.tick)
    }

    pub fn is_raised(&self, event: EventId) -> bool {
        self.program.raised_events.contains(&self.machine.events[event].name.span)
    }

    /// What handling the event may change.
    pub fn event_writes(&self, event: EventId) -> ReadWriteSet {
        self.event_writes[event]
    }

    /// What running the block may change, with the handlers of the events that it raises, but
    /// without the states that its jumps leave and enter.
    pub fn writes(&self, block: &[Statement]) -> ReadWriteSet {
        let mut writes = ReadWriteSet::NOTHING;
        walk_block(block, &mut |statement| {
            self.budget.spend(1);
            writes |= match statement.kind {
                StatementKind::Call(..) => ReadWriteSet::HOST,
                StatementKind::Assign(id, _) => ReadWriteSet::var(id),
                StatementKind::Timer(id, _) => ReadWriteSet::timer(id),
                StatementKind::Raise(id, _) => self.event_writes[id],
                // The walk goes on into the blocks inside a statement.
                StatementKind::Let(..)
                | StatementKind::If { .. }
                | StatementKind::Jump(_)
                | StatementKind::Breakable(_)
                | StatementKind::For(_)
                | StatementKind::Break => ReadWriteSet::NOTHING,
                StatementKind::Tick(rule) => {
                    self.rule_writes(&self.machine.rules[rule])
                        | ReadWriteSet::STATES
                        | ReadWriteSet::TRANSITION
                }
            }
        });
        writes
    }

    /// The same for a rule. If it goes through a choice, the blocks of all choices are counted, which
    /// is sound because a larger set only makes the lints forget more.
    pub fn rule_writes(&self, rule: &Rule) -> ReadWriteSet {
        let chooses = rule.effect.jumps().iter().any(|it| matches!(it.target, Target::Choice(_)));
        self.writes(rule.effect.block())
            | if chooses { self.choice_writes } else { ReadWriteSet::NOTHING }
    }

    fn entry_writes(&self, state: StateId) -> ReadWriteSet {
        let State { vars, enter, initial, .. } = &self.machine.states[state];
        let chooses = matches!(initial, Some(Target::Choice(_)));
        let writes =
            vars.iter().fold(self.writes(enter), |writes, &var| writes | ReadWriteSet::var(var));
        let writes = writes | self.start_writes(&self.machine.states[state]);
        writes | if chooses { self.choice_writes } else { ReadWriteSet::NOTHING }
    }

    /// With the handlers of the events that the state has kept.
    fn exit_writes(&self, state: StateId) -> ReadWriteSet {
        let State { exit, deferrals, .. } = &self.machine.states[state];
        deferrals.iter().fold(self.writes(exit), |writes, it| writes | self.event_writes[it.event])
    }

    /// What beginning the state's `do` may change. One that can end at once queues a completion.
    pub fn start_writes(&self, state: &State) -> ReadWriteSet {
        let can_end = state.first_waits().contains(&state.last);
        self.writes(state.start())
            | if can_end { ReadWriteSet::TRANSITION } else { ReadWriteSet::NOTHING }
    }

    /// Where the rule's jumps can end.
    pub fn ends_of(&self, rule: &'a Rule) -> Vec<StateId> {
        let ends = rule.effect.jumps().into_iter().flat_map(|jump| self.machine.ends(&jump.target));
        let ends: Vec<StateId> = ends.map(|end| end.state).collect();
        self.budget.spend(ends.len());
        ends
    }

    /// Whether firing the rule always leaves or restarts its state, if only by a jump from its block.
    pub fn surely_leaves(&self, rule: &'a Rule) -> bool {
        (rule.effect.target().is_some() || self.surely_jumps(rule.effect.block()))
            && self.ends_of(rule).iter().all(|&end| !self.machine.is_inside(end, rule.state))
    }

    fn surely_jumps(&self, block: &Block) -> bool {
        block.iter().any(|statement| match &statement.kind {
            StatementKind::Jump(jump) => !self.machine.can_fail(jump.target),
            StatementKind::If { arms, otherwise } => {
                self.surely_jumps(otherwise) && arms.iter().all(|arm| self.surely_jumps(&arm.block))
            }
            StatementKind::Call(..)
            | StatementKind::Assign(..)
            | StatementKind::Let(..)
            | StatementKind::Raise(..)
            | StatementKind::Breakable(_)
            | StatementKind::Break
            | StatementKind::For(_)
            | StatementKind::Tick(_)
            | StatementKind::Timer(..) => false,
        })
    }

    fn note_events(&mut self) {
        let mut event_writes = self.machine.events.map(|_| ReadWriteSet::NOTHING);
        for rule in self.machine.rules.values() {
            let Timing::Event { event, .. } = rule.timing else { continue };
            self.handlers[event].push(rule);
            event_writes[event] |= match rule.effect.jumps().is_empty() {
                true => self.writes(rule.effect.block()),
                false => ReadWriteSet::TRANSITION,
            };
        }
        self.event_writes = event_writes;
    }

    fn note_writes(&mut self) {
        let machine = self.machine;
        for branch in machine.choices.values().flat_map(|choice| &choice.branches) {
            self.choice_writes |= self.writes(&branch.jump.block);
        }
        for (id, state) in machine.states.iter().rev() {
            let mut writes =
                self.entry_writes(id) | self.exit_writes(id) | self.writes(&state.tick);
            for (_, rule) in machine.rules_of(id) {
                writes |= self.rule_writes(rule) | ReadWriteSet::STATES;
            }
            let mut inside = ReadWriteSet::NOTHING;
            for &child in &state.children {
                if state.kind == StateKind::Parallel {
                    self.writes_before[child] = inside;
                }
                inside |= self.writes_within[child];
            }
            self.writes_within[id] = writes | inside;
        }
    }
}
