//! Saved params: the variant that they came from, and the values that the game has set.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::de::{Error as _, SeqAccess};
use serde::ser::{Error as _, SerializeStruct};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::document::Format;
use super::fit::claim;
use super::format::{Versioned, next};
use super::match_rules::difference;
use super::saved::{Saved, by_name};
use super::value::Value;
use super::{ChangeKind, Report};
use crate::support::{Name, Renames};

/// A machine's `Params`, by name.
///
/// They are serialised exactly as `Params` are, but can be read whatever has become of the machine
/// since.
///
/// ```
/// use fsm_lang::save::SavedParams;
///
/// fsm_lang::fsm! {
///     #[serde]
///     machine Fuse {
///         #[was(length)]
///         param burn: time = 1s;
///         state Lit { after burn -> Out; }
///         final Out;
///     }
/// }
///
/// let json = r#"{"format": 2, "params": {"length": {"time": 2016000}, "loud": {"bool": true}}}"#;
/// let saved: SavedParams = serde_json::from_str(json).unwrap();
/// let (params, report) = saved.restore::<fuse::Params>();
/// assert_eq!(params.burn(), fsm_lang::Time::from_secs(2));
/// assert_eq!(report.changes()[0].path, "loud");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SavedParams(Document);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
struct Document {
    format: Format,
    /// Those that the game has set; in format 1, all.
    params: BTreeMap<String, Value>,
    variant: Option<String>,
}

/// The `Params` of a machine that was compiled with `#[serde]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the `Params` of a machine that was compiled for saving",
    note = "ask for it at the call, as in `fsm!(#[serde] \"src/guard.fsm\")`"
)]
#[doc(hidden)]
pub trait ParamsOf {
    type Machine: Saved<Params = Self>;
}

impl SavedParams {
    /// Loads the params into the machine's version of today, and reports what could not be kept.
    ///
    /// ```
    /// # fsm_lang::fsm! { #[serde] machine Rock { final Still; } }
    /// let json = serde_json::to_string(&rock::Params::DEFAULT).unwrap();
    /// let saved: fsm_lang::save::SavedParams = serde_json::from_str(&json).unwrap();
    /// assert!(saved.restore::<rock::Params>().1.is_empty());
    /// ```
    #[must_use]
    pub fn restore<P: ParamsOf>(&self) -> (P, Report) {
        restore::<P::Machine>(&self.0)
    }
}

fn restore<M: Saved>(saved: &Document) -> (M::Params, Report) {
    let (mut report, renames) = (Report::default(), M::FSM_SCHEMA.renames);
    let variant = saved.variant.as_ref().and_then(|name| {
        let found = renames.position(M::FSM_VARIANTS.iter().copied(), name);
        if found.is_none() {
            let reason =
                unknown_name(M::FSM_SCHEMA.machine_name(), name, M::FSM_VARIANTS.iter().copied());
            report.push(ChangeKind::VariantDropped, name.clone(), reason);
        }
        found
    });
    let (claimed, gone) = claim(M::FSM_PARAMS.iter(), &saved.params, 2, |slot, name, pass| {
        [Name::is, Name::was][pass](&slot.name, name)
    });
    for name in gone {
        let reason = unknown_name(
            M::FSM_SCHEMA.machine_name(),
            name,
            M::FSM_PARAMS.iter().map(|slot| slot.name.current),
        );
        report.push(ChangeKind::ParamDropped, name.into(), reason);
    }
    let mut values = Vec::new();
    for (slot, saved) in M::FSM_PARAMS.iter().zip(claimed) {
        let value = saved.map(|it| it.read(&slot.ty, renames, &mut M::fsm_decode)).transpose();
        values.push(value.unwrap_or_else(|reason| {
            report.push(ChangeKind::ParamDropped, slot.name.current.into(), reason);
            None
        }));
    }
    let params = M::fsm_build_params(variant, &values, saved.format != Format::FIRST);
    (params.expect("each value was read as one of its param's type"), report)
}

/// Completes a sentence about a name that is none of `known`.
pub(crate) fn unknown_name(
    machine: &str,
    name: &str,
    known: impl Iterator<Item = &'static str>,
) -> String {
    let distance =
        |known: &str| difference(known.as_bytes(), name.as_bytes(), u8::eq_ignore_ascii_case);
    let known: Vec<_> = known.collect();
    let closest = known.iter().min_by_key(|known| distance(known));
    match closest.filter(|known| 2 * distance(known) <= known.len() + name.len()) {
        Some(closest) => format!("is not in `{machine}` (the most alike is `{closest}`)"),
        None if known.is_empty() => format!("is not in `{machine}`, which has none"),
        None => format!("is not in `{machine}`, which has `{}`", known.join("`, `")),
    }
}

#[doc(hidden)]
pub fn serialize_params<M: Saved, S: Serializer>(
    params: &M::Params,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let given = M::FSM_PARAMS
        .iter()
        .enumerate()
        .filter_map(|(index, slot)| Some((slot, M::fsm_given(params, index)?)));
    let variant = M::fsm_variant(params).map(|index| M::FSM_VARIANTS[index].into());
    let params = by_name::<M>(given).map_err(S::Error::custom)?;
    SavedParams(Document { format: Format::NEWEST, params, variant }).serialize(serializer)
}

#[doc(hidden)]
pub fn deserialize_params<'de, M: Saved, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<M::Params, D::Error> {
    let (params, report) = restore::<M>(&SavedParams::deserialize(deserializer)?.0);
    let Some(first) = report.changes().first() else { return Ok(params) };
    Err(D::Error::custom(format_args!(
        "{first}; to load the params of another version, read them as `fsm_lang::save::SavedParams` and call `restore`"
    )))
}

impl<'de> Versioned<'de> for Document {
    const NAME: &'static str = "Params";
    const FIELDS: &'static [&'static str] = &["format", "params", "variant"];

    fn in_order<A: SeqAccess<'de>>(format: Format, fields: &mut A) -> Result<Self, A::Error> {
        let params = next(fields)?;
        Ok(Self {
            format,
            params,
            variant: if format == Format::FIRST { None } else { next(fields)? },
        })
    }
}

/// Params of format 1 stay in it, since only their machine can tell which of them were set.
impl Serialize for SavedParams {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Document { format, params, variant } = &self.0;
        let has_variant = *format != Format::FIRST;
        let mut fields = serializer.serialize_struct("Params", 2 + usize::from(has_variant))?;
        fields.serialize_field("format", format)?;
        fields.serialize_field("params", params)?;
        if has_variant {
            fields.serialize_field("variant", variant)?;
        }
        fields.end()
    }
}

impl<'de> Deserialize<'de> for SavedParams {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_text = deserializer.is_human_readable();
        Document::read(deserializer).map(Self).map_err(|cause| match is_text {
            true => D::Error::custom(format_args!(
                "{cause}; saved params name the type of each value, as in {{\"i32\": 80}}; a plain table of values is a `fsm_lang::tuning::Tuning`, which docs/tuning.md describes"
            )),
            false => cause,
        })
    }
}
