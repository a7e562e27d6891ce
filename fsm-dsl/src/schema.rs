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
    pub renames: Vec<Name<String>>,
    pub track_count: usize,
    pub clock_count: usize,
}

impl OwnedSchema {
    /// `layout` must be [`Layout::saved`].
    pub fn of(program: &Program, machine: &Machine, layout: &Layout, sources: &Sources) -> Self {
        let states = machine.states.iter().map(|(id, state)| StateRow {
            name: program.saved_name(&state.name),
            kind: match state.kind {
                StateKind::Leaf => rt::StateKind::Leaf,
                StateKind::Final => rt::StateKind::Final,
                StateKind::Compound => rt::StateKind::Compound,
                StateKind::Parallel => rt::StateKind::Parallel,
            },
            place: layout.place_of(machine, id),
            clock: layout.states[id].clock.map_or(0, |clock| clock.id.index()),
            remembers: layout.states[id].remembers,
            has_exit: !state.exit.is_empty(),
            has_on_done: machine.has_on_done(id),
        });
        let vars = machine.vars.values().map(|var| var_slot(program, machine, var));
        let timers = machine.timers.iter();
        let timers =
            timers.map(|(id, name)| program.slot(machine.timer_owners[id], name, Type::Time));
        let sensor_ids = machine.periodic_sensors();
        let sensors = sensor_ids.iter().map(|&id| &machine.sensors[id]);
        Self {
            states: states.collect(),
            vars: vars.collect(),
            rules: timed_rules(machine, layout, sources),
            timers: timers.collect(),
            sensors: sensors.map(|it| program.slot(StateId::ROOT, &it.name, it.ty)).collect(),
            sensor_ids,
            renames: renames(program, sources),
            track_count: layout.track_count,
            clock_count: layout.clocks.len(),
        }
    }

    pub fn borrow(&self) -> Schema<'_, String> {
        let Self { states, vars, rules, timers, sensors, renames, .. } = self;
        let Self { track_count, clock_count, .. } = *self;
        Schema { states, vars, rules, timers, sensors, renames, track_count, clock_count }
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
    pub fn saved_name(&self, symbol: &Symbol) -> Name<String> {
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

/// The body of a use and its machine are one state, and can each have a var of one name.
fn var_slot(program: &Program, machine: &Machine, var: &Var) -> Slot<String> {
    let mut slot = program.slot(var.state, &var.name, var.ty);
    let (state, name) = (&machine.states[var.state], var.name.span);
    let is_in_body =
        name.file == state.span.file && state.span.range().contains(&name.range().start);
    if let Some(used) = state.uses.filter(|_| !is_in_body) {
        slot.name.current = format!("{}::{}", program.machines[used].name.text, var.name.text);
    }
    slot
}

fn renames(program: &Program, sources: &Sources) -> Vec<Name<String>> {
    let mut renames: Vec<_> = program.former_names.iter().collect();
    renames.sort();
    let name = |(&span, former): (&Span, &Vec<String>)| {
        let current = sources.snippet(span).trim_start_matches("r#").to_owned();
        Name { current, former: former.join(" ") }
    };
    renames.into_iter().map(name).collect()
}

fn timed_rules(machine: &Machine, layout: &Layout, sources: &Sources) -> Vec<RuleRow<String>> {
    let text = |span| on_one_line(sources.snippet(span));
    let mut counts = HashMap::new();
    let rules = machine.states.ids().flat_map(|state| machine.rules_of(state));
    let row = |(id, rule): (RuleId, &Rule)| {
        let timing = match rule.timing {
            Timing::Sustained { .. } => rt::Timing::Sustained,
            Timing::Once { .. } => rt::Timing::After,
            Timing::Periodic { .. } => rt::Timing::Every,
            Timing::EachStep | Timing::Event { .. } | Timing::Completion => return None,
        };
        let (clock, state) = (layout.rules[id]?.id().index(), rule.state.0 as u16);
        let (trigger, target) = match &rule.effect {
            Effect::Jump(Jump { span, .. }) => {
                (text(Span { end: span.start, ..rule.span }), text(*span) + " ")
            }
            Effect::Block(_) => (text(rule.span), String::new()),
        };
        let block: String = rule.effect.block().iter().map(|it| text(it.span) + " ").collect();
        let mut effect = format!("{target}{{ {block}}}");
        let count = counts.entry((state, trigger.clone(), effect.clone())).or_insert(0);
        *count += 1;
        if *count > 1 {
            effect += &format!("#{count}");
        }
        Some(RuleRow { id: id.0, state, trigger, effect, timing, clock })
    };
    rules.filter_map(row).collect()
}
