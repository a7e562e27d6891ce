//! A value of a host type as text, which a version of the machine without that type can pass over.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

const JSON_MARK: &str = "json:";

/// Text that has been checked to give `value` back.
///
/// Neither notation holds every type. RON cannot read newtypes inside tagged or untagged enums,
/// and JSON has no infinity and no `Some(None)`.
pub fn encode<T: Serialize + DeserializeOwned + PartialEq + Debug>(
    value: &T,
) -> Result<String, String> {
    let checked = |text: String| {
        let back: T = read(&text)?;
        #[allow(clippy::eq_op, reason = "a value that holds NaN is not equal to itself")]
        let is_same =
            back == *value || value != value && format!("{back:?}") == format!("{value:?}");
        if is_same { Ok(text) } else { Err(format!("`{value:?}` would come back as `{back:?}`")) }
    };
    let as_ron = ron::to_string(value).map_err(|error| error.to_string()).and_then(checked);
    as_ron.or_else(|cause| {
        let json = serde_json::to_string(value).map_err(|error| error.to_string());
        json.and_then(|json| checked([JSON_MARK, &json].concat())).or(Err(cause))
    })
}

pub fn decode<T: Serialize + DeserializeOwned>(text: &str) -> Result<T, String> {
    read(text).or_else(|cause| recover(text).ok_or(cause))
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    match text.strip_prefix(JSON_MARK) {
        Some(json) => serde_json::from_str(json).map_err(|error| error.to_string()),
        None => ron::from_str(text).map_err(|error| error.code.to_string()),
    }
}

/// Format 1 wrote RON unchecked, so it can hold newtypes that RON reads as lists of one.
fn recover<T: Serialize + DeserializeOwned>(text: &str) -> Option<T> {
    fn unwrap_newtypes(value: &mut ron::Value) {
        match value {
            ron::Value::Seq(items) if items.len() == 1 => {
                *value = items.remove(0);
                unwrap_newtypes(value);
            }
            ron::Value::Seq(items) => items.iter_mut().for_each(unwrap_newtypes),
            ron::Value::Map(map) => map.values_mut().for_each(unwrap_newtypes),
            ron::Value::Option(Some(inner)) => unwrap_newtypes(inner),
            _ => {}
        }
    }
    let mut tree = ron::from_str(text).ok()?;
    unwrap_newtypes(&mut tree);
    tree.into_rust().ok().filter(|value| ron::to_string(value).is_ok_and(|again| again == text))
}
