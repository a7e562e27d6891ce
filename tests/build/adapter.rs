//! Writes what joins a generated machine to the dynamic interface of the property tests.
//!
//! Only what needs the machine's own names belongs here, as a method of `Subject`. What a trait
//! can express is written once, in `properties/harness/compiled.rs`.

use fsm_dsl::ir::{Field, Id, Machine, Program, StateId, Symbol, Type};

pub const RESTORABLE: &str = "impl Restorable for subject::Subject {
    fn restored(body: &mut Body<subject::Params>, save: &fsm_lang::save::Save) -> (Self, fsm_lang::save::Report) {
        Self::restore(body, save).unwrap()
    }
}\n";

pub fn adapter(program: &Program, machine: &Machine, has_quiet_path: bool) -> String {
    let adapter = Adapter { program, machine, has_quiet_path };
    [adapter.enums(), adapter.host(), adapter.subject()].concat()
}

struct Adapter<'a> {
    program: &'a Program,
    machine: &'a Machine,
    has_quiet_path: bool,
}

impl Adapter<'_> {
    fn enums(&self) -> String {
        each(self.program.enums.iter(), |(id, declared)| {
            let name = &declared.name.text;
            let variants = each(&declared.variants, |variant| format!("Self::{}, ", variant.text));
            format!(
                "impl Dynamic for {name} {{
                    fn from_value(value: Value) -> Self {{ [{variants}][value.as_f64() as usize] }}
                    fn to_value(self) -> Value {{ Value::Enum({id:?}, self as u32) }}
                }}\n"
            )
        })
    }

    /// A random file has at most the one interface `Npc`.
    fn host(&self) -> String {
        let (own, shared) = (self.host_methods(false), self.host_methods(true));
        let text = format!(
            "impl subject::Host for Body<subject::Params> {{
                {own}
                fn params(&self) -> &subject::Params {{ &self.params }}\n"
        );
        let interface = match self.machine.interfaces.is_empty() {
            true => "",
            false => "}\nimpl npc::Host for Body<subject::Params> {",
        };
        format!(
            "{text}{interface}{shared}
                fn fsm_tracer(&mut self) -> Option<&mut dyn fsm_lang::trace::Tracer> {{ self.world.tracer() }}
                fn fsm_roll(&mut self) -> Option<f32> {{ self.world.roll() }}
            }}\n"
        )
    }

    fn host_methods(&self, of_interface: bool) -> String {
        let belongs =
            |name: &Symbol| self.program.interface_around(name.span).is_some() == of_interface;
        let inputs = self.machine.inputs.iter().filter(|(_, it)| belongs(&it.name));
        let inputs = each(inputs, |(id, input)| {
            let (name, ty) = (&input.name.text, self.rust(input.ty));
            format!(
                "fn {name}(&self) -> {ty} {{ Dynamic::from_value(self.world.input({id:?})) }}\n"
            )
        });
        let sensors = self.machine.sensors.iter().filter(|(_, it)| belongs(&it.name));
        let sensors = each(sensors, |(id, sensor)| {
            let (head, values) = self.method(&sensor.name.text, &sensor.fields);
            let ty = self.rust(sensor.ty);
            format!("{head} -> {ty} {{ Dynamic::from_value(self.world.ask({id:?}, {values})) }}\n")
        });
        let actions = self.machine.actions.iter().filter(|(_, it)| belongs(&it.name));
        let actions = each(actions, |(id, action)| {
            let (head, values) = self.method(&action.name.text, &action.fields);
            format!("{head} {{ self.world.act({id:?}, {values}); }}\n")
        });
        [inputs, sensors, actions].concat()
    }

    /// The head of a method, and a slice of its arguments.
    fn method(&self, name: &str, fields: &[Field]) -> (String, String) {
        let parameters = each(fields, |it| format!(", {}: {}", it.name.text, self.rust(it.ty)));
        let values = each(fields, |field| format!("{}.to_value(), ", field.name.text));
        (format!("fn {name}(&mut self{parameters})"), format!("&[{values}]"))
    }

    fn subject(&self) -> String {
        let methods =
            [self.params(), self.events(), self.vars(), self.states(), self.quiet()].concat();
        format!(
            "impl Subject for subject::Subject {{\ntype Params = subject::Params;\n{methods}}}\n"
        )
    }

    fn quiet(&self) -> String {
        let test = if self.has_quiet_path { "Some(self.fsm_is_quiet(body))" } else { "None" };
        format!("fn is_quiet(&self, body: &Body<Self::Params>) -> Option<bool> {{ {test} }}\n")
    }

    fn params(&self) -> String {
        let variants = each(self.machine.variants.iter(), |(id, variant)| {
            format!("Some({id:?}) => subject::Params::{},\n", variant.name.text.to_uppercase())
        });
        let public = || self.machine.params.iter().filter(|(_, param)| param.is_public);
        let setters = each(public(), |(id, param)| {
            format!("{id:?} => params.with_{}(Dynamic::from_value(value)),\n", param.name.text)
        });
        let getters =
            each(public(), |(_, param)| format!("params.{}().to_value(), ", param.name.text));
        format!(
            "fn variant(variant: Option<VariantId>) -> Self::Params {{
                match variant {{ {variants} _ => subject::Params::DEFAULT }}
            }}
            fn with(params: Self::Params, param: ParamId, value: Value) -> Self::Params {{
                match param {{ {setters} _ => unreachable!() }}
            }}
            fn param_values(params: &Self::Params) -> Vec<Value> {{ vec![{getters}] }}\n"
        )
    }

    fn events(&self) -> String {
        let public = self.machine.events.iter().filter(|(_, event)| !event.is_private);
        let arms = each(public, |(id, event)| {
            let fields = each(event.fields.iter().enumerate(), |(index, field)| {
                format!("{}: Dynamic::from_value(fields[{index}]), ", field.name.text)
            });
            format!("{id:?} => subject::Event::{} {{ {fields} }},\n", event.name.text)
        });
        format!(
            "fn event(event: EventId, fields: &[Value]) -> subject::Event {{
                match event {{ {arms} _ => unreachable!() }}
            }}\n"
        )
    }

    fn vars(&self) -> String {
        let vars = || {
            let ids = self.machine.states[StateId::ROOT].vars.iter();
            ids.map(|&id| (id, &self.machine.vars[id].name.text))
        };
        let reads = each(vars(), |(_, name)| format!("self.vars().{name}.to_value(), "));
        let writes = each(vars(), |(id, name)| {
            format!("{id:?} => self.vars_mut().{name} = Dynamic::from_value(value),\n")
        });
        format!(
            "fn var_values(&self) -> Vec<Value> {{ vec![{reads}] }}
            fn set_var(&mut self, var: VarId, value: Value) {{
                match var {{ {writes} _ => unreachable!() }}
            }}\n"
        )
    }

    fn states(&self) -> String {
        let states = || self.machine.states.iter().filter(|(id, _)| id.index() > 0);
        let tests = each(states(), |(id, state)| {
            if state.is_hidden {
                return format!("{id:?} => self.fsm_is_active({}),\n", id.index());
            }
            let kind = if state.is_written_leaf() { "State" } else { "Group" };
            format!("{id:?} => self.is_in(subject::{kind}::{}),\n", state.unique_name)
        });
        let leaves = each(states().filter(|(_, state)| state.is_written_leaf()), |(id, state)| {
            format!("subject::State::{} => {id:?},\n", state.unique_name)
        });
        format!(
            "fn is_active(&self, state: StateId) -> bool {{ match state {{ {tests} _ => true }} }}
            fn leaves(&self) -> Vec<StateId> {{
                self.active().map(|leaf| match leaf {{ {leaves} }}).collect()
            }}\n"
        )
    }

    fn rust(&self, ty: Type) -> &str {
        match ty.when_read() {
            Type::Time => "fsm_lang::Time",
            Type::Percent => "fsm_lang::Percent",
            Type::Host(id) => &self.program.host_types[id].rust,
            ty => self.program.type_name(ty),
        }
    }
}

fn each<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> String) -> String {
    items.into_iter().map(write).collect()
}
