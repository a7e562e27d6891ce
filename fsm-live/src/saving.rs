//! A live brain as a save: to compare, hash, show and serialise it.

use std::fmt;
use std::hash::{Hash, Hasher};

use fsm_runtime::save::{Error, Save};
use fsm_runtime::support::{PortableHasher, Reloadable};

use crate::Live;

impl<M: Reloadable> Live<M> {
    fn save_with(
        &self,
        encode: impl Fn(M::HostValue) -> Result<String, String>,
    ) -> Result<Save, Error> {
        let mut settled = self.clone();
        settled.take_back_vars();
        let version = &self.version;
        settled.image().to_save(&version.outline.schema(), &|ty, handle| {
            let ty = version.program.host_types.iter().find(|(_, it)| it.name.text == ty);
            let value = ty.and_then(|(ty, _)| settled.handles.get(version, ty, handle));
            encode(value.ok_or("the value is lost")?)
        })
    }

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

#[cfg(feature = "serde")]
mod with_serde {
    use fsm_runtime::save::Report;
    use fsm_runtime::save::support::serde::{
        Deserialize, Deserializer, Serialize, Serializer, de, ser,
    };
    use fsm_runtime::save::support::{Fit, Saved, fit, refuse_changes};
    use fsm_runtime::support::ReloadableWith;

    use super::{Error, Live, Reloadable, Save};
    use crate::feed::Feed;
    use crate::handles::Handles;

    impl<M: Reloadable + Saved> Live<M> {
        /// All that the machine holds, by name. The compiled machine reads it too.
        ///
        /// # Errors
        ///
        /// If a value of a host type cannot be serialised.
        pub fn save(&self) -> Result<Save, Error> {
            self.save_with(M::fsm_encode)
        }

        /// Loads a save into the newest version, and reports what could not be kept.
        ///
        /// # Errors
        ///
        /// If the save is damaged, or is another machine's.
        pub fn restore<H: ?Sized>(host: &mut H, save: &Save) -> Result<(Self, Report), Error>
        where
            M: ReloadableWith<H>,
        {
            let (mut live, fit) = Self::load(save)?;
            live.repair(host, &fit.repairs);
            Ok((live, fit.report))
        }

        fn load(save: &Save) -> Result<(Self, Fit<fsm_dsl::model::TextId>), Error> {
            let (feed, handles) = (Feed::of::<M>(), Handles::new());
            let version = feed.latest();
            let mut decode =
                |ty: &str, text: &str| M::fsm_decode(ty, text).map(|it| handles.add(it));
            let fit = fit(save, &version.outline.schema(), &mut decode)?;
            let brain = version.brain_of(&fit.image);
            Ok((Self::holding(feed, version, brain, handles), fit))
        }
    }

    impl<M: Reloadable + Saved> Serialize for Live<M> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.save().map_err(ser::Error::custom)?.serialize(serializer)
        }
    }

    impl<'de, M: Reloadable + Saved> Deserialize<'de> for Live<M> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let save = Save::deserialize(deserializer)?;
            let (live, fit) = Self::load(&save).map_err(de::Error::custom)?;
            refuse_changes::<M>(&fit.report).map_err(de::Error::custom)?;
            Ok(live)
        }
    }
}
