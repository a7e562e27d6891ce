//! Moves a running brain from one version of its machine to another.

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

use fsm_dsl::ir::{EventId, Machine, StateId, TextId, Value};
use fsm_runtime::save::support::{Fit, fit, path_of};
use fsm_runtime::support::{Reloadable, ReloadableWith};

use crate::Live;
use crate::setting::Setting;
use crate::tuning::Tuning;
use crate::version::Version;

impl<M: Reloadable> Live<M> {
    /// Takes up what the game has set, and moves to the newest version.
    pub(crate) fn catch_up<H: ?Sized>(&mut self, host: &mut H)
    where
        M: ReloadableWith<H>,
    {
        let params = M::fsm_params(host);
        if !self.tuning.is_for::<M>(params) {
            self.feed.require::<M>(Setting::of_params::<M>(params));
            self.tuning = Tuning::new::<M>(&self.version, Some(params));
        }
        self.take_back_vars();
        if !self.feed.is_at(&self.version) {
            self.move_to(self.feed.latest(), host);
            self.take_back_vars();
        }
    }

    fn move_to<H: ?Sized>(&mut self, next: Arc<Version>, host: &mut H)
    where
        M: ReloadableWith<H>,
    {
        let (old, owed) = (Arc::clone(&self.version), self.fit_to(&next, &|_, it| it).exits);
        let is_owed = |id: &StateId| owed.contains(&path_of(&old.schema.borrow(), id.0 as u16));
        let leaving: Vec<_> = old.machine().states.ids().filter(is_owed).collect();
        let raised = self.run(host, |it, brain, bridge| it.run_exits(brain, bridge, &leaving));
        let raised: Vec<_> = raised.iter().filter_map(|it| carry_over(it, &old, &next)).collect();

        // Again, since the `exit` blocks may have changed vars and timers.
        let fit = self.fit_to(&next, &|_, it| it);
        self.brain = next.brain_of(&fit.image);
        self.interpreter = next.interpreter.clone();
        self.tuning = Tuning::new::<M>(&next, Some(M::fsm_params(host)));
        self.version = next;
        self.version.announce::<M>(&fit.report);
        self.run(host, |it, brain, bridge| {
            it.repair(brain, bridge, bridge.version.machine(), &raised, &fit)
        });
    }

    /// A save holds exactly the values that count, so the brain takes the way through one.
    pub(crate) fn visit_held(&mut self, visit: &mut dyn FnMut(&mut dyn Any)) {
        self.take_back_vars();
        let (version, visit) = (&self.version, RefCell::new(visit));
        let fit = self.fit_to(version, &|ty, handle| {
            self.handles.get_by_name(version, ty, handle).map_or(handle, |mut value| {
                visit.borrow_mut()(M::fsm_as_any(&mut value));
                self.handles.add(value)
            })
        });
        self.brain = version.brain_of(&fit.image);
        self.publish();
    }

    /// Host values stay where they are, so their handles stand in for them. `map` gets each, with
    /// the name of its type.
    fn fit_to(&self, next: &Version, map: &dyn Fn(&str, TextId) -> TextId) -> Fit<TextId> {
        let encode = |ty: &str, handle| Ok(map(ty, handle).0.to_string());
        let save = self.image().to_save(&self.version.schema.borrow(), &encode);
        let mut decode =
            |_: &str, text: &str| text.parse().map(TextId).map_err(|it| format!("{it}"));
        let fit = save.and_then(|save| fit(&save, &next.schema.borrow(), &mut decode));
        fit.expect("a save that was just made is whole, and is of this machine")
    }
}

/// An event that the old version has raised, if the next one has it too.
fn carry_over(
    (event, values): &(EventId, Vec<Value>),
    old: &Version,
    next: &Version,
) -> Option<(EventId, Vec<Value>)> {
    // Each use of a machine has private events of its own, under the same names.
    let event = &old.machine().events[*event];
    let namesakes = |machine: &Machine| -> Vec<EventId> {
        let is_it = |id: &EventId| next.is_or_was(&machine.events[*id].name.text, &event.name.text);
        machine.events.ids().filter(is_it).collect()
    };
    let place = namesakes(old.machine())
        .iter()
        .position(|&it| std::ptr::eq(&old.machine().events[it], event));
    let id = *namesakes(next.machine()).get(place?)?;
    let fields = &next.machine().events[id].fields;
    let values = values.iter().zip(&event.fields).zip(fields).map(|((value, from), to)| {
        let types = (old.program.saved_type(from.ty), next.program.saved_type(to.ty));
        Some(Value::from_dynamic(next.convert(value.to_dynamic(), &types.0, &types.1)?, to.ty))
    });
    let values: Vec<_> = values.collect::<Option<_>>()?;
    (values.len() == fields.len()).then_some((id, values))
}
