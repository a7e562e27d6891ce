//! `claim` blocks.

use std::collections::HashMap;

use super::builder::{Builder, Item, Space};
use super::lookup::{Context, Scope};
use super::test::Source;
use super::unknown::Usage;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;
use crate::syntax::on_one_line;
use crate::syntax::tree::{self, Call, ClaimLineKind as Written, Name, Quantifier};

/// The functions that only a claim has.
pub const OBSERVERS: [&str; 3] = ["since", "held", "count"];

/// For an action or an event that a claim reads as a value.
pub fn no_condition_help(name: &str) -> String {
    format!(
        "it is no condition; begin the line with `on {name}`, or read `since({name})` or `count({name})`"
    )
}

/// Those of the claim that is being lowered.
#[derive(Default)]
pub struct Observers {
    table: Table<ObserverId, Observer>,
    /// Each one makes a proof dearer, so those that are written alike are one.
    by_text: HashMap<String, ObserverId>,
}

impl<'a> Builder<'_, 'a> {
    /// The claims of a file that is only imported are checked, but not kept.
    pub fn lower_claim(&mut self, machine: MachineId, source: &Source<'a, tree::Claim>) {
        let written = source.tree;
        let variant = written.variant.as_ref().and_then(|name| self.find_variant(name));
        let (name, span) = (written.name.value.clone(), written.name.span);
        let (mut sets, mut lines, mut can_fail) = (Vec::new(), Vec::new(), false);
        for line in &written.lines {
            match &line.kind {
                Written::Set { name, arguments, value } => {
                    sets.extend(self.set_param(name, arguments.is_some(), value));
                }
                Written::ReachEveryState => {
                    let kind = LineKind::ReachEveryState;
                    lines.push(ClaimLine { span: line.span, moment: Moment::Return, kind });
                    can_fail = true;
                }
                Written::Condition { moment, quantifier, condition } => {
                    lines.extend(self.claim_line(moment, *quantifier, condition, line.span));
                    can_fail |= *quantifier != Quantifier::Assume;
                }
            }
        }
        if !can_fail && !self.report.is_damaged(source.span) {
            let help = "add an `always`, a `never` or a `can`, as in `can reach every state;`";
            self.report.misplaced(span, "this claims nothing, so it cannot fail", help);
        }
        let observers = std::mem::take(&mut self.observers).table;
        if source.is_named {
            let claim = Claim { name, span, machine, variant, sets, lines, observers };
            self.program.claims.push(claim);
        }
    }

    fn set_param(
        &mut self,
        name: &Name,
        has_arguments: bool,
        value: &tree::Expr,
    ) -> Option<(ParamId, Expr)> {
        let scope = Scope::new(0, Context::Tuning("the `set` of a claim"));
        self.offer_items(name, &scope, &|item| matches!(item, Item::Param(_)), &[]);
        let ty = self.guess_type(value, &scope);
        let item = match self.declared_as(name, &scope) {
            Some(item) => item?,
            None => {
                let params = self.machine.params.values().filter(|it| it.is_public);
                let remedy = self.unknown_param_help(
                    &name.text,
                    &ty,
                    1..self.instances.len(),
                    "the machine",
                );
                self.report.unknown("param", name, params.map(|it| &*it.name.text), &remedy);
                return None;
            }
        };
        let help = match item {
            Item::Param(_) if has_arguments => return self.refuse_arguments(name, item, name.span),
            Item::Param(id) => {
                return Some((id, self.typed(value, self.machine.params[id].ty, &scope)?));
            }
            Item::Input(_) | Item::Sensor(_) if !has_arguments => {
                format!(
                    "write `assume {} == {};`",
                    name.text,
                    self.report.sources.snippet(value.span)
                )
            }
            _ => "to leave out some runs, write an `assume`".to_owned(),
        };
        let message =
            format!("`{}` is {}, and a claim can set only a param", name.text, item.describe());
        self.report.misplaced(name.span, message, help);
        None
    }

    /// What the name means in any space. The inner `None` is a declaration with an error.
    fn declared_as(&mut self, name: &Name, scope: &Scope) -> Option<Option<Item>> {
        let mut spaces = [Space::Values, Space::Actions, Space::Events].into_iter();
        let found = spaces.find_map(|space| self.peek(space, &name.text, scope));
        let Some(declared) = found.or_else(|| self.find_const(name)) else {
            return self.is_incomplete.then_some(None);
        };
        self.report.refer(name.span, declared.span);
        Some(Some(declared.item).filter(|item| *item != Item::Broken))
    }

    fn claim_line(
        &mut self,
        moment: &'a tree::Moment,
        quantifier: Quantifier,
        condition: &tree::Expr,
        span: Span,
    ) -> Option<ClaimLine> {
        let has_dt = quantifier == Quantifier::Assume && matches!(moment, tree::Moment::Return);
        let mut scope = Scope::new(0, Context::Claim { has_dt, is_in_held: false });
        let moment = match moment {
            tree::Moment::Return => Some(Moment::Return),
            tree::Moment::AfterStop => Some(Moment::AfterStop),
            tree::Moment::On { subject, bindings, guard } => {
                let subject = self.find_subject(subject, Usage::Handle(bindings), &scope);
                self.offer_fields(subject, bindings);
                let bindings = self.bind_fields(subject, bindings, &mut scope);
                let guard = guard.as_ref().map(|guard| self.claim_condition(guard, &scope));
                subject.map(|subject| Moment::On { subject, bindings, guard })
            }
        };
        let condition = self.claim_condition(condition, &scope);
        let kind = match quantifier {
            Quantifier::Always => LineKind::Always(condition),
            Quantifier::Never => LineKind::Never(condition),
            Quantifier::Can => LineKind::Can(condition),
            Quantifier::Assume => LineKind::Assume(condition),
        };
        Some(ClaimLine { span, moment: moment?, kind })
    }

    fn claim_condition(&mut self, written: &tree::Expr, scope: &Scope) -> Expr {
        let condition = self.typed_or_placeholder(written, Type::Bool, scope);
        // For an editor, a call stands for no value.
        if self.report.editing.is_none() {
            self.check_counts(&condition);
        }
        condition
    }

    fn find_subject(&mut self, name: &Name, usage: Usage, scope: &Scope) -> Option<Subject> {
        self.offer_items(name, scope, &|it| matches!(it, Item::Action(_) | Item::Event(_)), &[]);
        let text = &*name.text;
        let declared = match [Space::Actions, Space::Events].map(|it| self.peek(it, text, scope)) {
            [Some(action), Some(event)] => {
                let message = format!("`{text}` is both an action and an event");
                let error = Diagnostic::new(Code::AmbiguousName, name.span, message)
                    .related(action.span, "this is the action")
                    .related(event.span, "this is the event");
                return self.report.fail(error.help("rename one of them"));
            }
            [Some(declared), None] | [None, Some(declared)] => declared,
            [None, None] => return self.refuse_subject(name, usage, scope),
        };
        self.report.refer(name.span, declared.span);
        match declared.item {
            Item::Action(id) => Some(Subject::Action(id)),
            Item::Event(id) => Some(Subject::Event(id)),
            _ => None,
        }
    }

    fn refuse_subject<T>(&mut self, name: &Name, usage: Usage, scope: &Scope) -> Option<T> {
        let text = &*name.text;
        let (what, condition) = match self.declared_as(name, scope) {
            Some(item) => (item?.describe(), text.to_owned()),
            None if text == "stop" => {
                let help = "to look at what a stop would leave, write `after stop`";
                self.report.misplaced(name.span, "`stop` is not an action or an event", help);
                return None;
            }
            None if text == "done" => ("a condition", text.to_owned()),
            None if self.instances[0].places.contains_key(text) => {
                ("a state", format!("in({text})"))
            }
            None => {
                let Machine { actions, events, .. } = &self.machine;
                let names = (actions.values().map(|it| &*it.name.text))
                    .chain(events.values().map(|it| &*it.name.text));
                let (names, hidden): (Vec<_>, Vec<_>) = names.partition(|it| {
                    [Space::Actions, Space::Events]
                        .iter()
                        .any(|&at| self.peek(at, it, scope).is_some())
                });
                let remedy = match hidden.contains(&text) {
                    true => {
                        "it is a private event of a used machine, and only that machine sees it"
                    }
                    false => {
                        "name an action that the machine calls, or an event that it is offered"
                    }
                };
                self.report.unknown("action or event", name, names, remedy);
                return None;
            }
        };
        let help = match usage {
            Usage::Handle(_) => format!(
                "a line with no `on` is looked at after each call, and can read `{condition}`"
            ),
            _ => "for how long a condition has been true, write `held(…)`".to_owned(),
        };
        let message = format!("`{text}` is {what}, not an action or an event");
        self.report.misplaced(name.span, message, help);
        None
    }

    /// `since(x)`, `held(C)` or `count(x)`.
    pub fn observer_call(&mut self, call: &Call, scope: &Scope) -> Option<Expr> {
        self.expect_argument_count(call, 1)?;
        let argument = &call.arguments[0];
        let (observer, ty) = match &*call.name.text {
            "since" => (Observer::Since(self.pattern(call, scope)?), Type::Time),
            "count" => (Observer::Count(self.pattern(call, scope)?), Type::U32),
            _ => {
                let scope = scope.with_context(Context::Claim { has_dt: false, is_in_held: true });
                (Observer::Held(self.claim_condition(argument, &scope)), Type::Time)
            }
        };
        let text = format!(
            "{}({})",
            call.name.text,
            on_one_line(self.report.sources.snippet(argument.span))
        );
        Some(self.observed(observer, text, ty, call.span))
    }

    pub fn observed(&mut self, it: Observer, text: String, ty: Type, span: Span) -> Expr {
        let Observers { table, by_text } = &mut self.observers;
        let id = *by_text.entry(text).or_insert_with(|| table.push(it));
        Expr { kind: ExprKind::Observer(id), ty, span }
    }

    fn pattern(&mut self, call: &Call, scope: &Scope) -> Option<Pattern> {
        let written = &call.arguments[0];
        let (name, arguments) = match &written.kind {
            tree::ExprKind::Path(path) if path.names.len() == 1 => (&path.names[0], None),
            tree::ExprKind::Call(it) if it.name.text != "in" => (&it.name, Some(&it.arguments)),
            _ => {
                let message = format!("`{}` takes an action or an event", call.name.text);
                let help = "for how long a condition has been true, write `held(…)`";
                self.report.misplaced(written.span, message, help);
                return None;
            }
        };
        let subject = self.find_subject(name, Usage::Call(&[]), scope)?;
        let item = match subject {
            Subject::Action(id) => Item::Action(id),
            Subject::Event(id) => Item::Event(id),
        };
        let is_blank = |it: &&tree::Expr| self.report.sources.snippet(it.span) == "_";
        if let Some(blank) = arguments.and_then(|it| it.iter().find(is_blank)) {
            let message = format!("`{}` matches either all arguments or none", call.name.text);
            let help = format!("to match any values, write `{}({})`", call.name.text, name.text);
            self.report.misplaced(blank.span, message, help);
            return None;
        }
        let scope = scope.with_context(Context::Tuning("an argument in `since` or `count`"));
        let arguments = match arguments {
            Some(arguments) => Some(self.arguments(item, arguments, written.span, &scope)?),
            None => None,
        };
        Some(Pattern { subject, arguments: arguments.filter(|it| !it.is_empty()) })
    }

    /// A count has no bound, so a proof can follow only its distance from another or a constant.
    fn check_counts(&mut self, expr: &Expr) {
        let is_count = |it: &Expr| matches!(it.kind, ExprKind::Observer(id) if matches!(self.observers.table[id], Observer::Count(_)));
        let is_side = |it: &Expr| match &it.kind {
            ExprKind::Arithmetic(first, rest) if !it.is_tuning() => match &rest[..] {
                [(Arithmetic::Add, last)] => {
                    is_count(first) && last.is_tuning() || first.is_tuning() && is_count(last)
                }
                _ => false,
            },
            _ => is_count(it) || it.is_tuning(),
        };
        if is_count(expr) {
            let message = "a count can only be compared with a constant or with another count";
            let help =
                "either side may add one constant, as in `count(take) <= count(release) + 1`";
            self.report.misplaced(expr.span, message, help);
        } else if !matches!(&expr.kind, ExprKind::Compare(_, left, right) if is_side(left) && is_side(right))
        {
            expr.visit_operands(&mut |operand| self.check_counts(operand));
        }
    }
}
