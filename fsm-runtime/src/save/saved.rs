//! What the serde impls of a generated machine, its events, its params and its enums call.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::de::{DeserializeOwned, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::document::{Format, Value};
use super::fit::{Fit, fit};
use super::image::Image;
use super::{Error, Report, Save};
use crate::support::{Reflect, Slot, ValueOf};

/// For `#[serde]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` was not compiled for saving",
    note = "ask for it at the call, as in `fsm!(#[serde] \"src/guard.fsm\")`"
)]
pub trait Saved: Reflect {
    fn fsm_encode(value: Self::HostValue) -> Result<String, String>;
    fn fsm_decode(host_type: &str, text: &str) -> Option<Self::HostValue>;
    fn fsm_image(&self) -> Image<Self::HostValue>;
    /// `None` only if a value is not of its type, which fitting rules out.
    fn fsm_from_image(image: &Image<Self::HostValue>) -> Option<Self>;
    fn fsm_event(index: usize, values: &[ValueOf<Self>]) -> Option<Self::Event>;
    /// The defaults, with these values in place of those that differ from them.
    fn fsm_params(values: &[Option<ValueOf<Self>>]) -> Option<Self::Params>;
}

/// A host value as RON.
pub fn encode(value: &impl Serialize) -> Result<String, String> {
    ron::to_string(value).map_err(|error| error.to_string())
}

pub fn decode<T: DeserializeOwned>(text: &str) -> Option<T> {
    ron::from_str(text).ok()
}

pub fn save<M: Saved>(brain: &M) -> Result<Save, Error> {
    brain.fsm_image().to_save(&M::FSM_SCHEMA, &|_, value| M::fsm_encode(value))
}

/// The machine as far as it can be made without its host, and what is left to do.
pub fn load<M: Saved>(save: &Save) -> Result<(M, Fit<M::HostValue>), Error> {
    let fit = fit(save, &M::FSM_SCHEMA, &mut M::fsm_decode)?;
    let brain = M::fsm_from_image(&fit.image);
    let wrong_type = || Error::damaged(&save.machine, "holds a value of the wrong type");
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
    let save = Save::deserialize(deserializer)?;
    let (brain, fit) = load(&save).map_err(D::Error::custom)?;
    refuse_changes::<M>(&fit.report).map_err(D::Error::custom)?;
    Ok(brain)
}

#[derive(Serialize, Deserialize)]
struct Event {
    format: Format,
    event: String,
    fields: BTreeMap<String, Value>,
}

#[derive(Serialize, Deserialize)]
struct Params {
    format: Format,
    params: BTreeMap<String, Value>,
}

type Slots = &'static [Slot<&'static str>];

fn by_name<M: Saved>(
    slots: Slots,
    values: Vec<ValueOf<M>>,
) -> Result<BTreeMap<String, Value>, Error> {
    let entry = |(slot, value): (&Slot<&str>, _)| {
        let name = slot.name.current;
        let value = Value::of(value, &slot.ty, &|_, value| M::fsm_encode(value));
        Ok((name.into(), value.map_err(|cause| Error::unwritable(name, &cause))?))
    };
    slots.iter().zip(values).map(entry).collect()
}

/// Names that none of `slots` has are passed over, as serde's derives do.
fn by_place<M: Saved>(
    slots: Slots,
    values: &BTreeMap<String, Value>,
) -> Result<Vec<Option<ValueOf<M>>>, String> {
    let read = |slot: &Slot<&str>| {
        let wrong = || format!("the value saved for `{}` is not of its type", slot.name.current);
        let saved = values.get(slot.name.current);
        saved.map(|it| it.read(&slot.ty, &mut M::fsm_decode).ok_or_else(wrong)).transpose()
    };
    slots.iter().map(read).collect()
}

pub fn serialize_event<M: Saved, S: Serializer>(
    event: M::Event,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut values = Vec::new();
    let signature = M::FSM_EVENTS[M::fsm_event_fields(event, &mut |value| values.push(value))];
    let fields = by_name::<M>(signature.fields, values).map_err(S::Error::custom)?;
    Event { format: Format, event: signature.name.into(), fields }.serialize(serializer)
}

pub fn deserialize_event<'de, M: Saved, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<M::Event, D::Error> {
    let Event { event, fields, .. } = Event::deserialize(deserializer)?;
    let Some(index) = M::FSM_EVENTS.iter().position(|it| it.name == event) else {
        let machine = M::FSM_SCHEMA.machine_name();
        return Err(D::Error::custom(format_args!("`{machine}` has no event `{event}`")));
    };
    let slots = M::FSM_EVENTS[index].fields;
    let values = by_place::<M>(slots, &fields).map_err(D::Error::custom)?;
    let present = |(value, slot): (Option<_>, &Slot<&'static str>)| {
        value.ok_or_else(|| D::Error::missing_field(slot.name.current))
    };
    let values: Vec<_> = values.into_iter().zip(slots).map(present).collect::<Result<_, _>>()?;
    M::fsm_event(index, &values).ok_or_else(|| D::Error::custom("a field is not of its type"))
}

pub fn serialize_params<M: Saved, S: Serializer>(
    params: &M::Params,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let values = (0..M::FSM_PARAMS.len()).filter_map(|index| M::fsm_param(params, index));
    let params = by_name::<M>(M::FSM_PARAMS, values.collect()).map_err(S::Error::custom)?;
    Params { format: Format, params }.serialize(serializer)
}

pub fn deserialize_params<'de, M: Saved, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<M::Params, D::Error> {
    let values = by_place::<M>(M::FSM_PARAMS, &Params::deserialize(deserializer)?.params);
    let params = M::fsm_params(&values.map_err(D::Error::custom)?);
    params.ok_or_else(|| D::Error::custom("a param is not of its type"))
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
