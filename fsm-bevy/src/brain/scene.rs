//! What a scene needs of a brain. It reflects as one opaque value, which serde reads and writes.

use std::any::type_name;

use bevy_reflect::TypePath;
use bevy_reflect::utility::GenericTypePathCell;
use fsm_runtime::Machine;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Brain, Life};

/// This is a save format: later releases must read it.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Brain")]
enum SavedBrain<M> {
    Unstarted { seed: u64, kind: Option<String> },
    Running(M),
}

impl<M: Machine + Serialize + Send + Sync + 'static> Serialize for Brain<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.clone().life {
            Life::Unstarted { seed, kind } => SavedBrain::Unstarted {
                seed,
                kind: M::fsm_kind_name(kind as usize).map(Into::into),
            },
            Life::Running { ref machine, .. } => SavedBrain::Running(machine),
        }
        .serialize(serializer)
    }
}

impl<'de, M: Machine + Deserialize<'de> + Send + Sync + 'static> Deserialize<'de> for Brain<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (seed, kind) = match SavedBrain::deserialize(deserializer)? {
            SavedBrain::Running(machine) => return Ok(Self::running(machine)),
            SavedBrain::Unstarted { seed, kind } => (seed, kind),
        };
        let kind = match kind {
            Some(name) => M::fsm_kind_named(&name).ok_or_else(|| {
                D::Error::custom(format_args!("`{}` has no kind {name:?}", type_name::<M>()))
            })?,
            None if M::FSM_HAS_KINDS => return Err(D::Error::missing_field("kind")),
            None => 0,
        };
        Ok(Self::of(Life::Unstarted { seed, kind: kind as u32 }))
    }
}

/// The path by which the game names a machine, since generated code has no `TypePath`.
///
/// It leaves out the hidden module of a call of `fsm!`, whose name can change with any edit, and is
/// the same with and without hot reload.
fn machine_path<M>() -> String {
    let inside_live = type_name::<M>().trim_end_matches('>').rsplit('<').next().unwrap_or_default();
    let names = inside_live.split("::").filter(|name| !name.starts_with("fsm_call_"));
    let names: Vec<_> =
        names.map(|name| if name == "LiveBrain" { "Brain" } else { name }).collect();
    names.join("::")
}

impl<M: Machine + Send + Sync + 'static> TypePath for Brain<M> {
    fn type_path() -> &'static str {
        static PATHS: GenericTypePathCell = GenericTypePathCell::new();
        PATHS.get_or_insert::<Self, _>(|| format!("fsm_bevy::Brain<{}>", machine_path::<M>()))
    }

    fn short_type_path() -> &'static str {
        static PATHS: GenericTypePathCell = GenericTypePathCell::new();
        PATHS.get_or_insert::<Self, _>(|| format!("Brain<{}>", machine_path::<M>()))
    }

    fn type_ident() -> Option<&'static str> {
        Some("Brain")
    }

    fn crate_name() -> Option<&'static str> {
        Some("fsm_bevy")
    }

    fn module_path() -> Option<&'static str> {
        Some("fsm_bevy")
    }
}
