//! Where a `do` is, in a save and back. Its hidden states have no names, so they go by position.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::Error;
use super::document::{Progress, Sequence};
use super::image::{Image, saved_value};
use super::value::{Decode, Encode};
use crate::support::{Clock, Schema, Slot, StateKind};

impl<X: Copy> Image<X> {
    /// The progress of the `do` of the active state `id`, if it has one.
    pub(super) fn sequence<S: AsRef<str>>(
        &self,
        id: u16,
        schema: &Schema<S>,
        encode: Encode<X>,
    ) -> Result<Option<Sequence>, Error> {
        let row = &schema.states[usize::from(id)];
        let StateKind::Sequence { fingerprint } = row.kind else { return Ok(None) };
        let wait = self.tracks[usize::from(row.place.track)];
        let mut locals = BTreeMap::new();
        for (index, slot) in locals_at(wait, schema) {
            if let Some(value) = self.vars[index] {
                let value = saved_value(value, slot, schema, encode)?;
                locals.insert(slot.name.current.as_ref().into(), value);
            }
        }
        let time = clock_at(wait, schema).map(|it| Progress::DueIn(-self.clocks[it].reading()));
        Ok(Some(Sequence { fingerprint, waits_before: u32::from(wait - id - 1), time, locals }))
    }

    /// Puts back the clock and the locals of the `do` of `id`, and gives the hidden state that it is
    /// in. If it cannot go on exactly, this gives the reason and changes nothing.
    pub(super) fn resume<S: AsRef<str>>(
        &mut self,
        id: u16,
        saved: Option<&Sequence>,
        schema: &Schema<S>,
        decode: Decode<X>,
    ) -> Result<u16, &'static str> {
        const CHANGED: &str = "has changed, and began again";
        let (row, saved) = (&schema.states[usize::from(id)], saved.ok_or("is new, and has begun")?);
        let wait = (id + 1..=row.place.last).nth(saved.waits_before as usize);
        let is_same = row.kind == StateKind::Sequence { fingerprint: saved.fingerprint };
        let wait = wait.filter(|_| is_same).ok_or(CHANGED)?;
        let local = |(index, slot): (usize, &Slot<S>)| {
            let value = saved.locals.get(slot.name.current.as_ref())?;
            Some((index, value.read(&slot.ty, schema.renames, decode).ok()?))
        };
        let locals: Option<Vec<_>> = locals_at(wait, schema).map(local).collect();
        let locals = locals.ok_or("needs a value that the save lacks, and began again")?;
        match (clock_at(wait, schema), saved.time) {
            (Some(clock), Some(Progress::DueIn(units))) => self.clocks[clock] = Clock::at(-units),
            (None, None) => {}
            _ => return Err(CHANGED),
        }
        locals.into_iter().for_each(|(index, value)| self.vars[index] = Some(value));
        Ok(wait)
    }
}

fn locals_at<'a, S>(
    wait: u16,
    schema: &Schema<'a, S>,
) -> impl Iterator<Item = (usize, &'a Slot<S>)> {
    let (locals, vars) = (schema.locals.iter(), schema.vars);
    let in_scope = locals.filter(move |local| (local.start..local.end).contains(&wait));
    in_scope.map(move |local| (local.var, &vars[local.var]))
}

fn clock_at<S>(wait: u16, schema: &Schema<S>) -> Option<usize> {
    schema.rules.iter().find(|rule| rule.state == wait).map(|rule| rule.clock)
}
