//! Matches a version of a machine, by name, with what the game was built to provide.

use fsm_dsl::diagnostic::{Code, Diagnostic};
use fsm_dsl::ir::*;
use fsm_dsl::schema::OwnedSchema;
use fsm_runtime::save::support::{Namesakes, match_states, path_of};
use fsm_runtime::support::{self as rt, Name, Reloadable, Renames, Signature, StateOf};

const REBUILD: &str = "build the game again; until then, only what it already has can be used";

/// A `usize` here is a place in one of the lists of the built machine.
pub(crate) struct Bindings {
    pub inputs: Table<InputId, usize>,
    pub sensors: Table<SensorId, usize>,
    pub actions: Table<ActionId, usize>,
    pub host_types: Table<HostTypeId, Option<usize>>,
    /// For each state, the built leaf that is it or lies around it.
    pub leaves: Table<StateId, Option<usize>>,
    /// What has become of each built param, top-level var, event, variant and state.
    pub params: Vec<Option<ParamId>>,
    pub vars: Vec<Option<VarId>>,
    pub events: Vec<Option<EventId>>,
    pub variants: Vec<Option<VariantId>>,
    pub states: Vec<Option<StateId>>,
}

impl Bindings {
    pub fn of<M: Reloadable>(
        program: &Program,
        machine: &Machine,
        schema: &OwnedSchema,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut binder = Binder { program, renames: &schema.renames, errors: Vec::new() };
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

        let public = machine.params.iter().filter(|(_, param)| param.is_public);
        let own: Vec<_> = public.map(|(id, it)| (id, program.saved_name(&it.name))).collect();
        let params = M::FSM_PARAMS.iter().map(|built| successor(built, &own)).collect();
        let top_level = machine.states[StateId::ROOT].vars.iter();
        let own: Vec<_> = top_level.map(|&id| (id, schema.vars[id.index()].name.clone())).collect();
        let built_vars = M::FSM_SCHEMA.vars.iter();
        let vars = built_vars.map(|built| successor(built, &own).filter(|_| built.owner == 0));
        let states = states::<M>(schema);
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

/// Which of `own` has the name of `built`, or else had it.
fn successor<I: Copy>(built: &rt::Slot<&str>, own: &[(I, Name<String>)]) -> Option<I> {
    let find =
        |is_called: fn(&_, _) -> bool| own.iter().find(|it| is_called(&it.1, built.name.current));
    find(Name::is).or_else(|| find(Name::was)).map(|it| it.0)
}

fn states<M: Reloadable>(schema: &OwnedSchema) -> Vec<Option<StateId>> {
    let ids = 0..M::FSM_SCHEMA.states.len() as u16;
    let paths: Vec<_> = ids.map(|id| path_of(&M::FSM_SCHEMA, id)).collect();
    let found = match_states(paths.iter().map(String::as_str), Namesakes::Listed, &schema.borrow());
    paths.iter().map(|path| found.get(path.as_str()).map(|&id| StateId(id.into()))).collect()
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
    renames: &'a [Name<String>],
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
        for var in machine.vars.values().filter(|var| !var.is_optional()) {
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
        let names = machine.variants.values().map(|it| it.name.text.as_str());
        let found = self.renames.position(names, name).map(VariantId::from_index);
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
        let is_former = |built: &Signature| self.renames.is_or_was(&name.text, built.name);
        let index = built.iter().position(|built| built.name == name.text);
        let Some(index) = index.or_else(|| built.iter().position(is_former)) else {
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
