//! What the serde impls of a generated machine, its events and its enums call.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::str::FromStr;

use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::document::Format;
use super::fit::{Fit, fit};
use super::image::Image;
use super::value::Value;
use super::{Error, Report, Save};
use crate::UnknownKind;
use crate::support::{Reflect, Renames, Slot, ValueOf};

/// For `#[serde]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` was not compiled for saving",
    note = "ask for it at the call, as in `fsm!(#[serde] \"src/guard.fsm\")`"
)]
pub trait Saved: Reflect {
    fn fsm_encode(value: Self::HostValue) -> Result<String, String>;
    fn fsm_decode(host_type: &str, text: &str) -> Result<Self::HostValue, String>;
    fn fsm_image(&self) -> Image<Self::HostValue>;
    /// `None` only if a value is not of its type, which fitting rules out.
    fn fsm_from_image(image: &Image<Self::HostValue>) -> Option<Self>;
    fn fsm_event(index: usize, values: &[ValueOf<Self>]) -> Option<Self::Event>;
    /// A variant or the defaults, with `values` set. Unless `sets_all`, a value that the param has
    /// anyway is not set, so that the param goes on following its default.
    fn fsm_build_params(
        variant: Option<usize>,
        values: &[Option<ValueOf<Self>>],
        sets_all: bool,
    ) -> Option<Self::Params>;
}

pub fn save<M: Saved>(brain: &M) -> Result<Save, Error> {
    brain.fsm_image().to_save(&M::FSM_SCHEMA, &|_, value| M::fsm_encode(value))
}

/// The machine as far as it can be made without its host, and what is left to do.
pub fn load<M: Saved>(save: &Save) -> Result<(M, Fit<M::HostValue>), Error> {
    let fit = fit(save, &M::FSM_SCHEMA, &mut M::fsm_decode)?;
    let brain = M::fsm_from_image(&fit.image);
    let wrong_type = || Error::damaged(save.machine(), "holds a value of the wrong type");
    Ok((brain.ok_or_else(wrong_type)?, fit))
}

/// Plain loading must lose nothing.
pub fn refuse_changes<M: Reflect>(report: &Report) -> Result<(), Error> {
    let Some(first) = report.changes().first() else { return Ok(()) };
    let machine = M::FSM_SCHEMA.machine_name();
    Err(Error(format!(
        "the save no longer fits `{machine}`: {first}; read it as a `fsm_lang::save::Save` and pass that to `{machine}::restore`"
    )))
}

pub fn serialize_machine<M: Saved, S: Serializer>(
    brain: &M,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    save(brain).map_err(S::Error::custom)?.serialize(serializer)
}

pub fn deserialize_machine<'de, M: Saved, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<M, D::Error> {
    deserialize_with(deserializer, load_unchanged)
}

pub fn load_unchanged<M: Saved>(save: &Save) -> Result<M, Error> {
    let (brain, fit) = load(save)?;
    refuse_changes::<M>(&fit.report).map(|()| brain)
}

pub fn deserialize_with<'de, T, D: Deserializer<'de>>(
    deserializer: D,
    load: impl FnOnce(&Save) -> Result<T, Error>,
) -> Result<T, D::Error> {
    load(&Save::deserialize(deserializer)?).map_err(D::Error::custom)
}

/// The `Kind` of the machine that was saved.
pub fn kind_of<K: FromStr<Err = UnknownKind>>(save: &Save) -> Result<K, Error> {
    let name = save.machine();
    name.parse().map_err(|cause| Error(format!("the save is of {name:?}: {cause}")))
}

pub fn deserialize_kind<'de, K: FromStr<Err = UnknownKind>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<K, D::Error> {
    let name = String::deserialize(deserializer)?;
    name.parse().map_err(|cause| D::Error::custom(format_args!("{name:?}: {cause}")))
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Event {
    format: Format,
    pub event: String,
    fields: BTreeMap<String, Value>,
}

pub(super) fn by_name<M: Saved>(
    values: impl Iterator<Item = (&'static Slot<&'static str>, ValueOf<M>)>,
) -> Result<BTreeMap<String, Value>, Error> {
    let entry = |(slot, value): (&Slot<&str>, _)| {
        let name = slot.name.current;
        let value = Value::of(value, &slot.ty, &|_, value| M::fsm_encode(value));
        Ok((name.into(), value.map_err(|cause| Error::unwritable(name, &cause))?))
    };
    values.map(entry).collect()
}

pub fn serialize_event<M: Saved, S: Serializer>(
    event: M::Event,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut values = Vec::new();
    let signature = M::FSM_EVENTS[M::fsm_event_fields(event, &mut |value| values.push(value))];
    let fields = by_name::<M>(signature.fields.iter().zip(values)).map_err(S::Error::custom)?;
    Event { format: Format::NEWEST, event: signature.name.into(), fields }.serialize(serializer)
}

pub fn deserialize_event<'de, M: Saved, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<M::Event, D::Error> {
    let Event { event, fields, .. } = Event::deserialize(deserializer)?;
    let renames = M::FSM_SCHEMA.renames;
    let Some(index) = renames.position(M::FSM_EVENTS.iter().map(|it| it.name), &event) else {
        let machine = M::FSM_SCHEMA.machine_name();
        return Err(D::Error::custom(format_args!("`{machine}` has no event `{event}`")));
    };
    let read = |slot: &Slot<&'static str>| {
        let name = slot.name.current;
        let value = fields.get(name).ok_or_else(|| D::Error::missing_field(name))?;
        let value = value.read(&slot.ty, renames, &mut M::fsm_decode);
        value.map_err(|reason| D::Error::custom(format_args!("the field `{name}` {reason}")))
    };
    let values: Vec<_> = M::FSM_EVENTS[index].fields.iter().map(read).collect::<Result<_, _>>()?;
    M::fsm_event(index, &values).ok_or_else(|| D::Error::custom("a field is not of its type"))
}

/// An enum's variant goes by its name in every format, so that others can be put before it.
pub fn deserialize_variant<'de, T: Copy, D: Deserializer<'de>>(
    names: &'static [&'static str],
    variants: &[T],
    deserializer: D,
) -> Result<T, D::Error> {
    let name = String::deserialize(deserializer)?;
    let index = names.iter().position(|it| *it == name);
    index.map(|index| variants[index]).ok_or_else(|| D::Error::unknown_variant(&name, names))
}
