//! The second pass: the names and types of all that machines declare.

use std::collections::HashMap;

use super::builder::{Builder, Declared, Item, Joined, stand_in};
use super::expr::tick_of;
use super::report::{Naming, in_reading_order};
use super::skeleton::heading;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::*;
use crate::source::Span;
use crate::syntax::tree::{self, Member, MemberKind, Name};

/// The sets of names that a used machine shares with its user.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Values,
    Events,
    Actions,
}

/// A declaration that another of the same name may already stand for.
enum Shared {
    Input(Input),
    Sensor(Sensor),
    Event(Event),
    Action(Action),
}

impl<'a> Builder<'_, 'a> {
    pub fn declare_all(&mut self) {
        for instance in self.instances_outermost_first() {
            self.declare_instance(instance);
        }
        self.machine.tick = self.instances[0].tick;
        for section in 0..self.sections.len() {
            for member in self.sections[section].members {
                self.declare_in_section(section, member);
            }
        }
    }

    fn instances_outermost_first(&self) -> Vec<usize> {
        let mut instances: Vec<usize> = (0..self.instances.len()).collect();
        instances.sort_by_key(|&instance| self.instances[instance].depth);
        instances
    }

    fn declare_instance(&mut self, instance: usize) {
        let mut clock = None;
        for member in &self.instances[instance].tree.members {
            let docs = &member.preamble.docs;
            match &member.kind {
                MemberKind::Clock { hz, span } => match clock.replace(member.span) {
                    Some(first) => self.report.duplicate(
                        "clock",
                        first,
                        member.span,
                        "a machine has one clock",
                    ),
                    None => self.instances[instance].tick = Some(tick_of(hz, *span, self.report)),
                },
                MemberKind::Param { name, ty, .. } => {
                    let symbol = self.report.symbol(name, docs, Naming::ValueOrEvent);
                    let item = self.param(symbol, ty, instance == 0);
                    self.declare(instance, Space::Values, name, item.unwrap_or(Item::Broken));
                }
                MemberKind::Timer(name) => {
                    let id = self.machine.timers.push(self.report.symbol(
                        name,
                        docs,
                        Naming::ValueOrEvent,
                    ));
                    let owner = self.sections[self.instances[instance].section].state;
                    self.machine.timer_owners.push(owner);
                    self.declare(instance, Space::Values, name, Item::Timer(id));
                }
                MemberKind::Input(input) => {
                    let shared = self.input(input, docs);
                    self.declare_shared(instance, Space::Values, &input.name, shared);
                }
                MemberKind::Sensor(sensor) => {
                    let shared = self.sensor(sensor, docs);
                    self.declare_shared(instance, Space::Values, &sensor.name, shared);
                }
                MemberKind::Action { name, fields } => {
                    let symbol = self.report.symbol(name, docs, Naming::Other);
                    let shared = self
                        .fields(fields)
                        .map(|fields| Shared::Action(Action { name: symbol, fields }));
                    self.declare_shared(instance, Space::Actions, name, shared);
                }
                MemberKind::Event { is_private, name, fields } => {
                    self.declare_event(instance, name, docs, fields, *is_private);
                }
                _ => {}
            }
        }
    }

    fn param(&mut self, name: Symbol, type_name: &Name, is_public: bool) -> Option<Item> {
        let ty = self.globals.find_type(type_name, self.report)?;
        if matches!(ty, Type::Host(_)) {
            let help = "a param is worked out at compile time; make this an `input`";
            self.report.misplaced(type_name.span, "a param cannot have a host type", help);
            return None;
        }
        let default = stand_in(ty, name.span);
        Some(Item::Param(self.machine.params.push(Param { name, ty, default, is_public })))
    }

    fn input(&mut self, input: &tree::Input, docs: &[String]) -> Option<Shared> {
        let name = self.report.symbol(&input.name, docs, Naming::ValueOrEvent);
        let ty = self.globals.find_type(&input.ty, self.report)?;
        Some(Shared::Input(Input {
            name,
            ty,
            is_pushed: input.is_pushed,
            bounds: Bounds::default(),
        }))
    }

    fn sensor(&mut self, sensor: &tree::Sensor, docs: &[String]) -> Option<Shared> {
        let name = self.report.symbol(&sensor.name, docs, Naming::ValueOrEvent);
        let (fields, ty) =
            (self.fields(&sensor.fields), self.globals.find_type(&sensor.ty, self.report));
        Some(Shared::Sensor(Sensor {
            name,
            fields: fields?,
            ty: ty?,
            bounds: Bounds::default(),
            period: None,
        }))
    }

    fn declare_event(
        &mut self,
        instance: usize,
        name: &'a Name,
        docs: &[String],
        written: &'a [tree::Field],
        is_private: bool,
    ) {
        let symbol = self.report.symbol(name, docs, Naming::ValueOrEvent);
        match self.fields(written).map(|fields| Event { name: symbol, fields, is_private }) {
            Some(event) if is_private => {
                let id = self.machine.events.push(event);
                self.declare(instance, Space::Events, name, Item::Event(id));
            }
            event => self.declare_shared(instance, Space::Events, name, event.map(Shared::Event)),
        }
        let instance = &mut self.instances[instance];
        if let Some(&Declared { item: Item::Event(id), .. }) = instance.events.get(&*name.text) {
            instance.event_fields.entry(id).or_insert(written);
        }
    }

    fn fields(&mut self, written: &[tree::Field]) -> Option<Vec<Field>> {
        let mut seen = HashMap::new();
        let mut lower = |field: &'_ tree::Field| {
            if let Some(first) = seen.insert(field.name.text.clone(), field.name.span) {
                self.report.duplicate(
                    &field.name.text,
                    first,
                    field.name.span,
                    "give each field its own name",
                );
            }
            let name = self.report.symbol(&field.name, &field.docs, Naming::Other);
            Some(Field { name, ty: self.globals.find_type(&field.ty, self.report)? })
        };
        written.iter().map(&mut lower).collect::<Vec<_>>().into_iter().collect()
    }

    pub fn names(&self, instance: usize, space: Space) -> &HashMap<&'a str, Declared> {
        let instance = &self.instances[instance];
        match space {
            Space::Values => &instance.values,
            Space::Events => &instance.events,
            Space::Actions => &instance.actions,
        }
    }

    pub fn joined(&self, space: Space) -> &HashMap<&'a str, Joined> {
        match space {
            Space::Values => &self.joined_values,
            Space::Events => &self.joined_events,
            Space::Actions => &self.joined_actions,
        }
    }

    fn declare(&mut self, instance: usize, space: Space, name: &'a Name, item: Item) {
        let instance = &mut self.instances[instance];
        let (names, help) = match space {
            Space::Values => (
                &mut instance.values,
                "rename one: params, inputs, sensors, timers and vars share their names",
            ),
            Space::Events => (&mut instance.events, "rename or remove one of the events"),
            Space::Actions => (&mut instance.actions, "rename or remove one of the actions"),
        };
        let first = names.entry(&name.text).or_insert(Declared { span: name.span, item });
        if first.span != name.span {
            // A use could mean either.
            first.item = Item::Broken;
            self.report.duplicate(&name.text, first.span, name.span, help);
        }
    }

    fn declare_shared(
        &mut self,
        instance: usize,
        space: Space,
        name: &'a Name,
        shared: Option<Shared>,
    ) {
        if self.names(instance, space).contains_key(&*name.text) {
            return self.declare(instance, space, name, Item::Broken);
        }
        // The machines in between have had this check as machines of their own.
        let outer = self.joined(space).get(&*name.text).map(|joined| joined.declared);
        let outer = outer.or_else(|| self.names(0, space).get(&*name.text).copied());
        let item = match (shared, outer) {
            (None, _) => Item::Broken,
            (Some(shared), Some(outer)) => self.join(&shared, name, outer),
            (Some(shared), None) => self.add_shared(shared, name),
        };
        let joined = match space {
            Space::Values => &mut self.joined_values,
            Space::Events => &mut self.joined_events,
            Space::Actions => &mut self.joined_actions,
        };
        let declared = Declared { span: name.span, item };
        joined
            .entry(&name.text)
            .or_insert(Joined { declared, instances: Vec::new() })
            .instances
            .push(instance);
        self.declare(instance, space, name, item);
    }

    fn add_shared(&mut self, shared: Shared, name: &Name) -> Item {
        let rival = match shared {
            Shared::Input(_) | Shared::Sensor(_) => self.joined_actions.get(&*name.text),
            Shared::Action(_) => self.joined_values.get(&*name.text),
            Shared::Event(_) => None,
        };
        if let Some(rival) = rival {
            let help = "actions, inputs and sensors are all methods of the host, so rename one";
            self.report.duplicate(&name.text, rival.declared.span, name.span, help);
        }
        match shared {
            Shared::Input(input) => Item::Input(self.machine.inputs.push(input)),
            Shared::Sensor(sensor) => Item::Sensor(self.machine.sensors.push(sensor)),
            Shared::Event(event) => Item::Event(self.machine.events.push(event)),
            Shared::Action(action) => Item::Action(self.machine.actions.push(action)),
        }
    }

    fn join(&mut self, shared: &Shared, name: &Name, outer: Declared) -> Item {
        let agree = |ours: &[Field], theirs: &[Field]| {
            ours.iter().map(|it| it.ty).eq(theirs.iter().map(|it| it.ty))
        };
        let machine = &self.machine;
        let types_agree = match (shared, outer.item) {
            (_, Item::Broken) => return Item::Broken,
            (Shared::Input(input), Item::Input(id)) => input.ty == machine.inputs[id].ty,
            (Shared::Sensor(sensor), Item::Sensor(id)) => {
                sensor.ty == machine.sensors[id].ty
                    && agree(&sensor.fields, &machine.sensors[id].fields)
            }
            (Shared::Action(action), Item::Action(id)) => {
                agree(&action.fields, &machine.actions[id].fields)
            }
            (Shared::Event(event), Item::Event(id)) if !machine.events[id].is_private => {
                agree(&event.fields, &machine.events[id].fields)
            }
            _ => {
                self.report.duplicate(&name.text, outer.span, name.span, JOIN_HELP);
                return Item::Broken;
            }
        };
        if !types_agree {
            let (first, second) = in_reading_order(outer.span, name.span);
            let message = format!("`{}` is declared with two different types", name.text);
            let error = Diagnostic::new(Code::TypeMismatch, second, message);
            self.report.error(error.related(first, "also declared here").help(JOIN_HELP));
            return Item::Broken;
        }
        self.report.refer(name.span, outer.span);
        outer.item
    }

    fn declare_in_section(&mut self, section: usize, member: &'a Member) {
        let name = match &member.kind {
            MemberKind::Var { name, ty, .. } => {
                return self.declare_var(section, name, &member.preamble.docs, ty);
            }
            MemberKind::Clock { .. } => None,
            MemberKind::Param { name, .. }
            | MemberKind::Variant { name, .. }
            | MemberKind::Input(tree::Input { name, .. })
            | MemberKind::Sensor(tree::Sensor { name, .. })
            | MemberKind::Event { name, .. }
            | MemberKind::Action { name, .. }
            | MemberKind::Timer(name) => Some(name),
            _ => return,
        };
        if self.sections[section].parent.is_some() {
            let help = "move it out to the machine; only a `var` can belong to a state";
            self.report.misplaced(
                heading(member),
                "this declaration cannot stand inside a state",
                help,
            );
            match name {
                Some(name) => self.report.forgive(&name.text),
                // A stand-in for the misplaced clock.
                None => {
                    let instance = &mut self.instances[self.sections[section].instance];
                    instance.tick.get_or_insert_default();
                }
            }
        }
    }

    fn declare_var(&mut self, section: usize, name: &'a Name, docs: &[String], ty: &Name) {
        let symbol = self.report.symbol(name, docs, Naming::ValueOrEvent);
        let state = self.sections[section].state;
        let mut item = self.globals.find_type(ty, self.report).map_or(Item::Broken, |ty| {
            let id = self.machine.vars.push(Var {
                name: symbol,
                ty,
                state,
                initialiser: stand_in(ty, name.span),
            });
            self.machine.states[state].vars.push(id);
            Item::Var(id)
        });
        if let Some(first) = self.rival_of_var(section, &name.text) {
            let help = "rename one: params, inputs, sensors, timers and vars share their names";
            self.report.duplicate(&name.text, first, name.span, help);
            item = Item::Broken;
        }
        self.sections[section].vars.insert(&name.text, Declared { span: name.span, item });
    }

    /// Only a var inside a state may hide another value.
    fn rival_of_var(&self, section: usize, name: &str) -> Option<Span> {
        let section = &self.sections[section];
        let at_the_top = || {
            self.find_in_instance(section.instance, Space::Values, name)
                .filter(|_| section.parent.is_none())
        };
        section.vars.get(name).copied().or_else(at_the_top).map(|declared| declared.span)
    }
}

const JOIN_HELP: &str = "a used machine's declarations join its user's by name; give both one kind and type, or rename one";
