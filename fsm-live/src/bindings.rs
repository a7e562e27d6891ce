//! Matches a version of a machine, by name, with what the game was built to provide.

use fsm_dsl::diagnostic::{Code, Diagnostic};
use fsm_dsl::ir::*;
use fsm_dsl::schema::OwnedSchema;
use fsm_runtime::support::{self as rt, Reloadable, Signature, StateOf};

const REBUILD: &str = "build the game again; until then, only what it already has can be used";

/// A `usize` here is a place in one of the lists of the built machine.
pub(crate) struct Bindings {
    pub inputs: Table<InputId, usize>,
    pub sensors: Table<SensorId, usize>,
    pub actions: Table<ActionId, usize>,
    pub host_types: Table<HostTypeId, Option<usize>>,
    pub params: Table<ParamId, Option<usize>>,
    /// The top-level vars that the built `Vars` has too.
    pub vars: Vec<(usize, VarId)>,
    /// For each state, the built leaf that is it or lies around it.
    pub leaves: Table<StateId, Option<usize>>,
    /// What has become of each built event, variant and state.
    pub events: Vec<Option<EventId>>,
    pub variants: Vec<Option<VariantId>>,
    pub states: Vec<Option<StateId>>,
}

impl Bindings {
    pub fn of<M: Reloadable>(
        program: &Program,
        machine: &Machine,
        outline: &OwnedSchema,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut binder = Binder { program, errors: Vec::new() };
        let host_types = binder.host_types::<M>(machine);
        let inputs = machine
            .inputs
            .map(|it| binder.bind("input", &it.name, &[], Some(it.ty), M::FSM_INPUTS));
        let sensors = machine
            .sensors
            .map(|it| binder.bind("sensor", &it.name, &it.fields, Some(it.ty), M::FSM_SENSORS));
        let actions = machine
            .actions
            .map(|it| binder.bind("action", &it.name, &it.fields, None, M::FSM_ACTIONS));
        let mut events = vec![None; M::FSM_EVENTS.len()];
        for (id, event) in machine.events.iter().filter(|(_, event)| !event.is_private) {
            let index = binder.bind("event", &event.name, &event.fields, None, M::FSM_EVENTS);
            events.get_mut(index).into_iter().for_each(|slot| *slot = Some(id));
        }
        let variant = |name: &&str| binder.variant(machine, name);
        let variants = M::FSM_VARIANTS.iter().map(variant).collect();
        if !binder.errors.is_empty() {
            binder.errors.sort_by_key(|error| error.span);
            return Err(binder.errors);
        }

        let params = machine.params.map(|param| {
            let is_it = |built: &rt::Slot<&str>| {
                built.name.is(&param.name.text) && binder.is_same(param.ty, built.ty)
            };
            M::FSM_PARAMS.iter().position(is_it).filter(|_| param.is_public)
        });
        let built_vars =
            M::FSM_SCHEMA.vars.iter().enumerate().filter(|(_, built)| built.owner == 0);
        let vars = built_vars.filter_map(|(index, built)| {
            let own = || machine.states[StateId::ROOT].vars.iter().copied();
            let name = |id: &VarId| &outline.vars[id.index()].name;
            let id = own().find(|id| name(id).is(built.name.current));
            let id = id.or_else(|| own().find(|id| name(id).was(built.name.current)))?;
            binder.is_same(machine.vars[id].ty, built.ty).then_some((index, id))
        });
        let states = states::<M>(outline);
        Ok(Self {
            inputs,
            sensors,
            actions,
            host_types,
            params,
            vars: vars.collect(),
            leaves: leaves::<M>(machine, &states),
            events,
            variants,
            states,
        })
    }
}

fn states<M: Reloadable>(outline: &OwnedSchema) -> Vec<Option<StateId>> {
    let mut states = vec![Some(StateId::ROOT)];
    for built in &M::FSM_SCHEMA.states[1..] {
        let parent = states[usize::from(built.place.parent)];
        let own = parent
            .and_then(|parent| outline.schema().child_called(parent.0 as u16, built.name.current));
        states.push(own.map(|id| StateId(id.into())));
    }
    states
}

fn leaves<M: Reloadable>(
    machine: &Machine,
    states: &[Option<StateId>],
) -> Table<StateId, Option<usize>> {
    let mut leaves = machine.states.map(|_| None);
    for (index, leaf) in M::FSM_LEAVES.iter().enumerate() {
        let within = states[usize::from(StateOf::<M>::fsm_id(*leaf))]
            .into_iter()
            .flat_map(|it| machine.subtree(it));
        within.for_each(|state| leaves[state] = Some(index));
    }
    leaves
}

struct Binder<'a> {
    program: &'a Program,
    errors: Vec<Diagnostic>,
}

impl Binder<'_> {
    fn refuse(&mut self, code: Code, name: &Symbol, message: String, help: &str) {
        self.errors.push(Diagnostic::new(code, name.span, message).help(help));
    }

    fn host_types<M: Reloadable>(&mut self, machine: &Machine) -> Table<HostTypeId, Option<usize>> {
        let bare = |rust: &str| rust.split_whitespace().collect::<String>();
        let places = self.program.host_types.map(|own| {
            let is_it = |(name, rust): &(&str, &str)| {
                *name == own.name.text && bare(rust) == bare(&own.rust)
            };
            M::FSM_HOST_TYPES.iter().position(is_it)
        });
        for id in machine.host_types().into_iter().filter(|&id| places[id].is_none()) {
            let name = &self.program.host_types[id].name;
            self.refuse(
                Code::UnknownName,
                name,
                format!(
                    "the running game does not have the type `{}` as this machine now does",
                    name.text
                ),
                REBUILD,
            );
        }
        for var in machine.vars.values() {
            if let Type::Host(id) = var.ty
                && places[id].is_some_and(|place| M::fsm_default(place).is_none())
            {
                let message = format!(
                    "a var cannot hold `{}`, which has no `Default`",
                    self.program.type_name(var.ty)
                );
                self.refuse(
                    Code::TypeMismatch,
                    &var.name,
                    message,
                    "wrap the type in an `Option`, and build the game again",
                );
            }
        }
        places
    }

    /// The game may give the variant to any agent, which would quietly get the defaults without it.
    fn variant(&mut self, machine: &Machine, name: &str) -> Option<VariantId> {
        let found = machine.variants.ids().find(|&id| machine.variants[id].name.text == name);
        if found.is_none() {
            let message = format!("the running game needs the variant `{name}`");
            self.refuse(
                Code::UnknownName,
                &machine.name,
                message,
                "bring it back, or build the game again",
            );
        }
        found
    }

    /// The place of the declaration among `built`. After an error it means nothing.
    fn bind(
        &mut self,
        kind: &str,
        name: &Symbol,
        fields: &[Field],
        result: Option<Type>,
        built: &[Signature],
    ) -> usize {
        let Some(index) = built.iter().position(|built| built.name == name.text) else {
            let help = if kind == "event" {
                "build the game again, or make it a `private event`"
            } else {
                REBUILD
            };
            self.refuse(
                Code::UnknownName,
                name,
                format!("the running game has no {kind} `{}`", name.text),
                help,
            );
            return 0;
        };
        let own = fields.iter().map(|field| field.ty).chain(result);
        let theirs = built[index].fields.iter().map(|field| field.ty).chain(built[index].result);
        // Two fields of one type that swapped places would quietly swap their values.
        let has_moved = fields.iter().zip(built[index].fields).any(|(field, same_place)| {
            !same_place.name.is(&field.name.text)
                && built[index].fields.iter().any(|it| it.name.is(&field.name.text))
        });
        if has_moved
            || fields.len() != built[index].fields.len()
            || !own.zip(theirs).all(|(own, theirs)| self.is_same(own, theirs))
        {
            let message =
                format!("the {kind} `{}` has other fields or types in the running game", name.text);
            let help = "build the game again; an enum that passes here must also keep its variants";
            self.refuse(Code::TypeMismatch, name, message, help);
        }
        index
    }

    fn is_same(&self, own: Type, built: rt::Type<&str>) -> bool {
        match (self.program.saved_type(own), built) {
            (rt::Type::Enum(name, variants), rt::Type::Enum(built, of_built)) => {
                name == built && variants == of_built
            }
            (rt::Type::Host(name), rt::Type::Host(built)) => name == built,
            (rt::Type::Bool, rt::Type::Bool)
            | (rt::Type::I32, rt::Type::I32)
            | (rt::Type::U32, rt::Type::U32)
            | (rt::Type::F32, rt::Type::F32)
            | (rt::Type::Time, rt::Type::Time)
            | (rt::Type::Percent, rt::Type::Percent) => true,
            _ => false,
        }
    }
}
