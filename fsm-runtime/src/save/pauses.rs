//! Which states stand still and which events they keep, to and from a save.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::document::{DeferredEvent, Document, join_path, split_path};
use super::fit::Fit;
use super::image::{Image, path_of};
use super::value::{Decode, Encode, Value};
use super::{ChangeKind, Error};
use crate::support::{Dynamic, Renames, Repair, Schema};

/// An event of a [`Schema`], with its fields in order.
#[derive(Clone, Debug)]
pub struct Signal<X> {
    pub event: usize,
    pub values: Vec<Dynamic<X>>,
}

impl<X: Copy> Image<X> {
    pub fn defer(&mut self, state: u16, event: usize, values: &[Dynamic<X>]) {
        let place = self.deferred.partition_point(|(owner, _)| *owner <= state);
        self.deferred.insert(place, (state, Signal { event, values: values.into() }));
    }

    pub(super) fn saved_events<S: AsRef<str>>(
        &self,
        schema: &Schema<S>,
        encode: Encode<X>,
    ) -> Result<Vec<DeferredEvent>, Error> {
        let saved = |(state, Signal { event, values }): &(u16, Signal<X>)| {
            let (state, row) = (path_of(schema, *state), &schema.events[*event]);
            let fields = schema.fields_of(row).iter().zip(values).map(|(slot, &value)| {
                let name = slot.name.current.as_ref();
                let place = [&state, row.name.as_ref(), name].join(".");
                let value = Value::of(value, &slot.ty, encode);
                Ok((name.into(), value.map_err(|cause| Error::unwritable(&place, &cause))?))
            });
            let fields = fields.collect::<Result<_, Error>>()?;
            let event = join_path(&path_of(schema, row.owner), row.name.as_ref());
            Ok(DeferredEvent { state, event, fields })
        };
        self.deferred.iter().map(saved).collect()
    }
}

impl<X> Fit<X> {
    /// Whether making the machine whole runs any block or rule, as a call does.
    pub fn runs_anything(&self) -> bool {
        let only_sets = |it: &Repair| matches!(it, Repair::Var(_) | Repair::Rule(_));
        !(self.raised.is_empty() && self.repairs.iter().all(only_sets))
    }

    /// `build` fails only if a value is not of its type, which fitting rules out.
    pub fn raised_as<T>(&self, build: impl Fn(&Signal<X>) -> Option<T>) -> VecDeque<T> {
        self.raised.iter().filter_map(build).collect()
    }
}

/// The part of fitting that comes after the active states have been chosen.
pub(super) struct PauseFitter<'a, X, S> {
    pub save: &'a Document,
    pub schema: &'a Schema<'a, S>,
    pub decode: Decode<'a, X>,
    /// What has become of each state that the save speaks of.
    pub states: &'a BTreeMap<&'a str, u16>,
    /// The states that stay active, with their paths in the save.
    pub kept: &'a BTreeMap<u16, &'a str>,
    pub fit: &'a mut Fit<X>,
}

impl<X: Copy, S: AsRef<str>> PauseFitter<'_, X, S> {
    pub fn fit(mut self) {
        // A state that has gained a `suspend while` stands still with the state around it.
        for (&id, &path) in self.kept {
            let (still, parent) =
                (&mut self.fit.image.still, self.schema.states[usize::from(id)].place.parent);
            still[usize::from(id)] = self.save.still.contains(path) || still[usize::from(parent)];
        }
        // In the order in which the states would be left.
        for events in self.save.deferred.chunk_by(|one, other| one.state == other.state).rev() {
            events.iter().for_each(|event| self.event(event));
        }
    }

    fn event(&mut self, saved: &DeferredEvent) {
        let path = join_path(&saved.state, split_path(&saved.event).1);
        let signal = match self.signal(saved, &path) {
            Ok(signal) => signal,
            Err(reason) => return self.fit.report.push(ChangeKind::EventDropped, path, reason),
        };
        let state = self.states.get(saved.state.as_str()).filter(|it| self.kept.contains_key(it));
        let is_it = |owner, event| Some(&owner) == state && event == signal.event;
        let deferral = self.schema.deferrals.iter().find(|it| is_it(it.state, it.event));
        let alike = self.fit.image.deferred.iter().filter(|it| is_it(it.0, it.1.event)).count();
        let reason = match (state, deferral) {
            (_, Some(deferral)) if alike < deferral.capacity => {
                return self.fit.image.defer(deferral.state, signal.event, &signal.values);
            }
            (_, Some(_)) => "no longer has room in its state",
            (Some(_), None) => "is no longer deferred by its state",
            (None, None) => "has lost its state",
        };
        self.fit.report.push(ChangeKind::EventRaised, path, format!("{reason}, and was raised"));
        self.fit.raised.push(signal);
    }

    /// The error completes a sentence about the event.
    fn signal(&mut self, saved: &DeferredEvent, path: &str) -> Result<Signal<X>, String> {
        let (schema, (owner, name)) = (self.schema, split_path(&saved.event));
        let owner = self.states.get(owner).copied();
        let mut events = schema.events.iter().enumerate().filter(|(_, it)| Some(it.owner) == owner);
        let place = schema.renames.position(events.clone().map(|(_, it)| it.name.as_ref()), name);
        let (event, row) = place.and_then(|it| events.nth(it)).ok_or("is gone")?;
        let slots = schema.fields_of(row);
        let values = slots.iter().map(|slot| {
            let name = slot.name.current.as_ref();
            let value = saved.fields.get(name).ok_or_else(|| "is new".into());
            let value = value.and_then(|it| it.read(&slot.ty, schema.renames, self.decode));
            value.map_err(|reason| format!("was dropped, since its field `{name}` {reason}"))
        });
        let values = values.collect::<Result<_, _>>()?;
        for name in saved.fields.keys().filter(|name| !slots.iter().any(|it| it.name.is(name))) {
            self.fit.report.push(ChangeKind::FieldDropped, join_path(path, name), "is gone");
        }
        Ok(Signal { event, values })
    }
}
