//! Values on their way between the game and the interpreter, which knows a host value only by a
//! handle.

use std::sync::{Mutex, MutexGuard};

use fsm_dsl::ir::{HostTypeId, TextId, Type, Value};
use fsm_runtime::save::support::Image;
use fsm_runtime::support::{Dynamic, Reloadable, ValueOf};

use crate::lock::lock;
use crate::version::Version;

/// Handle 0 is a type's `Default`, and handle `n` the value at `n - 1`.
///
/// The lock keeps a live brain `Sync`, as an ECS asks of a component.
pub(crate) struct Handles<M: Reloadable>(Mutex<Vec<M::HostValue>>);

impl<M: Reloadable> Handles<M> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    fn values(&self) -> MutexGuard<'_, Vec<M::HostValue>> {
        lock(&self.0)
    }

    pub fn len(&self) -> usize {
        self.values().len()
    }

    pub fn add(&self, value: M::HostValue) -> TextId {
        self.values().push(value);
        TextId(self.len() as u32)
    }

    pub fn get(&self, version: &Version, ty: HostTypeId, handle: TextId) -> Option<M::HostValue> {
        match handle.0.checked_sub(1) {
            Some(index) => self.values().get(index as usize).copied(),
            None => M::fsm_default(version.bindings.host_types[ty]?),
        }
    }

    pub fn get_by_name(&self, version: &Version, ty: &str, handle: TextId) -> Option<M::HostValue> {
        let (ty, _) = version.program.host_types.iter().find(|(_, it)| it.name.text == ty)?;
        self.get(version, ty, handle)
    }

    pub fn inward(&self, value: ValueOf<M>, ty: Type) -> Value {
        Value::from_dynamic(value.map_host(|value| self.add(value)), ty)
    }

    pub fn outward(&self, version: &Version, value: Value, ty: Type) -> Option<ValueOf<M>> {
        let host = match (value, ty) {
            (Value::Host(handle), Type::Host(ty)) => self.get(version, ty, handle),
            _ => None,
        };
        value.to_dynamic().try_map_host(|_| host)
    }

    /// Keeps only the values that `image` holds, and renumbers its handles.
    pub fn keep_only(&mut self, image: &mut Image<TextId>) {
        let old = std::mem::take(&mut *self.values());
        let renumber = |value: Dynamic<TextId>| {
            value.map_host(|handle| {
                handle.0.checked_sub(1).map_or(handle, |it| self.add(old[it as usize]))
            })
        };
        image.vars.iter_mut().for_each(|var| *var = var.map(renumber));
        image.sensors.iter_mut().for_each(|kept| *kept = kept.convert(|it| Some(renumber(it))));
        let fields = image.deferred.iter_mut().flat_map(|(_, signal)| &mut signal.values);
        fields.for_each(|field| *field = renumber(*field));
    }
}

impl<M: Reloadable> Clone for Handles<M> {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.values().clone()))
    }
}
