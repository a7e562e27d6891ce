//! Fits a save to a machine that may have been edited since. Both back ends, for `restore`, for
//! plain loading and for hot reload, go through here.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::document::{Decode, Progress, State, join_path, split_path};
use super::image::{Image, path_of, slot_path};
use super::{Change, ChangeKind, Error, Report, Save};
use crate::Time;
use crate::support::{Clock, Dice, Repair, RuleRow, Schema, SensorCache, Slot, StateKind, Timing};

/// The machine is whole once the repairs have been made, in order. With an empty report there
/// are none.
#[derive(Debug)]
pub struct Fit<X> {
    pub image: Image<X>,
    pub repairs: Vec<Repair>,
    pub report: Report,
}

pub fn fit<X: Copy, S: AsRef<str>>(
    save: &Save,
    schema: &Schema<S>,
    decode: Decode<X>,
) -> Result<Fit<X>, Error> {
    let own = &schema.states[0].name;
    if !(own.is(&save.machine) || own.was(&save.machine)) {
        let (saved, own) = (&save.machine, own.current.as_ref());
        return Err(Error(format!(
            "this is a save of `{saved}`, not of `{own}`; if the machine was renamed, write `#[was({saved})]` before it"
        )));
    }
    save.check()?;
    let fit = Fit { image: Image::blank(schema), repairs: Vec::new(), report: Report::default() };
    let mut fitter = Fitter { save, schema, decode, fit };
    fitter.fit.image.dice = Dice::new(save.dice);
    fitter.history();
    fitter.state(0, "");
    fitter.timers();
    fitter.sensors();
    Ok(fitter.fit)
}

struct Fitter<'a, X, S> {
    save: &'a Save,
    schema: &'a Schema<'a, S>,
    decode: Decode<'a, X>,
    fit: Fit<X>,
}

impl<'a, X: Copy, S: AsRef<str>> Fitter<'a, X, S> {
    fn note(&mut self, kind: ChangeKind, path: String) {
        self.fit.report.changes.push(Change { kind, path });
    }

    /// Makes `id` active as the state that was saved at `path`.
    fn state(&mut self, id: u16, path: &str) {
        let (row, saved) = (&self.schema.states[usize::from(id)], &self.save.states[path]);
        self.fit.image.tracks[usize::from(row.place.track)] = id;
        self.fit.image.clocks[row.clock] = Clock::at(saved.elapsed as i64);
        self.vars(id, path, saved);
        self.rules(id, path, saved);

        let mut kept: Vec<(u16, &str)> = Vec::new();
        let inner = self.save.states.keys().filter(|it| !it.is_empty() && split_path(it).0 == path);
        for inner in inner {
            let child = self.schema.child_called(id, split_path(inner).1);
            let has_room = row.kind == StateKind::Parallel || kept.is_empty();
            match child.filter(|&child| has_room && kept.iter().all(|(other, _)| *other != child)) {
                Some(child) => kept.push((child, inner)),
                None => self.note(ChangeKind::StateDropped, inner.clone()),
            }
        }
        match (row.kind, kept.first()) {
            (StateKind::Leaf, _) => {}
            (StateKind::Compound, Some(&(child, path))) => {
                self.fit.image.memories[usize::from(id)] = child;
                self.state(child, path);
            }
            (StateKind::Compound, None) => self.enter(id, Repair::Begin(id)),
            (StateKind::Parallel, _) => {
                for region in self.schema.children(id) {
                    match kept.iter().find(|(child, _)| *child == region) {
                        Some((_, path)) => self.state(region, path),
                        None => self.enter(region, Repair::Enter(region)),
                    }
                }
            }
        }
    }

    fn enter(&mut self, id: u16, repair: Repair) {
        let path =
            if id == 0 { self.schema.machine_name().into() } else { path_of(self.schema, id) };
        self.note(ChangeKind::StateEntered, path);
        self.fit.repairs.push(repair);
    }

    fn vars(&mut self, id: u16, path: &str, saved: &State) {
        let mut unclaimed: BTreeMap<&str, _> =
            saved.vars.iter().map(|(name, it)| (&**name, it)).collect();
        let slots = || self.schema.vars.iter().enumerate().filter(|(_, slot)| slot.owner == id);
        // Names of today are claimed before former ones.
        let values: Vec<_> =
            slots().map(|(_, slot)| unclaimed.remove(slot.name.current.as_ref())).collect();
        let slots: Vec<(usize, &'a Slot<S>)> = slots().collect();
        for ((index, slot), value) in slots.into_iter().zip(values) {
            let mut former = slot.name.former.as_ref().split_whitespace();
            let value = value.or_else(|| former.find_map(|name| unclaimed.remove(name)));
            self.fit.image.vars[index] = value.and_then(|value| value.read(&slot.ty, self.decode));
            if self.fit.image.vars[index].is_none() {
                self.note(ChangeKind::VarReset, slot_path(self.schema, slot));
                self.fit.repairs.push(Repair::Var(index as u32));
            }
        }
        unclaimed.keys().for_each(|name| self.note(ChangeKind::VarDropped, join_path(path, name)));
    }

    fn rules(&mut self, id: u16, path: &str, saved: &State) {
        let mut unclaimed: Vec<_> = saved.rules.iter().collect();
        for rule in self.schema.rules.iter().filter(|rule| rule.state == id) {
            let found =
                unclaimed.iter().position(|(text, _)| same_tokens(text, rule.trigger.as_ref()));
            let progress = found.map(|index| *unclaimed.remove(index).1);
            if !self.resume(rule, progress) {
                let path = join_path(&path_of(self.schema, id), rule.trigger.as_ref());
                self.note(ChangeKind::RuleReset, path);
            }
        }
        unclaimed
            .iter()
            .for_each(|(text, _)| self.note(ChangeKind::RuleDropped, join_path(path, text)));
    }

    /// Returns whether the rule goes on where it was.
    fn resume(&mut self, rule: &RuleRow<S>, progress: Option<Progress>) -> bool {
        let clocks = &mut self.fit.image.clocks;
        match (rule.timing, progress) {
            (Timing::Fixed { .. }, _) => return matches!(progress, Some(Progress::DueIn(_))),
            (
                Timing::After { clock, .. } | Timing::Every { clock },
                Some(Progress::DueIn(units)),
            ) => {
                clocks[clock] = Clock::at(-units);
            }
            (Timing::After { clock, can_be_spent: true }, Some(Progress::Spent)) => {
                clocks[clock].park()
            }
            (Timing::Sustained { clock }, Some(Progress::TrueFor(units))) => {
                clocks[clock] = Clock::at(units as i64)
            }
            (Timing::Sustained { clock }, _) => {
                clocks[clock].park();
                return progress == Some(Progress::Idle);
            }
            _ => {
                self.fit.repairs.push(Repair::Rule(rule.id));
                return false;
            }
        }
        true
    }

    fn history(&mut self) {
        for (path, child) in &self.save.history {
            let state = self
                .schema
                .state_at(path)
                .filter(|&it| self.schema.states[usize::from(it)].remembers);
            match state.and_then(|state| Some((state, self.schema.child_called(state, child)?))) {
                Some((state, child)) => self.fit.image.memories[usize::from(state)] = child,
                None => self.note(ChangeKind::HistoryDropped, path.clone()),
            }
        }
    }

    /// What was saved for each of `slots`. The rest is reported as `dropped`.
    fn claim<T>(
        &mut self,
        slots: &[Slot<S>],
        saved: &'a BTreeMap<String, T>,
        dropped: ChangeKind,
    ) -> Vec<Option<&'a T>> {
        let mut claimed = alloc::vec![None; slots.len()];
        for (path, saved) in saved {
            let (owner, name) = split_path(path);
            let owner = self.schema.state_at(owner);
            let own = || slots.iter().enumerate().filter(|(_, slot)| Some(slot.owner) == owner);
            let by_former =
                || own().find(|(index, it)| it.name.was(name) && claimed[*index].is_none());
            match own().find(|(_, slot)| slot.name.is(name)).or_else(by_former).map(|it| it.0) {
                Some(index) => claimed[index] = Some(saved),
                None => self.note(dropped, path.clone()),
            }
        }
        claimed
    }

    fn timers(&mut self) {
        let claimed = self.claim(self.schema.timers, &self.save.timers, ChangeKind::TimerDropped);
        for (index, (slot, saved)) in self.schema.timers.iter().zip(claimed).enumerate() {
            let Some(saved) = saved else {
                self.note(ChangeKind::TimerReset, slot_path(self.schema, slot));
                continue;
            };
            let timer = &mut self.fit.image.timers[index];
            timer.start(Time::from_units(saved.remaining));
            if saved.paused {
                timer.pause();
            }
        }
    }

    fn sensors(&mut self) {
        // A period that ended at a time that the dice decide, so that a crowd's do not end together.
        let long_ago = Clock::at((Dice::new(self.save.dice).draw(None) * 1e9) as i64);
        let claimed =
            self.claim(self.schema.sensors, &self.save.sensors, ChangeKind::SensorDropped);
        for (index, (slot, saved)) in self.schema.sensors.iter().zip(claimed).enumerate() {
            let given = saved.and_then(|saved| saved.answer.as_ref());
            let answer = given.and_then(|answer| answer.read(&slot.ty, self.decode));
            let period_end = saved.map_or(long_ago, |saved| Clock::at(-saved.period_ends_in));
            self.fit.image.sensors[index] = SensorCache::from_parts(period_end, answer);
            if saved.is_none() || given.is_some() != answer.is_some() {
                self.note(ChangeKind::SensorReset, slot_path(self.schema, slot));
            }
        }
    }
}

/// Formatting a file must not reset its rules.
fn same_tokens(first: &str, second: &str) -> bool {
    first.bytes().filter(|&byte| byte != b' ').eq(second.bytes().filter(|&byte| byte != b' '))
}
