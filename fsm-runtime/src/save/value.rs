//! A value in a save, which names its own type.

use alloc::format;
use alloc::string::{String, ToString};

#[cfg(feature = "serde")]
use super::codec::whole;
use crate::support::{Dynamic, Identity, Name, Renames, Type};
use crate::{Percent, Time};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Value {
    Bool(bool),
    I32(#[cfg_attr(feature = "serde", serde(with = "whole"))] i32),
    U32(#[cfg_attr(feature = "serde", serde(with = "whole"))] u32),
    F32(Float),
    Time(Time),
    Percent(Float),
    /// The names of the enum and of the variant.
    Enum(String, String),
    /// The name of the type, and the value as text, which can be passed over without knowing it.
    Host(String, String),
}

/// The bits of an `f32`, with all NaNs as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float(pub(super) u32);

/// Turns a host value into text, given the name of its type.
pub(super) type Encode<'a, X> = &'a dyn Fn(&str, X) -> Result<String, String>;
/// Reads text back, given the name of its type.
pub(super) type Decode<'a, X> = &'a mut dyn FnMut(&str, &str) -> Result<X, String>;

impl Value {
    pub fn of<X, S: AsRef<str>>(
        value: Dynamic<X>,
        ty: &Type<S>,
        encode: Encode<X>,
    ) -> Result<Self, String> {
        Ok(match (value, ty) {
            (Dynamic::Bool(value), _) => Self::Bool(value),
            (Dynamic::I32(value), _) => Self::I32(value),
            (Dynamic::U32(value), _) => Self::U32(value),
            (Dynamic::F32(value), _) => Self::F32(Float(value.identity())),
            (Dynamic::Time(value), _) => Self::Time(value),
            (Dynamic::Percent(value), _) => Self::Percent(Float(value.identity())),
            (Dynamic::Variant(index), Type::Enum(name, variants)) => {
                let variant = variants.as_ref().split(' ').nth(index as usize).unwrap_or_default();
                Self::Enum(name.as_ref().into(), variant.into())
            }
            (Dynamic::Host(value), Type::Host(name)) => {
                Self::Host(name.as_ref().into(), encode(name.as_ref(), value)?)
            }
            _ => return Err("the value does not have its declared type".to_string()),
        })
    }

    /// The value as one of `ty`. The error completes a sentence about what holds the value.
    pub fn read<X, S: AsRef<str>>(
        &self,
        ty: &Type<S>,
        renames: &[Name<S>],
        decode: Decode<X>,
    ) -> Result<Dynamic<X>, String> {
        Ok(match (self, ty) {
            (Self::Bool(value), Type::Bool) => Dynamic::Bool(*value),
            (Self::I32(value), Type::I32) => Dynamic::I32(*value),
            (Self::U32(value), Type::U32) => Dynamic::U32(*value),
            (Self::F32(value), Type::F32) => Dynamic::F32(f32::from_bits(value.0)),
            (Self::Time(value), Type::Time) => Dynamic::Time(*value),
            (Self::Percent(value), Type::Percent) => {
                Dynamic::Percent(Percent::new(f32::from_bits(value.0)))
            }
            (Self::Enum(name, variant), Type::Enum(own, variants))
                if renames.is_or_was(own.as_ref(), name) =>
            {
                let index = renames.position(variants.as_ref().split(' '), variant);
                let gone = || format!("held `{name}::{variant}`, which is gone");
                Dynamic::Variant(index.ok_or_else(gone)? as u32)
            }
            (Self::Host(name, text), Type::Host(own)) if renames.is_or_was(own.as_ref(), name) => {
                let unreadable = |cause| format!("held a `{name}` that cannot be read ({cause})");
                Dynamic::Host(decode(own.as_ref(), text).map_err(unreadable)?)
            }
            _ => return Err(format!("was `{}` and is now `{}`", self.type_name(), ty.name())),
        })
    }

    fn type_name(&self) -> &str {
        match self {
            Self::Bool(_) => "bool",
            Self::I32(_) => "i32",
            Self::U32(_) => "u32",
            Self::F32(_) => "f32",
            Self::Time(_) => "time",
            Self::Percent(_) => "percent",
            Self::Enum(name, _) | Self::Host(name, _) => name,
        }
    }
}
