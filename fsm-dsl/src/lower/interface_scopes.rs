//! How a machine gets the names of its interfaces.
//!
//! Each interface that a machine names is an instance of its own, so that its defaults, ranges and
//! functions see no name of the machine. The machine then copies the names of those instances.

use super::builder::{Builder, Item, Space};
use super::definitions::{CALLS_SHARE_NAMES, is_callable};
use super::flatten::FlatMachine;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;

impl<'a> Builder<'_, 'a> {
    /// Checks an interface, and leaves in the machine all that it declares or includes.
    pub fn build_interface(&mut self, name: &Symbol, span: Span, alone: &'a FlatMachine<'a>) {
        self.build_root(name, span, alone);
        self.declare_all();
        self.declare_functions();
        self.check_definitions();
        self.lower_tuning();
    }

    pub fn add_interface_instances(&mut self, owner: usize) {
        let state = self.sections[self.instances[owner].section].state;
        for &id in &self.instances[owner].flat.named {
            let instance = self.add_instance(&self.uses.interfaces[id].text, state, None);
            self.instances[instance].owner = owner;
            self.instances[owner].interfaces.push((id, instance));
        }
    }

    pub fn interface_instance(&self, owner: usize, id: InterfaceId) -> Option<usize> {
        self.instances[owner].interfaces.iter().find(|it| it.0 == id).map(|it| it.1)
    }

    pub fn is_interface(&self, instance: usize) -> bool {
        self.instances[instance].owner != instance
    }

    pub fn declare_interfaces(&mut self, owner: usize) {
        self.for_interfaces(owner, Self::declare_members, Self::copy_names);
    }

    pub fn declare_interface_functions(&mut self, owner: usize) {
        let declare =
            |this: &mut Self, it: usize| this.declare_functions_of(this.instances[it].section);
        self.for_interfaces(owner, declare, Self::copy_functions);
    }

    /// Each interface gets what those that it includes have, declares its own, and hands all on to
    /// the machine.
    fn for_interfaces(
        &mut self,
        owner: usize,
        declare: fn(&mut Self, usize),
        copy: fn(&mut Self, usize, usize),
    ) {
        for (id, instance) in self.instances[owner].interfaces.clone() {
            for &parent in &self.uses.interfaces[id].parents {
                if let Some(parent) = self.interface_instance(owner, parent) {
                    copy(self, parent, instance);
                }
            }
            declare(self, instance);
            copy(self, instance, owner);
        }
    }

    fn copy_functions(&mut self, from: usize, to: usize) {
        for (name, id) in self.sections[self.instances[from].section].functions.clone() {
            self.sections[self.instances[to].section].functions.entry(name).or_insert(id);
            let callable = |instance: usize| {
                let names = &self.instances[instance].names;
                [Space::Values, Space::Actions]
                    .iter()
                    .filter_map(|&it| names[it].get(name).copied())
                    .find(is_callable)
            };
            let span = self.definition(id).name.span;
            // The interface has its own error for a clash with what it sees.
            if let (None, Some(rival)) = (callable(from), callable(to)) {
                self.report_duplicate(name, span, rival.span, CALLS_SHARE_NAMES);
            }
        }
    }

    /// A clash between two interfaces has been reported already.
    fn copy_names(&mut self, from: usize, to: usize) {
        let Ok([from, to]) = self.instances.get_disjoint_mut([from, to]) else { return };
        (to.tick, to.clock) = (to.tick.or(from.tick), to.clock.or(from.clock));
        for space in [Space::Values, Space::Events, Space::Actions] {
            for (name, declared) in &from.names[space] {
                let first = to.names[space].entry(name).or_insert(*declared);
                if first.span != declared.span || declared.item == Item::Broken {
                    first.item = Item::Broken;
                }
            }
        }
    }

    /// Reports a name that is declared twice. If an interface gave it first, the error is at the
    /// second declaration, wherever in the file the interface stands.
    pub fn report_duplicate(&mut self, name: &str, first: Span, second: Span, help: &str) {
        let [around, around_second] = [first, second].map(|it| self.globals.interface_around(it));
        let Some(id) = around.filter(|_| around != around_second) else {
            return self.report.duplicate(name, first, second, help);
        };
        let interface = &self.globals.interfaces[id].name.text;
        let message = format!("`{name}` comes with the interface `{interface}` already");
        let error = Diagnostic::new(Code::DuplicateName, second, message)
            .label("declared again here")
            .related(first, "first declared here");
        self.report.error(error.help("remove or rename this one"));
    }
}
