//! What an interpreter needs in order to trace, beyond what it needs in order to run.

use std::collections::BTreeMap;
use std::fmt;

use fsm_runtime::support::{self, Detail, Note, Traced};

use super::prepared::Prepared;
use super::{Brain, Host};
use fsm_dsl::ir::*;
use fsm_dsl::legend::{self, Legend};
use fsm_dsl::source::{Sources, Span};

#[derive(Debug)]
pub(super) struct Tracing {
    legend: Legend,
    pub guards: Table<SiteId, TracedGuard>,
    actions: Table<ActionId, Signature>,
    events: Table<EventId, Signature>,
    variants: Table<EnumId, Vec<String>>,
    /// The file and the line of each statement.
    lines: BTreeMap<Span, (u32, u32)>,
    vars: Table<VarId, TracedVar>,
    timers: Table<TimerId, (StateId, String)>,
}

#[derive(Debug)]
pub(super) struct TracedGuard {
    pub parts: Vec<(Expr, String)>,
    /// Sorted.
    reads: Vec<(Span, String)>,
    /// What [`legend::share`] gives for the percentage at each of these places.
    shares: BTreeMap<Span, (String, bool)>,
}

#[derive(Debug)]
struct TracedVar {
    name: String,
    ty: Type,
    state: StateId,
    /// It counts while one of these is active.
    owners: Vec<StateId>,
}

#[derive(Debug)]
struct Signature {
    name: String,
    types: Vec<Type>,
}

/// A value, with the text of one that a trace has no variant for.
struct Described(Value, Verbatim);

struct Verbatim(String);

impl Tracing {
    pub fn new(program: &Program, machine: &Machine, sources: &Sources) -> Self {
        let mut weights = machine.sites.map(|_| None);
        for branch in machine.choices.values().flat_map(|choice| &choice.branches) {
            weights[branch.site] = branch.weight.as_ref();
        }
        let guard = |(site, &guard): (SiteId, &Option<&Expr>)| {
            TracedGuard::new(machine, machine.sites[site], guard, weights[site], sources)
        };
        let signature = |name: &Symbol, fields: &[Field]| Signature {
            name: name.text.clone(),
            types: fields.iter().map(|field| field.ty).collect(),
        };
        let names = |it: &Enum| it.variants.iter().map(|name| name.text.clone()).collect();
        let mut lines = BTreeMap::new();
        machine.visit_statements(&mut |it| {
            lines.insert(it.span, legend::line_of(it.span, sources));
        });
        let var = |var @ &Var { ty, state, .. }: &Var| TracedVar {
            name: var.name.text.clone(),
            ty,
            state,
            owners: machine.owners_of(var),
        };
        let timers = machine.timers.iter();
        Self {
            lines,
            vars: machine.vars.map(var),
            timers: timers.map(|(id, it)| (machine.timer_owners[id], it.text.clone())).collect(),
            legend: Legend::of(machine, sources, true),
            guards: machine.guards().iter().map(guard).collect(),
            actions: machine.actions.map(|action| signature(&action.name, &action.fields)),
            events: machine.events.map(|event| signature(&event.name, &event.fields)),
            variants: program.enums.map(names),
        }
    }

    pub fn tell(&self, host: &mut (impl Host + ?Sized), note: Note<'_>) {
        let Legend { states, files, rules, first_branch, chart } = &self.legend;
        if let Some(tracer) = host.tracer() {
            support::Legend { states, files, rules, first_branch: *first_branch, chart }
                .tell(tracer, note);
        }
    }

    pub fn tell_action(&self, host: &mut (impl Host + ?Sized), id: ActionId, values: &[Value]) {
        self.tell_call(host, &self.actions[id], values, |name, it| Note::Action(name, it));
    }

    pub fn tell_event(&self, host: &mut (impl Host + ?Sized), id: EventId, values: &[Value]) {
        self.tell_call(host, &self.events[id], values, |name, it| Note::Event(name, it));
    }

    pub fn event_name(&self, id: EventId) -> &str {
        &self.events[id].name
    }

    /// Tells what the guard of `site` got for `expr`, if that is a thing to tell.
    pub fn tell_read(
        &self,
        host: &mut (impl Host + ?Sized),
        site: SiteId,
        expr: &Expr,
        got: Value,
    ) {
        let reads = &self.guards[site].reads;
        // A cast or a factor that lowering put in has the span of its operand.
        if !expr.is_operator()
            && expr.constant().is_none()
            && let Ok(index) = reads.binary_search_by_key(&expr.span, |(span, _)| *span)
        {
            let value = self.describe(host, expr.ty, got);
            self.tell(host, Note::Read(site.0, &reads[index].1, value.traced()));
        }
    }

    pub fn tell_statement(&self, host: &mut (impl Host + ?Sized), statement: &Statement) {
        if let Some(&(file, line)) =
            self.lines.get(&statement.span).filter(|_| legend::is_marked(statement))
        {
            self.tell(host, Note::Detail(Detail::Ran(file, line)));
        }
    }

    /// Tells what a side of a comparison in the guard of `site` stands for, if it is a percentage.
    pub fn tell_share(
        &self,
        host: &mut (impl Host + ?Sized),
        site: SiteId,
        side: Span,
        got: Value,
    ) {
        if let Some((text, is_time)) = self.guards[site].shares.get(&side) {
            self.tell(host, Note::Detail(Detail::share(site.0, text, got.as_f64(), *is_time)));
        }
    }

    pub fn tell_snapshot(
        &self,
        host: &mut (impl Host + ?Sized),
        machine: &Prepared,
        brain: &Brain,
    ) {
        let is_active = |&state: &StateId| machine.is_active(brain, state);
        for state in machine.states.ids().filter(is_active) {
            let is_still = machine.suspendable.contains(&state) && brain.is_still(state);
            self.tell(host, Note::Detail(Detail::Active(state.0 as u16, is_still)));
        }
        for (id, var) in self.vars.iter().filter(|(_, var)| var.owners.iter().any(is_active)) {
            let value = self.describe(host, var.ty, brain.var(id));
            self.tell(
                host,
                Note::Detail(Detail::Var(var.state.0 as u16, &var.name, value.traced())),
            );
        }
        for (id, (state, name)) in self.timers.iter() {
            self.tell(host, Note::Detail(Detail::Timer(state.0 as u16, name, brain.timer(id))));
        }
        if machine.sizes.deferred > 0 {
            let mut deferred: Vec<_> = brain.deferred().iter().collect();
            deferred.sort_by_key(|&(state, ..)| state);
            for (state, event, values) in deferred {
                self.tell_call(host, &self.events[event], values, |name, values| {
                    Note::Detail(Detail::Deferred(state.0 as u16, name, values))
                });
            }
        }
        let wake = brain.is_running().then(|| machine.next_wake(brain, host)).flatten();
        self.tell(host, Note::Detail(Detail::End(wake)));
    }

    fn tell_call(
        &self,
        host: &mut (impl Host + ?Sized),
        Signature { name, types }: &Signature,
        values: &[Value],
        note: impl for<'a> Fn(&'a str, &'a [Traced<'a>]) -> Note<'a>,
    ) {
        let described = types.iter().zip(values).map(|(ty, it)| self.describe(host, *ty, *it));
        let described: Vec<_> = described.collect();
        self.tell(host, note(name, &described.iter().map(Described::traced).collect::<Vec<_>>()));
    }

    fn describe(&self, host: &(impl Host + ?Sized), ty: Type, value: Value) -> Described {
        let text = match (ty, value) {
            (Type::Host(ty), Value::Host(handle)) => host.describe(ty, handle),
            (_, Value::Enum(id, variant)) => self.variants[id][variant as usize].clone(),
            _ => String::new(),
        };
        Described(value, Verbatim(text))
    }
}

impl TracedGuard {
    fn new(
        machine: &Machine,
        site: Site,
        guard: Option<&Expr>,
        weight: Option<&Expr>,
        sources: &Sources,
    ) -> Self {
        let parts = guard.into_iter().flat_map(conjuncts);
        let parts = parts.map(|part| (part.clone(), legend::text(part.span, sources))).collect();
        let (mut reads, mut shares) = (Vec::new(), BTreeMap::new());
        let mut note = |expr: &Expr| {
            if let ExprKind::Compare(_, left, right) = &expr.kind {
                for (side, other) in [(left, right), (right, left)] {
                    shares.extend(legend::share(side, other, sources).map(|it| (side.span, it)));
                }
            }
            if legend::shows_value(machine, site, expr) {
                reads.push((expr.span, legend::text(expr.span, sources)));
            }
        };
        guard.iter().chain(&weight).for_each(|it| it.walk(&mut note));
        reads.sort();
        Self { parts, reads, shares }
    }
}

/// The operands of a guard's `&&`, or else the guard.
fn conjuncts(guard: &Expr) -> Vec<&Expr> {
    let ExprKind::All(operands) = &guard.kind else { return vec![guard] };
    operands.iter().flat_map(conjuncts).collect()
}

impl Described {
    fn traced(&self) -> Traced<'_> {
        match self.0 {
            Value::Bool(value) => Traced::Bool(value),
            Value::I32(value) => Traced::I32(value),
            Value::U32(value) => Traced::U32(value),
            Value::F32(value) => Traced::F32(value),
            Value::F64(value) => Traced::F32(value as f32),
            Value::Time(value) => Traced::Time(value),
            Value::Percent(value) => Traced::Percent(value),
            Value::Enum(..) | Value::Host(_) => Traced::Other(&self.1),
        }
    }
}

impl fmt::Debug for Verbatim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
