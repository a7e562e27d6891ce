//! The second pass: the names and types of all that machines declare.

use std::collections::HashMap;

use super::builder::{Builder, Declared, Item, Space, placeholder};
use super::checks::placement::heading;
use super::expr::{all, tick_of};
use super::join::Shared;
use super::report::Naming;
use crate::ir::*;
use crate::source::Span;
use crate::syntax::tree::{self, Member, MemberKind, Name};

const VALUES_SHARE_NAMES: &str =
    "rename one: params, inputs, sensors, timers and vars share their names";

impl<'a> Builder<'_, 'a> {
    pub fn declare_all(&mut self) {
        for instance in self.instances_outermost_first() {
            self.declare_interfaces(instance);
            self.declare_members(instance);
            self.add_brought_params(instance);
        }
        self.machine.tick = self.instances[0].tick;
        for section in 0..self.sections.len() {
            for member in self.sections[section].members {
                self.declare_in_section(section, member);
            }
        }
        (0..self.instances.len()).for_each(|instance| self.name_brought_params(instance));
    }

    fn instances_outermost_first(&self) -> Vec<usize> {
        let mut instances: Vec<usize> =
            (0..self.instances.len()).filter(|&it| !self.is_interface(it)).collect();
        instances.sort_by_key(|&instance| self.instances[instance].depth);
        instances
    }

    pub fn declare_members(&mut self, instance: usize) {
        for member in &self.instances[instance].tree.members {
            let docs = &member.preamble.docs;
            match &member.kind {
                MemberKind::Clock { hz, span } => match self.instances[instance]
                    .clock
                    .replace(member.span)
                {
                    Some(first) => self.report_duplicate(
                        "clock",
                        first,
                        member.span,
                        "a machine has one clock",
                    ),
                    None => self.instances[instance].tick = Some(tick_of(hz, *span, self.report)),
                },
                MemberKind::Param { name, ty, .. } => self.declare_param(instance, name, ty, docs),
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
        let owner =
            self.sections[self.instances[if is_private { instance } else { 0 }].section].state;
        match self.fields(written).map(|fields| Event { name: symbol, fields, is_private, owner }) {
            Some(event) if is_private => {
                let id = self.machine.events.push(event);
                self.declare(instance, Space::Events, name, Item::Event(id));
            }
            event => self.declare_shared(instance, Space::Events, name, event.map(Shared::Event)),
        }
        let instance = &mut self.instances[instance];
        if let Some(&Declared { item: Item::Event(id), .. }) =
            instance.names[Space::Events].get(&*name.text)
        {
            instance.event_fields.entry(id).or_insert(written);
        }
    }

    fn fields<'w>(&mut self, written: &'w [tree::Field]) -> Option<Vec<Field>> {
        let mut seen = HashMap::new();
        let lower = |field: &'w tree::Field| {
            if let Some(first) = seen.insert(&*field.name.text, field.name.span) {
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
        all(written.iter().map(lower))
    }

    pub fn declare(&mut self, instance: usize, space: Space, name: &'a Name, item: Item) {
        let own = self.machine.span;
        let is_of_base = |it: &Declared| {
            matches!((it.item, item), (Item::Param(_), Item::Param(_)))
                && own.contains(it.span) != own.contains(name.span)
        };
        let help = match space {
            _ if self.instances[instance].names[space].get(&*name.text).is_some_and(is_of_base) => {
                "to give a base's param another default, write that as an argument of the base"
            }
            Space::Values => VALUES_SHARE_NAMES,
            Space::Events => "rename or remove one of the events",
            Space::Actions => "rename or remove one of the actions",
        };
        let names = &mut self.instances[instance].names[space];
        let first = names.entry(&name.text).or_insert(Declared { span: name.span, item });
        if first.span != name.span {
            // A use could mean either.
            first.item = Item::Broken;
            let first = first.span;
            self.report_duplicate(&name.text, first, name.span, help);
        }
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
            MemberKind::State(_)
            | MemberKind::Initial(_)
            | MemberKind::Choice(_)
            | MemberKind::Enter(_)
            | MemberKind::Exit(_)
            | MemberKind::Tick(_)
            | MemberKind::Rule(_)
            | MemberKind::Function(_)
            | MemberKind::Do(_)
            | MemberKind::Suspend(_)
            | MemberKind::Defer { .. } => return,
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
                waits: None,
                name: symbol,
                ty,
                state,
                bounds: Bounds::default(),
                initialiser: placeholder(ty, name.span),
            });
            self.machine.states[state].vars.push(id);
            Item::Var(id)
        });
        if let Some(first) = self.rival_of_var(section, &name.text) {
            self.report_duplicate(&name.text, first, name.span, VALUES_SHARE_NAMES);
            item = Item::Broken;
        }
        self.sections[section].vars.insert(&name.text, Declared { span: name.span, item });
    }

    /// The declaration that a new var clashes with. A var inside a state may hide an outer value.
    fn rival_of_var(&self, section: usize, name: &str) -> Option<Span> {
        let section = &self.sections[section];
        let at_the_top = || {
            self.find_in_instance(section.instance, Space::Values, name)
                .filter(|_| section.parent.is_none())
        };
        section.vars.get(name).copied().or_else(at_the_top).map(|declared| declared.span)
    }
}
