//! A machine: its declarations and its states.

use fsm_runtime::Time;

use super::*;
use crate::source::Span;

#[derive(Debug, Default)]
pub struct Machine {
    pub name: Symbol,
    pub span: Span,
    /// Whether the user named its file, rather than only importing it.
    pub is_named: bool,
    /// Those that it names or gets from a used machine, each after those that it includes.
    pub interfaces: Vec<InterfaceId>,
    /// The length of `1t`.
    pub tick: Option<Time>,
    pub params: Table<ParamId, Param>,
    /// Every param, each after those that its default reads.
    pub param_order: Vec<ParamId>,
    pub variants: Table<VariantId, Variant>,
    pub inputs: Table<InputId, Input>,
    pub sensors: Table<SensorId, Sensor>,
    pub actions: Table<ActionId, Action>,
    pub events: Table<EventId, Event>,
    pub timers: Table<TimerId, Symbol>,
    /// The state that is the machine which declares each timer.
    pub timer_owners: Table<TimerId, StateId>,
    pub vars: Table<VarId, Var>,
    pub locals: Table<LocalId, Local>,
    /// The first is the machine itself, [`StateId::ROOT`].
    pub states: Table<StateId, State>,
    pub rules: Table<RuleId, Rule>,
    pub choices: Table<ChoiceId, Choice>,
    pub sites: Table<SiteId, Site>,
    /// The most events and completions that can wait at once. A completion is queued only for a
    /// state that has an `on done` rule.
    pub queue_length: usize,
}

#[derive(Debug)]
pub struct Param {
    pub name: Symbol,
    pub ty: Type,
    /// Reads only constants and params.
    pub default: Expr,
    /// Private params always follow their default. They are those of used machines, and bounds
    /// or periods that had to be worked out.
    pub is_public: bool,
}

#[derive(Debug)]
pub struct Variant {
    pub name: Symbol,
    /// Defaults that replace the params' own, sorted by param.
    pub defaults: Vec<(ParamId, Expr)>,
    /// Takes the place of [`Machine::param_order`] if one of `defaults` reads a param.
    pub param_order: Option<Vec<ParamId>>,
}

#[derive(Debug)]
pub struct Input {
    pub name: Symbol,
    pub ty: Type,
    pub is_pushed: bool,
    pub bounds: Bounds,
}

#[derive(Debug)]
pub struct Sensor {
    pub name: Symbol,
    pub fields: Vec<Field>,
    pub ty: Type,
    pub bounds: Bounds,
    /// A constant or a param.
    pub period: Option<Expr>,
}

/// A declared range. Each end is inclusive, and is a constant or a param.
#[derive(Debug, Default)]
pub struct Bounds {
    pub low: Option<Expr>,
    pub high: Option<Expr>,
}

#[derive(Debug)]
pub struct Action {
    pub name: Symbol,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Event {
    pub name: Symbol,
    pub fields: Vec<Field>,
    pub is_private: bool,
    /// For a private event, the state that is the machine which declares it. Else the root.
    pub owner: StateId,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Symbol,
    pub ty: Type,
}

#[derive(Debug)]
pub struct Var {
    pub name: Symbol,
    pub ty: Type,
    pub state: StateId,
    /// It serves only percentages, and says nothing of the values that the var can have.
    pub bounds: Bounds,
    /// The type's default, if none was written.
    pub initialiser: Expr,
    /// Set for a hidden var: a local of a `do` that lasts across a wait. It is not among its
    /// state's [`vars`](State::vars), so its initialiser never runs.
    pub waits: Option<Waits>,
}

#[derive(Debug)]
pub struct Local {
    pub name: Symbol,
    pub ty: Type,
}

#[derive(Debug)]
pub struct State {
    pub name: Symbol,
    /// The name with as many parents in front as make it unique: `GunIdle`.
    pub unique_name: String,
    pub span: Span,
    pub kind: StateKind,
    pub parent: Option<StateId>,
    pub children: Vec<StateId>,
    /// The last state inside this one, or itself.
    pub last: StateId,
    /// 0 for the machine.
    pub depth: u8,
    /// The machine that this state is a copy of.
    pub uses: Option<MachineId>,
    /// A [`StateKind::Compound`] has either this or a `sequence`, and no other state has one.
    pub initial: Option<Target>,
    pub sequence: Option<Sequence>,
    /// A wait of its parent's `do`, or the end of that.
    pub is_hidden: bool,
    /// `wait at least`: its clock starts from zero, whatever overshoot it is entered with.
    pub ignores_head_start: bool,
    pub vars: Vec<VarId>,
    /// The conditions of its `suspend while`s, of which any one suspends it.
    pub suspensions: Vec<Expr>,
    pub deferrals: Vec<Deferral>,
    /// The blocks of each kind are joined. A used machine's `tick` is wrapped in `if !done`.
    pub enter: Block,
    pub exit: Block,
    pub tick: Block,
    /// Whether a `tick` was written, even an empty one.
    pub has_tick: bool,
    /// In the order written. [`Machine::add_rule`] also puts each in one of the next three lists.
    pub rules: Vec<RuleId>,
    /// Tried in this order in the state's turn.
    pub polled_rules: Vec<RuleId>,
    /// Tried in this order when an event comes to the state.
    pub event_rules: Vec<RuleId>,
    /// Tried in this order when the state becomes done.
    pub completion_rules: Vec<RuleId>,
    pub choices: Vec<ChoiceId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    Leaf,
    Final,
    /// One child is active.
    Compound,
    /// All children are active.
    Parallel,
}

impl Sensor {
    /// Its period, unless that is certain to be zero.
    pub fn kept_period(&self) -> Option<&Expr> {
        self.period.as_ref().filter(|period| period.constant() != Some(Value::Time(Time::ZERO)))
    }
}

impl Variant {
    pub fn default_of(&self, param: ParamId) -> Option<&Expr> {
        let found = self.defaults.binary_search_by_key(&param, |(id, _)| *id);
        found.ok().map(|index| &self.defaults[index].1)
    }
}

impl Machine {
    /// The value of each param for `variant`, where `given` does not set one.
    pub fn param_values(
        &self,
        variant: Option<VariantId>,
        mut given: impl FnMut(ParamId) -> Option<Value>,
    ) -> Table<ParamId, Value> {
        let variant = variant.map(|id| &self.variants[id]);
        let order = variant.and_then(|variant| variant.param_order.as_ref());
        let mut values = self.params.map(|param| param.ty.default_value());
        for &id in order.unwrap_or(&self.param_order) {
            let default = variant.and_then(|variant| variant.default_of(id));
            let default = default.unwrap_or(&self.params[id].default);
            if let Some(value) = given(id).or_else(|| default.evaluate_with(&values)) {
                values[id] = value;
            }
        }
        values
    }

    /// Visits each expression that runs with the machine, and each expression inside those.
    pub fn visit_exprs<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        for var in self.vars.values() {
            var.initialiser.walk(visit);
        }
        for condition in self.states.values().flat_map(|state| &state.suspensions) {
            condition.walk(visit);
        }
        for rule in self.rules.values() {
            rule.exprs().for_each(|expr| expr.walk(visit));
        }
        for branch in self.choices.values().flat_map(|choice| &choice.branches) {
            branch.guard.iter().chain(&branch.weight).for_each(|expr| expr.walk(visit));
        }
        self.visit_statements(&mut |statement| {
            statement.exprs().into_iter().for_each(|expr| expr.walk(visit));
        });
    }

    /// Visits each statement, at any depth.
    pub fn visit_statements<'a>(&'a self, visit: &mut dyn FnMut(&'a Statement)) {
        let of_states = self.states.values().flat_map(|it| [&it.enter, &it.exit, &it.tick]);
        let of_rules = self.rules.values().map(|rule| rule.effect.block());
        let branches = self.choices.values().flat_map(|choice| &choice.branches);
        for block in of_states.chain(of_rules).chain(branches.map(|branch| &branch.jump.block)) {
            walk_block(block, visit);
        }
        self.states.values().for_each(|state| walk_block(state.start(), visit));
    }

    /// The sensors without arguments that some expression asks.
    pub fn reused_sensors(&self) -> Vec<SensorId> {
        let mut is_reused = self.sensors.map(|_| false);
        self.visit_exprs(&mut |expr| {
            if let ExprKind::Sensor(id, arguments) = &expr.kind {
                is_reused[*id] = arguments.is_empty();
            }
        });
        self.sensors.ids().filter(|&id| is_reused[id]).collect()
    }

    /// The reused sensors whose answers are kept for a period.
    pub fn periodic_sensors(&self) -> Vec<SensorId> {
        let mut sensors = self.reused_sensors();
        sensors.retain(|&id| self.sensors[id].kept_period().is_some());
        sensors
    }

    /// The declared range of each input, sensor and var.
    pub fn all_bounds(&self) -> impl Iterator<Item = &Bounds> {
        (self.inputs.values().map(|it| &it.bounds))
            .chain(self.sensors.values().map(|it| &it.bounds))
            .chain(self.vars.values().map(|it| &it.bounds))
    }

    /// The fields of each sensor, action and event.
    pub fn field_lists(&self) -> impl Iterator<Item = &Vec<Field>> {
        (self.sensors.values().map(|it| &it.fields))
            .chain(self.actions.values().map(|it| &it.fields))
            .chain(self.events.values().map(|it| &it.fields))
    }

    /// Those that its declarations name, in order.
    pub fn host_types(&self) -> Vec<HostTypeId> {
        let types = (self.field_lists().flatten().map(|it| it.ty))
            .chain(self.inputs.values().map(|it| it.ty))
            .chain(self.sensors.values().map(|it| it.ty))
            .chain(self.vars.values().map(|it| it.ty));
        let mut ids = Vec::new();
        for ty in types {
            if let Type::Host(id) = ty {
                ids.push(id);
            }
        }
        ids.sort();
        ids.dedup();
        ids
    }

    /// Whether some state has an `on done` rule.
    pub fn has_completions(&self) -> bool {
        self.states.ids().any(|state| self.has_on_done(state))
    }

    /// Whether an event or a completion can be queued.
    pub fn has_queue(&self) -> bool {
        let mut raises = false;
        self.visit_statements(&mut |it| raises |= matches!(it.kind, StatementKind::Raise(..)));
        raises || self.has_completions() || self.most_deferred(StateId::ROOT) > 0
    }

    /// Whether the machine needs dice.
    pub fn draws(&self) -> bool {
        let mut draws = self.choices.values().any(|choice| choice.kind == ChoiceKind::Random);
        self.visit_exprs(&mut |expr| draws |= expr.is_draw());
        draws
    }
}
