//! Fits a save to a machine that may have been edited since. Both back ends, for `restore`, for
//! plain loading and for hot reload, go through here.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::document::{Document, Progress, State, join_path, lineage, split_path};
use super::image::{Image, path_of, slot_path};
use super::match_rules::{match_rules, trigger_of};
use super::match_states::{Namesakes, match_states};
use super::pauses::{PauseFitter, Signal};
use super::value::Decode;
use super::{ChangeKind, Error, Report, Save};
use crate::support::{
    Clock, Dice, Name, Repair, Schema, SensorCache, Slot, StateKind, StateRow, Timing,
};

/// The machine is whole once the repairs have been made, in order. With an empty report there
/// are none.
#[derive(Debug)]
pub struct Fit<X> {
    pub image: Image<X>,
    pub repairs: Vec<Repair>,
    pub report: Report,
    /// The saved paths of the states whose `exit` blocks only the saved version can run.
    pub exits: Vec<String>,
    /// The events that no state keeps any more. They come before those that the repairs raise.
    pub raised: Vec<Signal<X>>,
}

pub fn fit<X: Copy, S: AsRef<str>>(
    Save(save): &Save,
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
    let mentioned = save.mentioned_states();
    let paths = mentioned.iter().chain(save.namesakes.iter().flatten()).map(String::as_str);
    let namesakes = if save.namesakes.is_some() { Namesakes::Listed } else { Namesakes::Unknown };
    let mut fitter = Fitter {
        save,
        schema,
        decode,
        states: match_states(paths, namesakes, schema),
        kept: BTreeMap::new(),
        is_active: vec![false; schema.states.len()],
        entries: Vec::new(),
        fit: Fit {
            image: Image::blank(schema),
            repairs: Vec::new(),
            report: Report::default(),
            exits: Vec::new(),
            raised: Vec::new(),
        },
    };
    fitter.fit.image.dice = Dice::new(save.dice);
    fitter.choose_active_states();
    fitter.report_states_left();
    fitter.history();
    fitter.state(0, false);
    fitter.fit.repairs.append(&mut fitter.entries);
    fitter.timers();
    fitter.sensors();
    let Fitter { decode, states, kept, mut fit, .. } = fitter;
    PauseFitter { save, schema, decode, states: &states, kept: &kept, fit: &mut fit }.fit();
    Ok(fit)
}

struct Fitter<'a, X, S> {
    save: &'a Document,
    schema: &'a Schema<'a, S>,
    decode: Decode<'a, X>,
    /// What has become of each state that the save speaks of.
    states: BTreeMap<&'a str, u16>,
    /// The states that stay active, with their paths in the save.
    kept: BTreeMap<u16, &'a str>,
    /// Those, and the states around them.
    is_active: Vec<bool>,
    /// The repairs that fill the gaps. They come last, so that they see all that was kept.
    entries: Vec<Repair>,
    fit: Fit<X>,
}

impl<'a, X: Copy, S: AsRef<str>> Fitter<'a, X, S> {
    fn note(&mut self, kind: ChangeKind, path: String, reason: impl Into<String>) {
        self.fit.report.push(kind, path, reason);
    }

    fn row(&self, id: u16) -> &'a StateRow<S> {
        &self.schema.states[usize::from(id)]
    }

    /// After a move, not all that were active together can be. The innermost states win, since
    /// they say what the agent is doing, and among those the ones that have not moved.
    fn choose_active_states(&mut self) {
        let paths = self.save.states.keys().map(String::as_str);
        let mut found: Vec<_> = paths.filter_map(|it| Some((it, *self.states.get(it)?))).collect();
        let has_moved = |path: &str| {
            let parent = self.states.get(path).map(|&id| self.row(id).place.parent);
            parent != self.states.get(split_path(path).0).copied()
        };
        let outer: BTreeSet<_> = found.iter().flat_map(|(path, _)| lineage(path).skip(1)).collect();
        found.sort_by_cached_key(|(path, _)| (outer.contains(path), lineage(path).any(has_moved)));
        self.is_active[0] = true;
        for (path, id) in found {
            let around = core::iter::successors(Some(id), |&it| Some(self.row(it).place.parent));
            let new: Vec<_> = around.take_while(|&it| !self.is_active[usize::from(it)]).collect();
            let anchor = new.last().map(|&it| self.row(it).place.parent);
            if anchor.and_then(|it| self.active_child(it)).is_none() {
                new.iter().for_each(|&it| self.is_active[usize::from(it)] = true);
                self.kept.insert(id, path);
            }
        }
    }

    /// Of a state that has one active child at a time.
    fn active_child(&self, id: u16) -> Option<u16> {
        let mut children = self.schema.children(id);
        let child = children.find(|&child| self.is_active[usize::from(child)]);
        child.filter(|_| self.row(id).kind == StateKind::Compound)
    }

    fn kept_as(&self, path: &str) -> Option<u16> {
        self.states.get(path).copied().filter(|id| self.kept.contains_key(id))
    }

    fn report_states_left(&mut self) {
        for (path, saved) in &self.save.states {
            let kept = self.kept_as(path);
            if kept.is_none() && self.kept_as(split_path(path).0).is_some() {
                let reason = match self.states.contains_key(path.as_str()) {
                    true => "cannot be active together with the other states that were",
                    false => "is gone",
                };
                self.note(ChangeKind::StateDropped, path.clone(), reason);
            }
            let reason = match (saved.exit, kept) {
                (Some(true), None) => "was not run",
                (None, None) => "was not run, if it had one",
                (Some(true), Some(id)) if !self.row(id).has_exit => "is gone, and was not run",
                _ => continue,
            };
            let shown = if path.is_empty() { &self.save.machine } else { path };
            self.note(ChangeKind::ExitNotRun, shown.clone(), reason);
            self.fit.exits.push(path.clone());
        }
    }

    /// Makes `id` and the states inside it active, and returns whether it is then done.
    ///
    /// A state inside one that has yet to be entered must wait for that, so a repair makes it
    /// active rather than the image.
    fn state(&mut self, id: u16, must_wait: bool) -> bool {
        let (row, path) = (self.row(id), self.kept.get(&id).copied());
        let saved = path.map(|path| &self.save.states[path]);
        if let Some((path, saved)) = path.zip(saved) {
            self.activate(id, must_wait);
            self.fit.image.clocks[row.clock] = Clock::at(saved.elapsed.as_units() as i64);
            self.vars(id, path, saved);
            self.rules(id, path, saved);
            if saved.sequence.is_some() && !matches!(row.kind, StateKind::Sequence { .. }) {
                self.note_state(ChangeKind::SequenceDropped, id, "is gone");
            }
        } else {
            self.note_state(
                ChangeKind::StateEntered,
                id,
                "now lies around an active state, and was entered",
            );
            self.fit.repairs.push(Repair::Enter(id));
        }
        let must_wait = must_wait || saved.is_none();
        let is_done = match (row.kind, self.active_child(id)) {
            (StateKind::Leaf | StateKind::Final, _) => false,
            (StateKind::Compound, Some(child)) => {
                self.fit.image.memories[usize::from(id)] = child;
                self.state(child, must_wait);
                self.row(child).kind == StateKind::Final
            }
            (StateKind::Compound, None) => {
                self.note_state(ChangeKind::StateEntered, id, "has entered its initial states");
                self.entries.push(Repair::Begin(id));
                false
            }
            (StateKind::Sequence { .. }, _) => self.sequence(id, saved, must_wait),
            (StateKind::Parallel, _) => {
                let regions = self.schema.children(id).map(|it| self.region(it, must_wait));
                regions.filter(|is_done| !is_done).count() == 0
            }
        };
        if is_done && row.has_on_done && !saved.is_some_and(|saved| saved.done) {
            self.note_state(ChangeKind::StateDone, id, "is done now, and has completed");
            self.fit.repairs.push(Repair::Complete(id));
        }
        is_done
    }

    /// Returns whether the `do` of `id` is at its end.
    fn sequence(&mut self, id: u16, saved: Option<&State>, must_wait: bool) -> bool {
        let (place, saved) = (self.row(id).place, saved.and_then(|it| it.sequence.as_ref()));
        let wait = self.fit.image.resume(id, saved, self.schema, self.decode);
        match wait {
            Ok(wait) => self.activate(wait, must_wait),
            Err(reason) => {
                self.note_state(ChangeKind::SequenceReset, id, reason);
                self.entries.push(Repair::Begin(id));
            }
        }
        wait == Ok(place.last)
    }

    fn activate(&mut self, state: u16, must_wait: bool) {
        let track = self.row(state).place.track;
        match must_wait {
            true => self.fit.repairs.push(Repair::Resume { state, track }),
            false => self.fit.image.tracks[usize::from(track)] = state,
        }
    }

    fn region(&mut self, id: u16, must_wait: bool) -> bool {
        if self.is_active[usize::from(id)] {
            return self.state(id, must_wait);
        }
        self.note_state(
            ChangeKind::StateEntered,
            id,
            "is now a region of an active state, and was entered",
        );
        self.entries.extend([Repair::Enter(id), Repair::Begin(id)]);
        false
    }

    fn note_state(&mut self, kind: ChangeKind, id: u16, reason: &str) {
        let path =
            if id == 0 { self.schema.machine_name().into() } else { path_of(self.schema, id) };
        self.note(kind, path, reason);
    }

    fn vars(&mut self, id: u16, path: &str, saved: &State) {
        let slots: Vec<_> = self.schema.vars_of(id).collect();
        // The body of a use and its machine can each have a var of one name.
        let is_called = |slot: &Slot<S>, saved: &str, pass| {
            let ((is_used, own), (was_used, saved)) =
                (split_var(slot.name.current.as_ref()), split_var(saved));
            let is_it = if pass % 2 == 0 { own == saved } else { slot.name.was(saved) };
            is_it && (is_used == was_used || pass >= 2)
        };
        let (values, gone) = claim(slots.iter().map(|it| it.1), &saved.vars, 4, is_called);
        for ((index, slot), value) in slots.into_iter().zip(values) {
            let value = value.ok_or_else(|| "is new".into());
            match value.and_then(|it| it.read(&slot.ty, self.schema.renames, self.decode)) {
                Ok(value) => self.fit.image.vars[index] = Some(value),
                Err(reason) => {
                    let name = split_var(slot.name.current.as_ref()).1;
                    self.note(
                        ChangeKind::VarReset,
                        join_path(&path_of(self.schema, id), name),
                        reason,
                    );
                    self.fit.repairs.push(Repair::Var(index as u32));
                }
            }
        }
        for name in gone {
            self.note(ChangeKind::VarDropped, join_path(path, split_var(name).1), "is gone");
        }
    }

    fn rules(&mut self, id: u16, path: &str, saved: &State) {
        let rules: Vec<_> = self.schema.rules.iter().filter(|rule| rule.state == id).collect();
        let (progress, gone) = match_rules(&rules, &saved.rules, self.schema.renames);
        for (rule, progress) in rules.into_iter().zip(progress) {
            let clock = &mut self.fit.image.clocks[rule.clock];
            match (rule.timing, progress) {
                (Timing::After | Timing::Every, Some(Progress::DueIn(units))) => {
                    *clock = Clock::at(-units);
                }
                (Timing::Sustained, Some(Progress::TrueFor(time))) => {
                    *clock = Clock::at(time.as_units() as i64);
                }
                (Timing::After, Some(Progress::Spent))
                | (Timing::Sustained, Some(Progress::Idle)) => clock.park(),
                (timing, _) => {
                    clock.park();
                    if timing != Timing::Sustained {
                        self.fit.repairs.push(Repair::Rule(rule.id));
                    }
                    let path = join_path(&path_of(self.schema, id), rule.trigger.as_ref());
                    self.note(ChangeKind::RuleReset, path, "is new");
                }
            }
        }
        for text in gone {
            self.note(ChangeKind::RuleDropped, join_path(path, trigger_of(text)), "is gone");
        }
    }

    fn history(&mut self) {
        for (path, child) in &self.save.history {
            let state = self.states.get(path.as_str()).copied();
            let child = self.states.get(join_path(path, child).as_str()).copied();
            let mut is_kept = false;
            // Each new state around the child leads on to it, and so does the one that was saved.
            let mut inner = child.filter(|&child| {
                state.is_none_or(|state| (state + 1..=self.row(state).place.last).contains(&child))
            });
            while let Some(child) = inner {
                let parent = self.row(child).place.parent;
                if self.row(parent).remembers {
                    // Outer states come first, and what they remember was active last.
                    let memory = &mut self.fit.image.memories[usize::from(parent)];
                    *memory = if *memory == 0 { child } else { *memory };
                    is_kept = true;
                }
                inner = state.filter(|&state| state != parent).map(|_| parent);
            }
            let reason = match (state, child) {
                _ if is_kept => continue,
                (None, _) => "is gone, as its state is",
                (Some(state), _) if !self.row(state).remembers => "is no longer needed",
                (Some(_), _) => "named a state that is no longer inside it",
            };
            self.note(ChangeKind::HistoryDropped, path.clone(), reason);
        }
    }

    /// What was saved for each of `slots`. The rest is reported as `dropped`.
    fn claim_by_path<T>(
        &mut self,
        slots: &[Slot<S>],
        saved: &'a BTreeMap<String, T>,
        dropped: ChangeKind,
    ) -> Vec<Option<&'a T>> {
        let (claimed, gone) = claim(slots.iter(), saved, 2, |slot, path, pass| {
            let (owner, name) = split_path(path);
            [Name::is, Name::was][pass](&slot.name, name)
                && self.states.get(owner) == Some(&slot.owner)
        });
        gone.into_iter().for_each(|path| self.note(dropped, path.into(), "is gone"));
        claimed
    }

    fn timers(&mut self) {
        let (slots, saved) = (self.schema.timers, &self.save.timers);
        let claimed = self.claim_by_path(slots, saved, ChangeKind::TimerDropped);
        for (index, (slot, saved)) in slots.iter().zip(claimed).enumerate() {
            let Some(saved) = saved else {
                self.note(ChangeKind::TimerReset, slot_path(self.schema, slot), "is new");
                continue;
            };
            let timer = &mut self.fit.image.timers[index];
            timer.start(saved.remaining);
            if saved.paused {
                timer.pause();
            }
        }
    }

    fn sensors(&mut self) {
        // A period that ended at a time that the dice decide, so that a crowd's do not end together.
        let long_ago = Clock::at((Dice::new(self.save.dice).draw(None) * 1e9) as i64);
        let (slots, saved) = (self.schema.sensors, &self.save.sensors);
        let claimed = self.claim_by_path(slots, saved, ChangeKind::SensorDropped);
        for (index, (slot, saved)) in slots.iter().zip(claimed).enumerate() {
            let answer = saved.ok_or_else(|| "is new".into()).and_then(|saved| {
                let answer = saved.answer.as_ref();
                answer.map(|it| it.read(&slot.ty, self.schema.renames, self.decode)).transpose()
            });
            let answer = answer.unwrap_or_else(|reason| {
                self.note(ChangeKind::SensorReset, slot_path(self.schema, slot), reason);
                None
            });
            let period_end = saved.map_or(long_ago, |saved| Clock::at(-saved.period_ends_in));
            self.fit.image.sensors[index] = SensorCache::from_parts(period_end, answer);
        }
    }
}

/// What was saved for each of `slots`, and the names that none has. Each pass gives the slots that
/// are still empty a looser test, so that a name in use wins over a former one.
pub(super) fn claim<'a, 's, S: 's, T>(
    slots: impl Iterator<Item = &'s Slot<S>> + Clone,
    saved: &'a BTreeMap<String, T>,
    passes: usize,
    is_called: impl Fn(&Slot<S>, &str, usize) -> bool,
) -> (Vec<Option<&'a T>>, Vec<&'a str>) {
    let mut rest: Vec<_> = saved.iter().collect();
    let mut claimed = vec![None; slots.clone().count()];
    for pass in 0..passes {
        for (slot, claimed) in slots.clone().zip(&mut claimed).filter(|(_, it)| it.is_none()) {
            let found = rest.iter().position(|(name, _)| is_called(slot, name, pass));
            *claimed = found.map(|index| rest.remove(index).1);
        }
    }
    (claimed, rest.into_iter().map(|(name, _)| name.as_str()).collect())
}

/// Whether a var is a used machine's, and its bare name.
fn split_var(name: &str) -> (bool, &str) {
    name.split_once("::").map_or((false, name), |(_, name)| (true, name))
}
