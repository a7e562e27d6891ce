//! A machine by name, as saves know it. Both back ends take it from here, and so agree.

use std::collections::HashMap;

use fsm_runtime::support::{self as rt, Name, RuleRow, Schema, Slot, StateInfo, StateRow};

use crate::ir::*;
use crate::source::{Sources, Span};
use crate::syntax::on_one_line;

/// The owned form of a [`Schema`].
#[derive(Debug)]
pub struct OwnedSchema {
    pub states: Vec<StateRow<String>>,
    pub vars: Vec<Slot<String>>,
    pub rules: Vec<RuleRow<String>>,
    pub timers: Vec<Slot<String>>,
    pub sensors: Vec<Slot<String>>,
    /// Which sensor each of `sensors` is.
    pub sensor_ids: Vec<SensorId>,
    pub track_count: usize,
    pub clock_count: usize,
}

impl OwnedSchema {
    /// `layout` must be [`Layout::saved`].
    pub fn of(program: &Program, machine: &Machine, layout: &Layout, sources: &Sources) -> Self {
        let states = machine.states.iter().map(|(id, state)| StateRow {
            name: program.saved_name(&state.name),
            kind: match state.kind {
                StateKind::Leaf | StateKind::Final => rt::StateKind::Leaf,
                StateKind::Compound => rt::StateKind::Compound,
                StateKind::Parallel => rt::StateKind::Parallel,
            },
            place: layout.place_of(machine, id),
            clock: layout.states[id].clock.map_or(0, |clock| clock.id.index()),
            remembers: layout.states[id].remembers,
        });
        let vars = machine.vars.values().map(|var| program.slot(var.state, &var.name, var.ty));
        let timers = machine.timers.iter();
        let timers =
            timers.map(|(id, name)| program.slot(machine.timer_owners[id], name, Type::Time));
        let sensor_ids = machine.periodic_sensors();
        let sensors = sensor_ids.iter().map(|&id| &machine.sensors[id]);
        Self {
            states: states.collect(),
            vars: with_distinct_names(vars),
            rules: timed_rules(machine, layout, sources),
            timers: with_distinct_names(timers),
            sensors: sensors.map(|it| program.slot(StateId::ROOT, &it.name, it.ty)).collect(),
            sensor_ids,
            track_count: layout.track_count,
            clock_count: layout.clocks.len(),
        }
    }

    pub fn schema(&self) -> Schema<'_, String> {
        let Self { states, vars, rules, timers, sensors, .. } = self;
        let Self { track_count, clock_count, .. } = *self;
        Schema { states, vars, rules, timers, sensors, track_count, clock_count }
    }
}

impl Layout {
    pub(crate) fn place_of(&self, machine: &Machine, id: StateId) -> StateInfo {
        let state = &machine.states[id];
        let ids = [state.parent.unwrap_or(id).0, state.last.0, self.states[id].track.0];
        let [parent, last, track] = ids.map(|id| id as u16);
        StateInfo { parent, last, track }
    }
}

impl Program {
    fn saved_name(&self, symbol: &Symbol) -> Name<String> {
        let former = self.former_names.get(&symbol.span).map(|names| names.join(" "));
        Name { current: symbol.text.clone(), former: former.unwrap_or_default() }
    }

    pub(crate) fn slot(&self, owner: StateId, name: &Symbol, ty: Type) -> Slot<String> {
        Slot { owner: owner.0 as u16, name: self.saved_name(name), ty: self.saved_type(ty) }
    }

    pub fn saved_type(&self, ty: Type) -> rt::Type<String> {
        let name = self.type_name(ty).to_owned();
        match ty {
            Type::Bool => rt::Type::Bool,
            Type::I32 => rt::Type::I32,
            Type::U32 => rt::Type::U32,
            Type::F32 | Type::F64 | Type::Distance => rt::Type::F32,
            Type::Time => rt::Type::Time,
            Type::Percent => rt::Type::Percent,
            Type::Enum(id) => {
                let variants: Vec<&str> =
                    self.enums[id].variants.iter().map(|it| &*it.text).collect();
                rt::Type::Enum(name, variants.join(" "))
            }
            Type::Host(_) => rt::Type::Host(name),
        }
    }
}

fn timed_rules(machine: &Machine, layout: &Layout, sources: &Sources) -> Vec<RuleRow<String>> {
    let mut repeats = Repeats::default();
    let rules = machine.states.ids().flat_map(|state| machine.rules_of(state));
    let row = |(id, rule): (RuleId, &Rule)| {
        let clock = layout.rules[id]?.id().index();
        let timing = match (&rule.timing, layout.rules[id]?) {
            (Timing::Once { .. }, RuleClock::Shared { mark, .. }) => {
                rt::Timing::Fixed { delay: mark }
            }
            (Timing::Once { .. }, RuleClock::Own(_)) => {
                rt::Timing::After { clock, can_be_spent: machine.parks_clock(rule) }
            }
            (Timing::Sustained { .. }, _) => rt::Timing::Sustained { clock },
            (Timing::Periodic { .. }, _) => rt::Timing::Every { clock },
            (Timing::EachStep | Timing::Event { .. } | Timing::Completion, _) => return None,
        };
        // Without the target, so that renaming a state does not reset the rules that lead to it.
        let span = match &rule.effect {
            Effect::Jump(jump) => Span { end: jump.span.start, ..rule.span },
            Effect::Block(_) => rule.span,
        };
        let (state, mut trigger) = (rule.state.0 as u16, on_one_line(sources.snippet(span)));
        repeats.tell_apart(state, &mut trigger);
        Some(RuleRow { id: id.0, state, trigger, timing })
    };
    rules.filter_map(row).collect()
}

/// A used machine and the body of its use are one state, and can each have a var of one name.
fn with_distinct_names(slots: impl Iterator<Item = Slot<String>>) -> Vec<Slot<String>> {
    let mut repeats = Repeats::default();
    let mut slots: Vec<_> = slots.collect();
    slots.iter_mut().for_each(|slot| repeats.tell_apart(slot.owner, &mut slot.name.current));
    slots
}

#[derive(Default)]
struct Repeats(HashMap<(u16, String), usize>);

impl Repeats {
    /// Marks the second of a name in a state with `#2`, and so on.
    fn tell_apart(&mut self, state: u16, name: &mut String) {
        let count = self.0.entry((state, name.replace(' ', ""))).or_default();
        *count += 1;
        if *count > 1 {
            *name = format!("{name}#{count}");
        }
    }
}
