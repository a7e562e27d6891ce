//! The error for a value, an event or an action that cannot be found. Its help says where the name
//! is declared, or offers a similar name, or offers a declaration that fits the use.

use std::ops::Range;

use super::builder::{Builder, Item, Space};
use super::claim::{OBSERVERS, no_condition_help};
use super::definitions::{Definition, Written};
use super::expr::FUNCTIONS;
use super::lookup::{Context, Scope};
use super::pauses::other_tools_help;
use crate::ir::Type;
use crate::syntax::tree::{Expr, ExprKind, Name};

/// How a name is used. A type is the one that the surroundings ask for, if they ask for one.
#[derive(Clone, Copy)]
pub enum Usage<'u> {
    Read(Option<Type>),
    Ask(&'u [Expr], Option<Type>),
    Assign(&'u Expr),
    /// `set` in a test, with any arguments and the value.
    Set(Option<&'u [Expr]>, &'u Expr),
    Timer,
    Call(&'u [Expr]),
    Raise(&'u [Expr]),
    Handle(&'u [Name]),
}

impl Usage<'_> {
    pub fn space(self) -> Space {
        match self {
            Self::Read(_) | Self::Ask(..) | Self::Assign(_) | Self::Set(..) | Self::Timer => {
                Space::Values
            }
            Self::Call(_) => Space::Actions,
            Self::Raise(_) | Self::Handle(_) => Space::Events,
        }
    }

    fn accepts(self, item: Item, context: Context) -> bool {
        match self {
            Self::Read(_) if matches!(context, Context::Tuning(_)) => {
                matches!(item, Item::Param(_))
            }
            Self::Read(_) | Self::Set(None, _) => !matches!(item, Item::Timer(_)),
            Self::Ask(..) | Self::Set(Some(_), _) => matches!(item, Item::Sensor(_)),
            Self::Assign(_) => matches!(item, Item::Var(_)),
            Self::Timer => matches!(item, Item::Timer(_)),
            Self::Call(_) | Self::Raise(_) | Self::Handle(_) => true,
        }
    }
}

impl Builder<'_, '_> {
    pub fn report_unknown(&mut self, name: &Name, usage: Usage, scope: &Scope) {
        if self.is_incomplete || self.report.is_muted {
            return;
        }
        let kind = match (usage, usage.space()) {
            (Usage::Ask(..), _) => "sensor or function",
            (_, Space::Values) => "value",
            (_, Space::Events) => "event",
            (_, Space::Actions) => "action",
        };
        let (mut similar, mut help) = (Vec::new(), None);
        if self.report.wants_suggestions() {
            help = self
                .definition_meaning(name, usage, scope)
                .or_else(|| self.other_meaning(name, usage, scope));
            if help.is_none() {
                similar = self.candidates(usage, scope);
                // Whoever writes `sin` means it, and `sign` would check just as well.
                similar.retain(|it| !(it == "sign" && name.text.starts_with("sin")));
                let fits = |it: &&Definition| match (usage, it.written) {
                    (Usage::Read(_), Written::Const(..)) => true,
                    (Usage::Ask(..), Written::Function(_)) => !it.is_statement(),
                    (Usage::Call(_), _) => it.is_statement(),
                    _ => false,
                };
                let definitions = self.definitions_in_scope(name, scope).into_iter().filter(fits);
                similar.extend(definitions.map(|it| it.name.text.clone()));
            }
        }
        let help = help.unwrap_or_else(|| self.declaration_help(&name.text, usage, scope));
        self.report.unknown(kind, name, similar.iter().map(String::as_str), &help);
    }

    /// The help for a const or a function that is used as something else.
    fn definition_meaning(&self, name: &Name, usage: Usage, scope: &Scope) -> Option<String> {
        let function = self.find_function(name, scope).map(|id| self.definition(id));
        Some(match (usage, function.map(|it| it.written)) {
            (Usage::Read(_), Some(Written::Function(it))) => {
                let arguments = vec!["…"; it.fields.len()].join(", ");
                format!("it is a function, so call it: `{}({arguments})`", name.text)
            }
            (_, Some(_)) => "it is a function, which cannot stand here".to_owned(),
            (_, None) => {
                self.find_const(name).map(|_| "it is a const, which cannot stand here")?.to_owned()
            }
        })
    }

    /// The help for a name that is spelt correctly, but means nothing in this place.
    fn other_meaning(&self, written: &Name, usage: Usage, scope: &Scope) -> Option<String> {
        let name = &*written.text;
        let mut spaces = [Space::Values, Space::Events, Space::Actions].into_iter();
        if let Some(other) = spaces.find_map(|space| self.peek(space, name, scope)) {
            return Some(match (other.item, usage) {
                (Item::Event(_) | Item::Action(_), _) if scope.is_claim() => {
                    no_condition_help(name)
                }
                (Item::Event(_), Usage::Call(_)) => format!("it is an event; write `raise {name}`"),
                (Item::Event(_), _) if self.locals_of_do.is_some() => {
                    format!("it is an event; wait for it with `wait on {name};`")
                }
                (Item::Event(_), _) => format!("it is an event; wait for it with `on {name}`"),
                (item, _) => format!("it is {}, which cannot stand here", item.describe()),
            });
        }
        let places = &self.instances[self.sections[scope.section].instance].places;
        let mut enums = self.program.enums.values();
        let owner = enums.find(|it| it.variants.iter().any(|variant| variant.text == name));
        self.out_of_scope(written, usage, scope).or_else(|| {
            Some(match (usage, name, owner) {
                (Usage::Handle(_), "enter" | "exit" | "tick", _) => {
                    format!("this is a block of its own: `{name} {{ … }}`")
                }
                (Usage::Call([_]), "wait" | "sleep" | "delay", _) => {
                    "to let time pass, write `wait …;` inside `do { … }`".to_owned()
                }
                (Usage::Call([_]), "await", _) => {
                    "to wait for a condition, write `wait until …;` inside `do { … }`".to_owned()
                }
                (Usage::Call([]), "yield", _) => {
                    "to go on in the next step, write `wait 0s;` inside `do { … }`".to_owned()
                }
                (Usage::Call(_), "defer" | "postpone" | "pop" | "pop_state", _) => {
                    other_tools_help(name)?.to_owned()
                }
                (Usage::Ask(..), "not", _) => "write `!` to negate a condition".to_owned(),
                (Usage::Read(_), _, Some(owner)) => {
                    format!("name its enum too: `{}::{name}`", owner.name.text)
                }
                (Usage::Read(_), "self", _) => {
                    "there is no `self`; write the name alone".to_owned()
                }
                (Usage::Read(_), "state", _) => {
                    "ask whether a state is active, as in `in(Idle)`".to_owned()
                }
                (Usage::Read(_), "None", _) => {
                    "compare with a var that is never set, which holds its type's `Default`"
                        .to_owned()
                }
                (Usage::Read(_), ..) if places.contains_key(name) => {
                    format!("it is a state; `in({name})` tells whether it is active")
                }
                (Usage::Read(_), ..) if scope.sees_machine => self.unbound_field(name, scope)?,
                _ => return None,
            })
        })
    }

    /// The help for the name of a field, which can be read only where an `on` binds it.
    fn unbound_field(&self, name: &str, scope: &Scope) -> Option<String> {
        let subject = scope.subject?;
        let fields = subject.fields(&self.machine);
        let mut bindings = vec!["_"; fields.iter().position(|it| it.name.text == name)?];
        bindings.push(name);
        let subject = &subject.name(&self.machine).text;
        Some(format!(
            "it is a field of `{subject}`; bind it with `on {subject}({})`",
            bindings.join(", ")
        ))
    }

    /// The help for a name that another state declares, or a used machine.
    fn out_of_scope(&self, written: &Name, usage: Usage, scope: &Scope) -> Option<String> {
        let name = &*written.text;
        if name == "else" {
            return Some(
                "only a choice has such a branch; among weights, give the last branch a small one"
                    .to_owned(),
            );
        }
        let space = usage.space();
        let here = self.sections[scope.section].instance;
        let in_view = here..=self.instances[here].last;
        let used = self.sections[scope.section].used.map(|it| (it, &self.sections[it]));
        let (index, section, declared) = used
            .into_iter()
            .chain(self.sections.iter().enumerate())
            .find_map(|(index, section)| {
            in_view.contains(&section.instance).then_some(())?;
            let var = section.vars.get(name).filter(|_| space == Space::Values);
            let declared =
                var.or_else(|| self.instances[section.instance].names[space].get(name))?;
            Some((index, section, declared))
        })?;
        if index == scope.section {
            return Some("a var's initialiser sees only the vars written before it".to_owned());
        }
        if self.sections[scope.section].used == Some(index) && matches!(declared.item, Item::Var(_))
        {
            let machine = &self.instances[section.instance].tree.name.text;
            let state = &self.machine.states[section.state].name.text;
            return Some(format!("`{name}` is a var of `{machine}`; read it as `{state}.{name}`"));
        }
        let (owner, advice) = match section.instance == here {
            true => (
                &self.machine.states[section.state].name.text,
                "only that state sees it; to use it here too, declare it in a state around both, or in the machine",
            ),
            false => {
                (&self.instances[section.instance].tree.name.text, "only that machine sees it")
            }
        };
        let is_test = matches!(scope.context, Context::Test { .. }) && space == Space::Values;
        if is_test && matches!((declared.item, usage), (Item::Var(_), Usage::Read(_))) {
            let path = self.machine.path_name(section.state);
            return Some(format!("it is a var of a state, so name that too: `{path}.{name}`"));
        }
        let advice = match scope.context {
            Context::Claim { .. } => {
                "a claim can read only what the machine declares at its top level"
            }
            _ if is_test => "a test can reach only what the machine itself declares",
            _ if section.instance == here
                && self.machine.states[section.state].span.contains(written.span) =>
            {
                "this is read from outside that state; declare it in a state around it, or in the machine"
            }
            _ => advice,
        };
        Some(format!("`{name}` is {} of `{owner}`, and {advice}", declared.item.describe()))
    }

    /// For a param that is to be set, but that `owner` lacks. `inside` are the machines that it uses.
    pub fn unknown_param_help(
        &self,
        name: &str,
        ty: &str,
        inside: Range<usize>,
        owner: &str,
    ) -> String {
        let mut namesakes =
            self.instances[inside].iter().filter_map(|it| it.names[Space::Values].get(name));
        // A new param of that name would check, and change nothing.
        if namesakes.any(|it| matches!(it.item, Item::Param(_))) {
            let help = "a used machine has this param, and keeps it to itself; pass it a param as an argument, or replace its state, which brings its params along";
            return help.to_owned();
        }
        format!("declare it in {owner}: `param {name}: {ty} = …;`")
    }

    /// The names that could stand here.
    fn candidates(&self, usage: Usage, scope: &Scope) -> Vec<String> {
        let (space, instance) =
            (usage.space(), &self.instances[self.sections[scope.section].instance]);
        let vars = self.sections_up(scope.section).flat_map(|it| self.sections[it].vars.keys());
        let declared = instance.names[space].keys().chain(self.joined[space].keys());
        let fits = |name: &&str| {
            self.peek(space, name, scope).is_some_and(|it| usage.accepts(it.item, scope.context))
        };
        let mut names: Vec<&str> =
            declared.chain(vars).chain(scope.locals.keys()).copied().filter(fits).collect();
        match usage {
            Usage::Read(_) => names.extend(["true", "false", "far", "elapsed"]),
            Usage::Ask(arguments, _) => {
                let names_state = matches!(arguments, [Expr { kind: ExprKind::Path(path), .. }]
                    if instance.places.contains_key(&*path.names[0].text));
                let fits = |&(name, count): &(&str, usize)| {
                    count == arguments.len() && matches!(name, "in" | "elapsed") == names_state
                };
                names.extend(FUNCTIONS.into_iter().filter(fits).map(|(name, _)| name));
                names.extend(OBSERVERS.iter().filter(|_| scope.is_claim()));
            }
            _ => {}
        }
        names.into_iter().map(str::to_owned).collect()
    }

    fn declaration_help(&mut self, name: &str, usage: Usage, scope: &Scope) -> String {
        let type_name = |ty: Option<Type>| self.program.type_name(ty.unwrap_or(Type::F32));
        let declaration = match (usage, scope.context) {
            (Usage::Read(ty), _) if !scope.sees_machine => {
                return format!(
                    "no machine can be seen from here; take it as an argument, or declare `const {name}: {} = …;`",
                    type_name(ty)
                );
            }
            _ if !scope.sees_machine => {
                return "no machine can be seen from here; declare this function in the machine or its interface"
                    .to_owned();
            }
            (Usage::Read(ty), Context::Tuning(_)) => {
                format!("`param {name}: {} = …;`", type_name(ty))
            }
            (Usage::Read(ty), Context::Test { .. }) => format!("`var {name}: {};`", type_name(ty)),
            (Usage::Read(ty), _) => {
                format!("`input {name}: {};`, or as a sensor, a param or a var", type_name(ty))
            }
            (Usage::Ask(arguments, ty), _) => {
                let ty = type_name(ty).to_owned();
                let functions = FUNCTIONS.map(|(name, _)| format!("`{name}`")).join(", ");
                let fields = self.fields_for(arguments, scope);
                return format!(
                    "the built-in functions are {functions}; to ask the host, declare `sensor {name}{fields}: {ty};`"
                );
            }
            (Usage::Assign(value), _) => {
                format!("`var {name}: {};`", self.guess_type(value, scope))
            }
            (Usage::Set(None, value), _) => {
                format!("`input {name}: {};`", self.guess_type(value, scope))
            }
            (Usage::Set(Some(arguments), value), _) => {
                format!(
                    "`sensor {name}{}: {};`",
                    self.fields_for(arguments, scope),
                    self.guess_type(value, scope)
                )
            }
            (Usage::Timer, _) => format!("`timer {name};`"),
            (Usage::Call(arguments), _) => {
                format!("`action {name}{};`", self.fields_for(arguments, scope))
            }
            (Usage::Raise([]) | Usage::Handle([]), _) => format!("`event {name};`"),
            (Usage::Raise(arguments), _) => {
                format!("`event {name}{};`", self.fields_for(arguments, scope))
            }
            (Usage::Handle(bindings), _) => {
                let fields = bindings.iter().enumerate().map(|(position, it)| match &*it.text {
                    "_" => format!("field{}: …", position + 1),
                    name => format!("{name}: …"),
                });
                format!("`event {name}({});`", fields.collect::<Vec<_>>().join(", "))
            }
        };
        let owner = match (self.is_interface(self.sections[scope.section].instance), usage) {
            (false, _) => "machine",
            (true, Usage::Assign(_) | Usage::Timer) => {
                return "an interface has no vars or timers; declare this function in the machine"
                    .to_owned();
            }
            (true, _) => "interface",
        };
        format!("declare it in the {owner}: {declaration}")
    }

    /// `(field1: i32, field2: bool)`.
    fn fields_for(&mut self, arguments: &[Expr], scope: &Scope) -> String {
        let fields = arguments
            .iter()
            .zip(1..)
            .map(|(it, number)| format!("field{number}: {}", self.guess_type(it, scope)));
        format!("({})", fields.collect::<Vec<_>>().join(", "))
    }

    /// The type of an expression whose errors are not to be reported yet.
    pub fn guess_type(&mut self, written: &Expr, scope: &Scope) -> String {
        self.report.is_muted = true;
        let value = self.value(written, None, scope);
        self.report.is_muted = false;
        value.map_or("…", |it| self.program.type_name(it.ty)).to_owned()
    }
}
