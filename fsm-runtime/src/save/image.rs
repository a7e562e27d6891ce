//! A brain by number, which either back end can make and take; and the way from it to a save.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::document::{self, Document, Format, Progress, join_path, lineage, split_path};
use super::pauses::Signal;
use super::value::{Encode, Value};
use super::{Error, Save};
use crate::support::{Clock, Dice, Dynamic, Schema, SensorCache, Slot, StateKind, Timer, Timing};

/// Each list is in the order of the machine's [`Schema`].
#[derive(Debug)]
pub struct Image<X> {
    pub tracks: Vec<u16>,
    pub clocks: Vec<Clock>,
    /// For each state, the child that it remembers, or else 0.
    pub memories: Vec<u16>,
    /// `None` where the var holds nothing that counts.
    pub vars: Vec<Option<Dynamic<X>>>,
    pub timers: Vec<Timer>,
    pub sensors: Vec<SensorCache<Dynamic<X>>>,
    pub dice: Dice,
    /// For each state, whether it stands still. It counts only where there is a `suspend while`.
    pub still: Vec<bool>,
    /// Each with the state that keeps it, and sorted by that.
    pub deferred: Vec<(u16, Signal<X>)>,
}

impl<X: Copy> Image<X> {
    pub fn blank<S>(schema: &Schema<S>) -> Self {
        Self {
            tracks: vec![0; schema.track_count],
            clocks: vec![Clock::PARKED; schema.clock_count],
            memories: vec![0; schema.states.len()],
            vars: vec![None; schema.vars.len()],
            timers: vec![Timer::READY; schema.timers.len()],
            sensors: vec![SensorCache::from_parts(Clock::ZERO, None); schema.sensors.len()],
            dice: Dice::new(0),
            still: vec![false; schema.states.len()],
            deferred: Vec::new(),
        }
    }

    pub fn to_save<S: AsRef<str>>(
        &self,
        schema: &Schema<S>,
        encode: Encode<X>,
    ) -> Result<Save, Error> {
        let (mut states, mut history) = (BTreeMap::new(), BTreeMap::new());
        for (id, row) in (0..).zip(schema.states) {
            if let StateKind::Sequence { .. } = schema.states[usize::from(row.place.parent)].kind {
                continue;
            }
            let remembered = usize::from(self.memories[usize::from(id)]);
            if (id..=row.place.last).contains(&self.tracks[usize::from(row.place.track)]) {
                states.insert(path_of(schema, id), self.active_state(id, schema, encode)?);
            } else if remembered != 0 {
                let child = schema.states[remembered].name.current.as_ref();
                history.insert(path_of(schema, id), child.into());
            }
        }
        let timers = schema.timers.iter().zip(&self.timers).map(|(slot, timer)| {
            let (remaining, paused) = (timer.remaining(), timer.is_paused());
            (slot_path(schema, slot), document::Timer { remaining, paused })
        });
        let sensors = schema.sensors.iter().zip(&self.sensors).map(|(slot, kept)| {
            let answer =
                kept.answer().map(|it| saved_value(it, slot, schema, encode)).transpose()?;
            let period_ends_in = -kept.period_end().reading();
            Ok((slot_path(schema, slot), document::Sensor { period_ends_in, answer }))
        });
        let still = (0..).zip(&self.still).filter(|(_, is_still)| **is_still);
        let mut save = Document {
            format: Format::NEWEST,
            machine: schema.machine_name().into(),
            states,
            timers: timers.collect(),
            sensors: sensors.collect::<Result<_, Error>>()?,
            history,
            dice: self.dice.state(),
            namesakes: None,
            still: still.map(|(id, _)| path_of(schema, id)).collect(),
            deferred: self.saved_events(schema, encode)?,
        };
        save.namesakes = Some(namesakes(&save.mentioned_states(), schema));
        Ok(Save(save))
    }

    fn active_state<S: AsRef<str>>(
        &self,
        id: u16,
        schema: &Schema<S>,
        encode: Encode<X>,
    ) -> Result<document::State, Error> {
        let mut vars = BTreeMap::new();
        for (index, slot) in schema.vars_of(id) {
            if let Some(var) = self.vars[index] {
                let value = saved_value(var, slot, schema, encode)?;
                vars.insert(slot.name.current.as_ref().into(), value);
            }
        }
        let row = &schema.states[usize::from(id)];
        let rules = schema.rules.iter().filter(|rule| rule.state == id);
        let rules = rules.map(|rule| (rule.text(), progress(rule.timing, self.clocks[rule.clock])));
        Ok(document::State {
            elapsed: self.clocks[row.clock].elapsed(),
            vars,
            rules: rules.collect(),
            done: self.is_done(id, schema),
            exit: Some(row.has_exit),
            sequence: self.sequence(id, schema, encode)?,
        })
    }

    fn is_done<S: AsRef<str>>(&self, id: u16, schema: &Schema<S>) -> bool {
        let row = &schema.states[usize::from(id)];
        let innermost = &schema.states[usize::from(self.tracks[usize::from(row.place.track)])];
        match row.kind {
            StateKind::Parallel => schema.children(id).all(|region| self.is_done(region, schema)),
            _ => innermost.kind == StateKind::Final && innermost.place.parent == id,
        }
    }
}

fn progress(timing: Timing, clock: Clock) -> Progress {
    match timing {
        Timing::After if clock.is_parked() => Progress::Spent,
        Timing::After | Timing::Every => Progress::DueIn(-clock.reading()),
        Timing::Sustained if clock.is_parked() => Progress::Idle,
        Timing::Sustained => Progress::TrueFor(clock.elapsed()),
    }
}

fn namesakes<S: AsRef<str>>(mentioned: &BTreeSet<String>, schema: &Schema<S>) -> BTreeSet<String> {
    let paths: BTreeSet<&str> = mentioned.iter().flat_map(|path| lineage(path)).collect();
    let names: BTreeSet<&str> = paths.iter().map(|path| split_path(path).1).collect();
    let rows = (0..).zip(schema.states).skip(1);
    let namesakes = rows.filter(|(_, row)| names.contains(row.name.current.as_ref()));
    namesakes.map(|(id, _)| path_of(schema, id)).filter(|it| !paths.contains(it.as_str())).collect()
}

pub(super) fn saved_value<X, S: AsRef<str>>(
    value: Dynamic<X>,
    slot: &Slot<S>,
    schema: &Schema<S>,
    encode: Encode<X>,
) -> Result<Value, Error> {
    Value::of(value, &slot.ty, encode)
        .map_err(|cause| Error::unwritable(&slot_path(schema, slot), &cause))
}

pub(super) fn slot_path<S: AsRef<str>>(schema: &Schema<S>, slot: &Slot<S>) -> String {
    join_path(&path_of(schema, slot.owner), slot.name.current.as_ref())
}

pub fn path_of<S: AsRef<str>>(schema: &Schema<S>, state: u16) -> String {
    let row = &schema.states[usize::from(state)];
    match state {
        0 => String::new(),
        _ => join_path(&path_of(schema, row.place.parent), row.name.current.as_ref()),
    }
}
