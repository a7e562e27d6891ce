//! Inputs, sensors, actions and public events, which a used machine shares with its user by name.

use super::builder::{Builder, Declared, Item, Joined, Space};
use super::report::in_reading_order;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::syntax::tree::Name;

const JOIN_HELP: &str = "a used machine's declarations join its user's by name; give both one kind and type, or rename one";

/// A declaration that another of the same name may already stand for.
pub enum Shared {
    Input(Input),
    Sensor(Sensor),
    Event(Event),
    Action(Action),
}

impl<'a> Builder<'_, 'a> {
    pub fn declare_shared(
        &mut self,
        instance: usize,
        space: Space,
        name: &'a Name,
        shared: Option<Shared>,
    ) {
        if self.instances[instance].names[space].contains_key(&*name.text) {
            return self.declare(instance, space, name, Item::Broken);
        }
        // The machines in between have had this check as machines of their own.
        let outer = self.joined[space].get(&*name.text).map(|joined| joined.declared);
        let outer = outer.or_else(|| self.instances[0].names[space].get(&*name.text).copied());
        let is_interface = self.is_interface(instance);
        let follows_interface = |it: Declared| self.globals.interface_around(it.span).is_some();
        let is_second = is_interface && outer.is_some_and(follows_interface);
        let item = match (shared, outer) {
            (None, _) => Item::Broken,
            // The clash between two interfaces has been reported.
            (_, Some(outer)) if is_second && outer.span != name.span => Item::Broken,
            (Some(shared), Some(outer)) => {
                let item = self.join(&shared, name, outer);
                if item != Item::Broken && is_interface && !is_second {
                    self.take_over(shared, instance, space, name, item);
                } else if item != Item::Broken {
                    self.report.refer(name.span, outer.span);
                }
                item
            }
            (Some(shared), None) => self.add_shared(shared, name),
        };
        let declared = Declared { span: name.span, item };
        self.joined[space]
            .entry(&name.text)
            .or_insert(Joined { declared, instances: Vec::new() })
            .instances
            .push(instance);
        self.declare(instance, space, name, item);
    }

    /// An interface's declaration counts as the outermost, wherever the interface is named.
    fn take_over(
        &mut self,
        shared: Shared,
        instance: usize,
        space: Space,
        name: &Name,
        item: Item,
    ) {
        let Some(joined) = self.joined[space].get_mut(&*name.text) else { return };
        self.report.refer(std::mem::replace(&mut joined.declared.span, name.span), name.span);
        joined.instances.insert(0, instance);
        match (shared, item) {
            (Shared::Input(input), Item::Input(id)) => self.machine.inputs[id] = input,
            (Shared::Sensor(sensor), Item::Sensor(id)) => self.machine.sensors[id] = sensor,
            (Shared::Event(event), Item::Event(id)) => self.machine.events[id] = event,
            (Shared::Action(action), Item::Action(id)) => self.machine.actions[id] = action,
            _ => {}
        }
    }

    fn add_shared(&mut self, shared: Shared, name: &Name) -> Item {
        let rival = match shared {
            Shared::Input(_) | Shared::Sensor(_) => self.joined[Space::Actions].get(&*name.text),
            Shared::Action(_) => self.joined[Space::Values].get(&*name.text),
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
        outer.item
    }
}
