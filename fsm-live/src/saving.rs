//! Saves of a live brain, which pass to and from the compiled machine.

use fsm_dsl::ir::TextId;
use fsm_runtime::save::support::serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use fsm_runtime::save::support::{Fit, Saved, deserialize_with, fit, refuse_changes};
use fsm_runtime::save::{Error, Report, Save};
use fsm_runtime::support::{Reloadable, ReloadableWith};

use crate::Live;
use crate::feed::Feed;
use crate::handles::Handles;
use crate::setting::Setting;
use crate::tuning::Tuning;

impl<M: Reloadable + Saved> Live<M> {
    /// All that the machine holds, by name. The compiled machine reads it too.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// brain.send(&mut Case, Event::Light);
    /// let (compiled, _) = Bomb::restore(&mut Case, &brain.save().unwrap()).unwrap();
    /// assert_eq!(compiled.state(), State::Burning);
    /// ```
    ///
    /// # Errors
    ///
    /// If a value of a host type cannot be serialised, or would not come back equal.
    pub fn save(&self) -> Result<Save, Error> {
        self.save_with(M::fsm_encode)
    }

    /// Loads a save into the newest version, and reports what could not be kept.
    ///
    /// ```
    #[doc = live_bomb!()]
    /// let save = Bomb::start(&mut Case, 0).save().unwrap();
    /// let (restored, report) = Live::<Bomb>::restore(&mut Case, &save).unwrap();
    /// assert!(restored == brain && report.is_empty());
    /// ```
    ///
    /// # Errors
    ///
    /// If the save is damaged, or is another machine's.
    pub fn restore<H: ?Sized>(host: &mut H, save: &Save) -> Result<(Self, Report), Error>
    where
        M: ReloadableWith<H>,
    {
        Feed::of::<M>().require::<M>(Setting::of_params::<M>(M::fsm_params(host)));
        let (mut live, fit) = Self::load(save)?;
        live.tuning = Tuning::new::<M>(&live.version, Some(M::fsm_params(host)));
        live.run(host, |it, brain, bridge| {
            it.repair(brain, bridge, bridge.version.machine(), &[], &fit)
        });
        live.publish();
        Ok((live, fit.report))
    }

    /// What `Deserialize` does with a save.
    #[doc(hidden)]
    pub fn fsm_load_unchanged(save: &Save) -> Result<Self, Error> {
        let (live, fit) = Self::load(save)?;
        refuse_changes::<M>(&fit.report).map(|()| live)
    }

    fn load(save: &Save) -> Result<(Self, Fit<TextId>), Error> {
        let (feed, handles) = (Feed::of::<M>(), Handles::new());
        let version = feed.latest();
        let mut decode = |ty: &str, text: &str| M::fsm_decode(ty, text).map(|it| handles.add(it));
        let fit = fit(save, &version.schema.borrow(), &mut decode)?;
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
        deserialize_with(deserializer, Self::fsm_load_unchanged)
    }
}
