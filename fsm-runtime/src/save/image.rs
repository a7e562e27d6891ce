//! A brain by number, which either back end can make and take; and the way from it to a save.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::document::{self, Encode, Format, Progress, Value, join_path};
use super::{Error, Save};
use crate::support::{Clock, Dice, Dynamic, Schema, SensorCache, Slot, Timer, Timing};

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
}

impl<X: Copy> Image<X> {
    pub fn blank<S>(schema: &Schema<S>) -> Self {
        Self {
            tracks: vec![0; schema.track_count],
            clocks: vec![Clock::ZERO; schema.clock_count],
            memories: vec![0; schema.states.len()],
            vars: vec![None; schema.vars.len()],
            timers: vec![Timer::READY; schema.timers.len()],
            sensors: vec![SensorCache::from_parts(Clock::ZERO, None); schema.sensors.len()],
            dice: Dice::new(0),
        }
    }

    pub fn to_save<S: AsRef<str>>(
        &self,
        schema: &Schema<S>,
        encode: Encode<X>,
    ) -> Result<Save, Error> {
        let (mut states, mut history) = (BTreeMap::new(), BTreeMap::new());
        for (id, row) in (0..).zip(schema.states) {
            let remembered = usize::from(self.memories[usize::from(id)]);
            if (id..=row.place.last).contains(&self.tracks[usize::from(row.place.track)]) {
                states.insert(path_of(schema, id), self.active_state(id, schema, encode)?);
            } else if remembered != 0 {
                let child = schema.states[remembered].name.current.as_ref();
                history.insert(path_of(schema, id), child.into());
            }
        }
        let timers = schema.timers.iter().zip(&self.timers).map(|(slot, timer)| {
            let (remaining, paused) = (timer.remaining().as_units(), timer.is_paused());
            (slot_path(schema, slot), document::Timer { remaining, paused })
        });
        let sensors = schema.sensors.iter().zip(&self.sensors).map(|(slot, kept)| {
            let answer =
                kept.answer().map(|it| saved_value(it, slot, schema, encode)).transpose()?;
            let period_ends_in = -kept.period_end().reading();
            Ok((slot_path(schema, slot), document::Sensor { period_ends_in, answer }))
        });
        Ok(Save {
            format: Format,
            machine: schema.machine_name().into(),
            states,
            timers: timers.collect(),
            sensors: sensors.collect::<Result<_, Error>>()?,
            history,
            dice: self.dice.state(),
        })
    }

    fn active_state<S: AsRef<str>>(
        &self,
        id: u16,
        schema: &Schema<S>,
        encode: Encode<X>,
    ) -> Result<document::State, Error> {
        let mut vars = BTreeMap::new();
        for (slot, var) in schema.vars.iter().zip(&self.vars).filter(|(it, _)| it.owner == id) {
            if let Some(var) = *var {
                let value = saved_value(var, slot, schema, encode)?;
                vars.insert(slot.name.current.as_ref().into(), value);
            }
        }
        let elapsed = self.clocks[schema.states[usize::from(id)].clock].elapsed().as_units();
        let rules = schema.rules.iter().filter(|rule| rule.state == id);
        let rules =
            rules.map(|rule| (rule.trigger.as_ref().into(), self.progress(rule.timing, elapsed)));
        Ok(document::State { elapsed, vars, rules: rules.collect() })
    }

    fn progress(&self, timing: Timing, elapsed: u64) -> Progress {
        match timing {
            Timing::Fixed { delay } => Progress::DueIn(delay.as_units() as i64 - elapsed as i64),
            Timing::After { clock, .. } if self.clocks[clock].is_parked() => Progress::Spent,
            Timing::After { clock, .. } | Timing::Every { clock } => {
                Progress::DueIn(-self.clocks[clock].reading())
            }
            Timing::Sustained { clock } if self.clocks[clock].is_parked() => Progress::Idle,
            Timing::Sustained { clock } => {
                Progress::TrueFor(self.clocks[clock].elapsed().as_units())
            }
        }
    }
}

fn saved_value<X, S: AsRef<str>>(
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

pub(super) fn path_of<S: AsRef<str>>(schema: &Schema<S>, state: u16) -> String {
    let row = &schema.states[usize::from(state)];
    match state {
        0 => String::new(),
        _ => join_path(&path_of(schema, row.place.parent), row.name.current.as_ref()),
    }
}
