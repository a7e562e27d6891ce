//! The game's copy of a live brain's top-level vars, which has the types of the build.

use fsm_runtime::support::{Reloadable, ValueOf};

use crate::Live;
use crate::setting::{Setting, Target};

pub(crate) struct Vars<M: Reloadable> {
    pub current: M::Vars,
    /// What `current` was when the game got it to change.
    pub before_lending: Option<M::Vars>,
}

impl<M: Reloadable> Live<M> {
    /// Gives the brain what the game has written. A value that this version cannot hold stays
    /// lent, for the version that the feed then offers.
    pub(crate) fn take_back_vars(&mut self) {
        let Some(before) = self.vars.before_lending else { return };
        let mut is_all_taken = true;
        for index in 0..self.version.bindings.vars.len() {
            let Some(value) = M::fsm_var(&self.vars.current, index) else { continue };
            if M::fsm_var(&before, index) != Some(value) {
                let setting = Setting { target: Target::Var(index), value: value.map_host(drop) };
                self.feed.require::<M>([setting]);
            } else if self.built_value(index).is_none() {
                // The copy is out of date, and the game has not touched it.
                continue;
            }
            match self.version.var_of::<M, _>(index, value) {
                Some((id, value)) => {
                    let value = self.handles.inward(value, self.version.machine().vars[id].ty);
                    self.brain.set_var(id, value);
                }
                None => is_all_taken = false,
            }
        }
        self.vars.before_lending = (!is_all_taken).then_some(before);
    }

    /// Brings the game's copy up to date.
    pub(crate) fn publish_vars(&mut self) {
        for index in 0..self.version.bindings.vars.len() {
            if let Some(value) = self.built_value(index) {
                M::fsm_set_var(&mut self.vars.current, index, value);
            }
        }
    }

    /// The brain's value for a var of the build, if Rust can name it.
    fn built_value(&self, index: usize) -> Option<ValueOf<M>> {
        let (version, id) = (&*self.version, self.version.bindings.vars[index]?);
        let value =
            self.handles.outward(version, self.brain.var(id), version.machine().vars[id].ty);
        version.convert(
            value?,
            &version.schema.vars[id.0 as usize].ty,
            &M::FSM_SCHEMA.vars[index].ty,
        )
    }
}

impl<M: Reloadable> Clone for Vars<M> {
    fn clone(&self) -> Self {
        Self { current: self.current, before_lending: self.before_lending }
    }
}
