//! Finds the host values in a save.

use alloc::format;
use core::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::document::{Document, join_path};
use super::host_value::{decode, encode};
use super::value::Value;
use super::{Error, Save};

impl Save {
    /// Visits each value of one host type, so that `restore` already sees what `visit` leaves.
    ///
    /// `host_type` is the name that the type had in the machine that was saved, and `T` is its Rust
    /// type.
    ///
    /// ```
    #[doc = hunter!("#[serde]")]
    /// let mut save = brain.save()?;
    /// save.visit_host_values("Target", |target: &mut Option<u32>| *target = Some(107))?;
    /// assert_eq!(Hunter::restore(&mut Body, &save)?.0.vars().target, Some(107));
    /// # Ok::<(), fsm_lang::save::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a value is not a `T`, or cannot be saved again. The save is then as it was.
    pub fn visit_host_values<T>(
        &mut self,
        host_type: &str,
        mut visit: impl FnMut(&mut T),
    ) -> Result<(), Error>
    where
        T: Serialize + DeserializeOwned + PartialEq + Debug,
    {
        let mut document = self.0.clone();
        for (owner, name, value) in document.values_mut() {
            let Value::Host(ty, text) = value else { continue };
            if ty == host_type {
                let place = || join_path(owner, name);
                let unreadable = |cause| Error(format!("cannot read `{}`: {cause}", place()));
                let mut value = decode(text).map_err(unreadable)?;
                visit(&mut value);
                *text = encode(&value).map_err(|cause| Error::unwritable(&place(), &cause))?;
            }
        }
        self.0 = document;
        Ok(())
    }
}

impl Document {
    /// Each value, with the path of its state and its name.
    fn values_mut(&mut self) -> impl Iterator<Item = (&str, &str, &mut Value)> {
        let of_states = self.states.iter_mut().flat_map(|(path, state)| {
            let locals = state.sequence.iter_mut().flat_map(|sequence| &mut sequence.locals);
            state.vars.iter_mut().chain(locals).map(move |(name, it)| (&**path, &**name, it))
        });
        let answers = self
            .sensors
            .iter_mut()
            .filter_map(|(name, it)| Some(("", &**name, it.answer.as_mut()?)));
        let fields = self.deferred.iter_mut().flat_map(|event| {
            event.fields.iter_mut().map(|(name, value)| (&*event.state, &**name, value))
        });
        of_states.chain(answers).chain(fields)
    }
}
