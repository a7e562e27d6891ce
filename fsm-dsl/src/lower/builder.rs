//! The state of lowering one machine, and the order of its passes.

use std::collections::{HashMap, HashSet};
use std::ops::{Index, IndexMut};

use fsm_runtime::Time;

use super::checks;
use super::claim::Observers;
use super::definitions::{DefinitionId, Definitions};
use super::flatten::FlatMachine;
use super::globals::{Globals, MachineSource};
use super::inline::Calls;
use super::report::Report;
use super::sequence::{Draft, Locals};
use super::uses::Uses;
use crate::ir::*;
use crate::source::Span;
use crate::syntax::tree;

pub struct Builder<'b, 'a> {
    pub globals: &'b Globals<'a>,
    pub uses: &'a Uses<'a>,
    pub program: &'b mut Program,
    pub report: &'b mut Report<'a>,
    pub machine: Machine,
    /// In the order written, the machine itself first.
    pub instances: Vec<Instance<'a>>,
    /// In the order written, a use's body before the machine that it uses.
    pub sections: Vec<Section<'a>>,
    /// The first section of each state.
    pub state_sections: Table<StateId, usize>,
    /// Inputs and sensors, events, and actions that instances share by name.
    pub joined: Names<'a, Joined>,
    pub variant_names: HashMap<&'a str, VariantId>,
    pub definitions: Definitions<'a>,
    pub calls: Calls,
    pub observers: Observers,
    /// Choices that have lost a branch to an error.
    pub damaged_choices: HashSet<ChoiceId>,
    /// Where each `initial` is written.
    pub initials: Vec<(StateId, Span)>,
    /// The `tick` blocks that can jump, each with its position in its state's `tick`. They become
    /// rules once all other rules are in.
    pub jumping_ticks: Vec<(usize, Rule)>,
    pub drafts: Vec<Draft>,
    /// Set while a `do` is lowered.
    pub locals_of_do: Option<Locals>,
    /// A used machine was not found, and might have declared any name.
    pub is_incomplete: bool,
}

/// The machine itself, one use of a machine inside it, or an interface that one of those names.
pub struct Instance<'a> {
    pub flat: &'a FlatMachine<'a>,
    pub tree: &'a tree::Machine,
    /// Its top level.
    pub section: usize,
    pub user: Option<User<'a>>,
    /// For an interface, the instance that names it. Otherwise it is this one.
    pub owner: usize,
    /// The instance of each interface that it names.
    pub interfaces: Vec<(InterfaceId, usize)>,
    /// The instance of each replacement, by the name of the replaced state.
    pub replacements: HashMap<Span, usize>,
    /// Its params from every source, even those whose names clash.
    pub params: HashMap<&'a str, Item>,
    /// How many uses it lies inside.
    pub depth: usize,
    /// The last instance inside it, or itself.
    pub last: usize,
    pub tick: Option<Time>,
    /// Where its `clock` is written.
    pub clock: Option<Span>,
    pub names: Names<'a, Declared>,
    /// The fields of its events as it names them, which a joined event may do differently.
    pub event_fields: HashMap<EventId, &'a [tree::Field]>,
    /// All its states and choices, at any depth.
    pub places: HashMap<&'a str, Vec<StateOrChoice>>,
}

/// The use that an instance comes from.
#[derive(Clone, Copy)]
pub struct User<'a> {
    /// The section whose names the arguments see.
    pub section: usize,
    pub arguments: &'a [tree::Setting],
    /// The name of the state, if this use is a replacement.
    pub replaced: Option<Span>,
}

/// The text between one pair of braces. A state that uses a machine has two.
pub struct Section<'a> {
    pub instance: usize,
    pub state: StateId,
    pub members: &'a [tree::Member],
    /// The section around it in the same text.
    pub parent: Option<usize>,
    /// For the body of a use, the top level of the used machine.
    pub used: Option<usize>,
    pub children: HashMap<&'a str, StateOrChoice>,
    /// Its own, in the order written.
    pub choices: Vec<(ChoiceId, &'a tree::Choice)>,
    pub vars: HashMap<&'a str, Declared>,
    pub functions: HashMap<&'a str, DefinitionId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StateOrChoice {
    State(StateId),
    Choice(ChoiceId),
}

/// The sets of names that a used machine shares with its user.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    /// Params, inputs, sensors and timers.
    Values,
    Events,
    Actions,
}

/// For each [`Space`], what each name stands for.
pub struct Names<'a, T>([HashMap<&'a str, T>; 3]);

#[derive(Clone, Copy)]
pub struct Declared {
    pub span: Span,
    pub item: Item,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Param(ParamId),
    Input(InputId),
    Sensor(SensorId),
    Timer(TimerId),
    Var(VarId),
    Local(LocalId),
    Const(DefinitionId),
    /// An argument or a `let` of a function that is being copied in.
    Argument(usize),
    Event(EventId),
    Action(ActionId),
    /// Its declaration has an error, so its uses get none.
    Broken,
}

pub struct Joined {
    /// The outermost declaration.
    pub declared: Declared,
    pub instances: Vec<usize>,
}

impl<'b, 'a> Builder<'b, 'a> {
    pub fn new(
        globals: &'b Globals<'a>,
        uses: &'a Uses<'a>,
        program: &'b mut Program,
        report: &'b mut Report<'a>,
    ) -> Self {
        Self {
            globals,
            uses,
            program,
            report,
            machine: Machine::default(),
            instances: Vec::new(),
            sections: Vec::new(),
            state_sections: Table::default(),
            joined: Names::default(),
            variant_names: HashMap::new(),
            definitions: Definitions::default(),
            calls: Calls::default(),
            observers: Observers::default(),
            damaged_choices: HashSet::new(),
            initials: Vec::new(),
            drafts: Vec::new(),
            locals_of_do: None,
            jumping_ticks: Vec::new(),
            is_incomplete: false,
        }
    }

    pub fn build(&mut self, source: &MachineSource<'a>, flat: &'a FlatMachine<'a>) {
        self.build_skeleton(source, flat);
        self.declare_all();
        self.declare_functions();
        self.check_definitions();
        self.lower_tuning();
        self.lower_members();
        self.lower_var_arguments();

        let choice_order =
            checks::choices::find_ends(&mut self.machine, &self.damaged_choices, self.report);
        self.unroll_sequences();
        self.machine.number_sites();
        checks::choices::check_initials(&mut self.machine, &self.initials, self.report);
        checks::transitions::check(&self.machine, &choice_order, self.report);
        self.machine.queue_length =
            checks::queue::length(&self.machine, &choice_order, self.report);
        checks::rust_names::name_states(&mut self.machine);
        checks::rust_names::check_machine(&self.machine, self.report);
    }

    pub fn place_name(&self, place: StateOrChoice) -> &Symbol {
        match place {
            StateOrChoice::State(id) => &self.machine.states[id].name,
            StateOrChoice::Choice(id) => &self.machine.choices[id].name,
        }
    }
}

impl<T> Default for Names<'_, T> {
    fn default() -> Self {
        Self([HashMap::new(), HashMap::new(), HashMap::new()])
    }
}

impl<'a, T> Index<Space> for Names<'a, T> {
    type Output = HashMap<&'a str, T>;

    fn index(&self, space: Space) -> &Self::Output {
        &self.0[space as usize]
    }
}

impl<T> IndexMut<Space> for Names<'_, T> {
    fn index_mut(&mut self, space: Space) -> &mut Self::Output {
        &mut self.0[space as usize]
    }
}

impl Item {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Param(_) => "a param",
            Self::Input(_) => "an input",
            Self::Sensor(_) => "a sensor",
            Self::Timer(_) => "a timer",
            Self::Var(_) => "a var",
            Self::Local(_) | Self::Argument(_) => {
                "a `let`, a counter, an argument or an event's field"
            }
            Self::Const(_) => "a const",
            Self::Event(_) => "an event",
            Self::Action(_) => "an action",
            Self::Broken => "a declaration",
        }
    }
}

/// Stands in for an expression that has an error, or that a later pass fills in.
pub fn placeholder(ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Constant(ty.default_value()), ty: ty.when_read(), span }
}
