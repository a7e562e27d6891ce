//! What an interpreter needs in order to trace, beyond what it needs in order to run.

use std::fmt;

use fsm_runtime::support::{self, Note, Traced};

use super::Host;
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
}

#[derive(Debug, Default)]
pub(super) struct TracedGuard {
    pub parts: Vec<(Expr, String)>,
    /// Sorted.
    reads: Vec<(Span, String)>,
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
        let guard = |(site, guard): (SiteId, &Option<&Expr>)| {
            guard
                .map(|it| TracedGuard::new(machine, machine.sites[site], it, sources))
                .unwrap_or_default()
        };
        let signature = |name: &Symbol, fields: &[Field]| Signature {
            name: name.text.clone(),
            types: fields.iter().map(|field| field.ty).collect(),
        };
        let names = |it: &Enum| it.variants.iter().map(|name| name.text.clone()).collect();
        Self {
            legend: Legend::of(machine, sources),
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

    fn tell_call(
        &self,
        host: &mut (impl Host + ?Sized),
        Signature { name, types }: &Signature,
        values: &[Value],
        note: for<'a> fn(&'a str, &'a [Traced<'a>]) -> Note<'a>,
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
    fn new(machine: &Machine, site: Site, guard: &Expr, sources: &Sources) -> Self {
        let parts = conjuncts(guard).into_iter();
        let parts = parts.map(|part| (part.clone(), legend::text(part.span, sources))).collect();
        let mut reads = Vec::new();
        guard.walk(&mut |expr| {
            if legend::shows_value(machine, site, expr) {
                reads.push((expr.span, legend::text(expr.span, sources)));
            }
        });
        reads.sort();
        Self { parts, reads }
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
