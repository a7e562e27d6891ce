//! How a live brain is compared, hashed and shown.

use std::fmt;
use std::hash::{Hash, Hasher};

use fsm_runtime::save::Save;
use fsm_runtime::support::{PortableHasher, Reloadable};

use crate::Live;

impl<M: Reloadable> Live<M> {
    /// Host values go by their `Debug` text, which every host type has.
    fn identity(&self) -> Option<Save> {
        self.save_with(|value| Ok(format!("{value:?}"))).ok()
    }
}

impl<M: Reloadable> PartialEq for Live<M> {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

/// The hash is not that of the compiled machine.
impl<M: Reloadable> Hash for Live<M> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(&mut PortableHasher(hasher));
    }
}

impl<M: Reloadable> fmt::Debug for Live<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let machine = self.version.machine();
        let active = self.interpreter.active(&self.brain).map(|id| &machine.states[id].unique_name);
        let active: Vec<&str> = active.map(String::as_str).collect();
        f.debug_struct(&machine.name.text)
            .field("active", &format_args!("[{}]", active.join(", ")))
            .field("vars", self.vars())
            .finish_non_exhaustive()
    }
}
