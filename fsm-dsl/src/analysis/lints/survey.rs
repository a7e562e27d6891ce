//! What the checks need to know about one machine whatever its params are, and their budget.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use super::touches::Touches;
use crate::ir::*;
use crate::source::{Sources, Span};

/// The budget of a check, in steps of search. It grows with the machine, and so does the time.
const STEPS_PER_MACHINE: usize = 200_000;
const STEPS_PER_BYTE: usize = 50;
const STEPS_PER_PART: usize = 1_000;
const MOST_STEPS: usize = 20_000_000;

pub struct Survey<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub machine: &'a Machine,
    /// The field that each binding of an `on` rule stands for.
    pub fields: HashMap<LocalId, (EventId, usize)>,
    pub is_raised: Table<EventId, bool>,
    /// What anything in the state or inside it may change.
    pub writes_within: Table<StateId, Touches>,
    /// The same for the regions that have their turn before this one.
    pub writes_before: Table<StateId, Touches>,
    event_writes: Table<EventId, Touches>,
    choice_writes: Touches,
    /// The names of `distance` vars and fields to which the machine may give another kind of number.
    doubtful_distances: HashSet<Span>,
    steps_left: Cell<usize>,
}

impl<'a> Survey<'a> {
    pub fn of(machine: &'a Machine, program: &'a Program, sources: &'a Sources) -> Self {
        let mut survey = Self {
            program,
            sources,
            machine,
            fields: HashMap::new(),
            is_raised: machine.events.map(|_| false),
            writes_within: machine.states.map(|_| Touches::NOTHING),
            writes_before: machine.states.map(|_| Touches::NOTHING),
            event_writes: machine.events.map(|_| Touches::UPSET),
            choice_writes: Touches::NOTHING,
            doubtful_distances: HashSet::new(),
            steps_left: Cell::new(0),
        };
        survey.note_events();
        survey.note_writes();
        survey.note_distances();
        survey
    }

    /// Gives the next check a full budget.
    pub fn refill(&self) {
        let Machine { states, rules, span, .. } = self.machine;
        let steps =
            (states.len() + rules.len()) * STEPS_PER_PART + span.range().len() * STEPS_PER_BYTE;
        self.steps_left.set((STEPS_PER_MACHINE + steps).min(MOST_STEPS));
    }

    pub fn steps_left(&self) -> usize {
        self.steps_left.get()
    }

    /// Returns whether any are left.
    pub fn spend(&self, steps: usize) -> bool {
        self.steps_left.set(self.steps_left().saturating_sub(steps));
        self.steps_left() > 0
    }

    /// The defaults, and then each variant that changes something.
    pub fn tunings(&self) -> impl Iterator<Item = Option<VariantId>> {
        let variants = self.machine.variants.iter().filter(|(_, it)| !it.defaults.is_empty());
        std::iter::once(None).chain(variants.map(|(id, _)| Some(id)))
    }

    /// The type and the range that the checker may rely on for what `expr` reads.
    pub fn declared(&self, expr: &Expr) -> (Type, Option<&'a Bounds>) {
        let machine = self.machine;
        let (name, ty) = match expr.kind {
            ExprKind::Input(id) => {
                return (machine.inputs[id].ty, Some(&machine.inputs[id].bounds));
            }
            ExprKind::Sensor(id, _) => {
                return (machine.sensors[id].ty, Some(&machine.sensors[id].bounds));
            }
            ExprKind::Var(id) => (&machine.vars[id].name, machine.vars[id].ty),
            ExprKind::Local(id) if self.fields.contains_key(&id) => {
                let (event, position) = self.fields[&id];
                let Field { name, ty } = &machine.events[event].fields[position];
                (name, *ty)
            }
            _ => return (expr.ty, None),
        };
        (if self.doubtful_distances.contains(&name.span) { expr.ty } else { ty }, None)
    }

    /// What running the block may change, with the handlers of the events that it raises, but
    /// without the states that its jumps leave and enter.
    pub fn writes(&self, block: &Block) -> Touches {
        let mut writes = Touches::NOTHING;
        walk_block(block, &mut |statement| {
            self.spend(1);
            writes |= match statement.kind {
                StatementKind::Call(..) => Touches::WORLD,
                StatementKind::Assign(id, _) => Touches::var(id),
                StatementKind::Timer(id, _) => Touches::timer(id),
                StatementKind::Raise(id, _) => self.event_writes[id],
                _ => Touches::NOTHING,
            }
        });
        writes
    }

    /// The same for a rule, with the blocks of any choice that it goes through.
    pub fn rule_writes(&self, rule: &Rule) -> Touches {
        let chooses = rule.effect.jumps().iter().any(|it| matches!(it.target, Target::Choice(_)));
        self.writes(rule.effect.block())
            | if chooses { self.choice_writes } else { Touches::NOTHING }
    }

    pub fn entry_writes(&self, state: StateId) -> Touches {
        let State { vars, enter, initial, .. } = &self.machine.states[state];
        let chooses = matches!(initial, Some(Target::Choice(_)));
        let writes =
            vars.iter().fold(self.writes(enter), |writes, &var| writes | Touches::var(var));
        writes | if chooses { self.choice_writes } else { Touches::NOTHING }
    }

    /// Where the rule's jumps can end.
    pub fn ends_of(&self, rule: &'a Rule) -> Vec<StateId> {
        let ends = rule.effect.jumps().into_iter().flat_map(|jump| self.machine.ends(&jump.target));
        let ends: Vec<StateId> = ends.map(|end| end.state).collect();
        self.spend(ends.len());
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
            _ => false,
        })
    }

    fn note_events(&mut self) {
        let mut event_writes = self.machine.events.map(|_| Touches::NOTHING);
        for rule in self.machine.rules.values() {
            let Timing::Event { event, ref bindings } = rule.timing else { continue };
            let bound = bindings.iter().zip(0..).filter_map(|(it, at)| Some(((*it)?, (event, at))));
            self.fields.extend(bound);
            event_writes[event] |= match rule.effect.jumps().is_empty() {
                true => self.writes(rule.effect.block()),
                false => Touches::UPSET,
            };
        }
        self.event_writes = event_writes;
        self.machine.visit_statements(&mut |statement| {
            if let StatementKind::Raise(event, _) = statement.kind {
                self.is_raised[event] = true;
            }
        });
    }

    fn note_writes(&mut self) {
        let machine = self.machine;
        for branch in machine.choices.values().flat_map(|choice| &choice.branches) {
            self.choice_writes |= self.writes(&branch.jump.block);
        }
        for (id, state) in machine.states.iter().rev() {
            let mut writes =
                self.entry_writes(id) | self.writes(&state.exit) | self.writes(&state.tick);
            for (_, rule) in machine.rules_of(id) {
                writes |= self.rule_writes(rule) | Touches::STATES;
            }
            let mut inside = Touches::NOTHING;
            for &child in &state.children {
                if state.kind == StateKind::Parallel {
                    self.writes_before[child] = inside;
                }
                inside |= self.writes_within[child];
            }
            self.writes_within[id] = writes | inside;
        }
    }

    fn note_distances(&mut self) {
        let machine = self.machine;
        let mut note = |name: &Symbol, ty: Type, value: &Expr| {
            let is_distance = match value.kind {
                ExprKind::Constant(value) => value.as_f64() >= 0.0,
                ExprKind::Input(id) => machine.inputs[id].ty == Type::Distance,
                ExprKind::Sensor(id, _) => machine.sensors[id].ty == Type::Distance,
                _ => false,
            };
            if ty == Type::Distance && !is_distance {
                self.doubtful_distances.insert(name.span);
            }
        };
        machine.vars.values().for_each(|var| note(&var.name, var.ty, &var.initialiser));
        machine.visit_statements(&mut |statement| match &statement.kind {
            StatementKind::Assign(id, value) => {
                note(&machine.vars[*id].name, machine.vars[*id].ty, value)
            }
            StatementKind::Raise(id, arguments) => {
                let fields = machine.events[*id].fields.iter().zip(arguments);
                fields.for_each(|(field, value)| note(&field.name, field.ty, value));
            }
            _ => {}
        });
    }
}
