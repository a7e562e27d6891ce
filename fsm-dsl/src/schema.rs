//! A machine by name, as saves know it. Both back ends take it from here, and so agree.

use std::collections::HashMap;

use fsm_runtime::support::{
    self as rt, DeferralRow, EventRow, LocalRow, Name, RuleRow, Schema, Slot, StateInfo, StateRow,
};

use crate::ir::*;
use crate::source::{Sources, Span};
use crate::syntax::{self, on_one_line};

/// The owned form of a [`Schema`].
#[derive(Debug)]
pub struct OwnedSchema {
    pub states: Vec<StateRow<String>>,
    pub vars: Vec<Slot<String>>,
    pub locals: Vec<LocalRow>,
    pub rules: Vec<RuleRow<String>>,
    pub timers: Vec<Slot<String>>,
    pub sensors: Vec<Slot<String>>,
    /// Which sensor each of `sensors` is.
    pub sensor_ids: Vec<SensorId>,
    pub events: Vec<EventRow<String>>,
    pub fields: Vec<Slot<String>>,
    pub deferrals: Vec<DeferralRow>,
    pub renames: Vec<Name<String>>,
    pub track_count: usize,
    pub clock_count: usize,
}

impl OwnedSchema {
    /// `layout` must be [`Layout::saved`].
    pub fn of(program: &Program, machine: &Machine, layout: &Layout, sources: &Sources) -> Self {
        let states = machine.states.iter().map(|(id, state)| StateRow {
            name: match state.is_hidden {
                true => Name { current: String::new(), former: String::new() },
                false => program.saved_name(&state.name),
            },
            kind: match state.kind {
                StateKind::Leaf => rt::StateKind::Leaf,
                StateKind::Final => rt::StateKind::Final,
                StateKind::Compound => {
                    state.sequence.as_ref().map_or(rt::StateKind::Compound, |it| {
                        rt::StateKind::Sequence {
                            fingerprint: fingerprint(machine, state, it.span, sources),
                        }
                    })
                }
                StateKind::Parallel => rt::StateKind::Parallel,
            },
            place: layout.place_of(machine, id),
            clock: layout.states[id].clock.map_or(0, |clock| clock.id.index()),
            remembers: layout.states[id].remembers,
            has_exit: !state.exit.is_empty(),
            has_on_done: machine.has_on_done(id),
        });
        let mut vars: Vec<_> =
            machine.vars.values().map(|var| var_slot(program, machine, var)).collect();
        let locals = locals(machine, &mut vars);
        let timers = machine.timers.iter();
        let timers =
            timers.map(|(id, name)| program.slot(machine.timer_owners[id], name, Type::Time));
        let sensor_ids = machine.periodic_sensors();
        let sensors = sensor_ids.iter().map(|&id| &machine.sensors[id]);
        let mut fields = Vec::new();
        let events = machine.events.values().map(|event| {
            let first_field = fields.len();
            fields.extend(event.fields.iter().map(|it| program.slot(event.owner, &it.name, it.ty)));
            let (name, owner) = (event.name.text.clone(), event.owner.0 as u16);
            EventRow { name, owner, first_field, field_count: event.fields.len() }
        });
        let deferrals =
            machine.deferrals().into_iter().map(|Deferral { state, event, capacity, .. }| {
                DeferralRow { state: state.0 as u16, event: event.index(), capacity }
            });
        Self {
            states: states.collect(),
            vars,
            locals,
            rules: timed_rules(machine, layout, sources),
            timers: timers.collect(),
            sensors: sensors.map(|it| program.slot(StateId::ROOT, &it.name, it.ty)).collect(),
            sensor_ids,
            events: events.collect(),
            fields,
            deferrals: deferrals.collect(),
            renames: renames(program, sources),
            track_count: layout.track_count,
            clock_count: layout.clocks.len(),
        }
    }

    pub fn borrow(&self) -> Schema<'_, String> {
        let Self { states, vars, locals, rules, timers, sensors, renames, .. } = self;
        let Self { events, fields, deferrals, .. } = self;
        let Self { track_count, clock_count, .. } = *self;
        Schema {
            states,
            vars,
            locals,
            rules,
            timers,
            sensors,
            events,
            fields,
            deferrals,
            renames,
            track_count,
            clock_count,
        }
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

/// Lists the hidden vars. Where one hides another, its name in `vars` gets a number.
fn locals(machine: &Machine, vars: &mut [Slot<String>]) -> Vec<LocalRow> {
    let hidden = machine.vars.iter().filter_map(|(id, var)| Some((id, var, var.waits.clone()?)));
    let mut hidden: Vec<_> = hidden.collect();
    hidden.sort_by_key(|(_, var, _)| var.name.span);
    let mut counts = HashMap::new();
    let row = |(id, var, waits): (VarId, &Var, Waits)| {
        let slot = &mut vars[id.index()];
        let count = counts.entry((var.state, slot.name.current.clone())).or_insert(0);
        *count += 1;
        if *count > 1 {
            slot.name.current += &format!("#{count}");
        }
        LocalRow { var: id.index(), start: waits.start.0 as u16, end: waits.end.0 as u16 }
    };
    hidden.into_iter().map(row).collect()
}

/// The FNV-1a hash of the tokens of the state's `do`. Saves hold it, so it must never change.
fn fingerprint(machine: &Machine, state: &State, span: Span, sources: &Sources) -> u64 {
    let tokens = syntax::scan(span.file, sources.snippet(span)).unwrap_or_default();
    // Formatting can add or remove the comma at the end of a list.
    let counts = |&at: &usize| tokens.get(at).text != "," || tokens.get(at + 1).text != ")";
    let texts = (0..tokens.len()).filter(counts).map(|at| tokens.get(at).text);
    // The same tokens wait less often once an action is named `wait`.
    let waits = state.children.iter().flat_map(|&it| &machine.states[it].rules).map(|_| ";");
    let bytes = texts.chain(waits).flat_map(|text| text.bytes().chain([b' ']));
    bytes.fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    })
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
        if machine.states[rule.state].is_hidden {
            let (trigger, effect) = Default::default();
            return Some(RuleRow { id: id.0, state, trigger, effect, timing, clock });
        }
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
