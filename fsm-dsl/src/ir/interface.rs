//! What the Rust API needs to know of interfaces. A machine holds their declarations as its own.

use super::*;
use crate::source::Span;

#[derive(Debug)]
pub struct Interface {
    /// Its name, and all that it declares or includes, as a machine with no states.
    pub declarations: Machine,
    /// Those that it includes, at any remove.
    pub ancestors: Vec<InterfaceId>,
    /// The machines of the named files that name it, or derive from one that does.
    pub members: Vec<MachineId>,
    /// Whether Rust gets a module for it: it stands in a named file, or something there has it.
    pub is_generated: bool,
}

impl Program {
    /// The interface in whose text this lies.
    pub fn interface_around(&self, span: Span) -> Option<InterfaceId> {
        let around = self.interfaces.iter().find(|(_, it)| it.declarations.span.contains(span));
        around.map(|(id, _)| id)
    }

    /// Those of `interfaces` that no other of them includes.
    pub fn outermost_interfaces(&self, interfaces: &[InterfaceId]) -> Vec<InterfaceId> {
        let is_included =
            |id| interfaces.iter().any(|&it| self.interfaces[it].ancestors.contains(id));
        interfaces.iter().filter(|id| !is_included(*id)).copied().collect()
    }
}
