//! A call of a function becomes a copy of its body, and a const becomes its value.
//!
//! Where nobody can tell the difference, an argument is copied to each place that reads it, so the
//! analyses see what they would see had the body been written out. Any other is kept in a local.

use super::block::Jumps;
use super::builder::{Builder, Item};
use super::definitions::{DefinitionId, Mention, Signature, Written};
use super::expr::{all, wrong_count};
use super::lookup::Scope;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::limits;
use crate::source::Span;
use crate::syntax::tree::{self, Call, FunctionBody, Name};

/// An argument with more parts than this is worked out once, rather than copied.
const MOST_COPIED_PARTS: usize = 32;
/// What each further part of a copied argument counts as, in text.
const BYTES_PER_PART: usize = 4;

/// The state of the calls that are being checked or copied in.
#[derive(Default)]
pub struct Calls {
    /// There while the body of a definition is checked on its own.
    pub mentions: Option<Vec<Mention>>,
    /// How many blocks, brackets and calls lie around what is being lowered.
    depth: usize,
    pub deepest: usize,
    /// What each [`Item::Argument`] stands for.
    arguments: Vec<Expr>,
    /// It only grows, so a change shows that an expression has read an argument.
    pub arguments_read: usize,
}

impl<'a> Builder<'_, 'a> {
    /// Lowers something that counts as a level of nesting.
    pub fn deeper<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.calls.depth += 1;
        self.calls.deepest = self.calls.deepest.max(self.calls.depth);
        let lowered = lower(self);
        self.calls.depth -= 1;
        lowered
    }

    pub fn is_checking_body(&self) -> bool {
        self.calls.mentions.is_some()
    }

    /// Notes a use of the definition. Returns whether only its type matters here.
    fn mention(&mut self, id: DefinitionId, name: &Name) -> bool {
        let depth = self.calls.depth;
        self.calls
            .mentions
            .iter_mut()
            .for_each(|all| all.push(Mention { id, span: name.span, depth }));
        self.is_checking_body() || self.report.is_muted || self.report.editing.is_some()
    }

    pub fn read_const(&mut self, id: DefinitionId, name: &Name) -> Option<Expr> {
        let is_opaque = self.mention(id, name);
        let definition = self.definition(id);
        let ty = definition.signature.as_ref()?.result?.when_read();
        match definition.value {
            None if is_opaque => Some(opaque(ty, name.span)),
            value => Some(Expr { kind: ExprKind::Constant(value?), ty, span: name.span }),
        }
    }

    /// It keeps the span that it has in the call, so that messages and traces show the caller's words.
    pub fn read_argument(&mut self, index: usize, scope: &Scope) -> Option<Expr> {
        self.calls.arguments_read += 1;
        let argument = self.calls.arguments[index].clone();
        self.spend((parts(&argument) - 1) * BYTES_PER_PART, scope.call?)?;
        Some(argument)
    }

    /// A call in an expression.
    pub fn call_for_value(&mut self, id: DefinitionId, call: &Call, scope: &Scope) -> Option<Expr> {
        let (function, Signature { result, .. }, arguments) =
            self.arguments_for(id, call, scope)?;
        let (FunctionBody::Value { lets, value, .. }, Some(ty)) = (&function.body, result) else {
            let message = format!("the function `{}` gives no value", call.name.text);
            self.report.misplaced(call.span, message, "call it as a statement of its own");
            return None;
        };
        if self.mention(id, &call.name) {
            return Some(opaque(ty.when_read(), call.span));
        }
        let mut inner = self.scope_of_body(id, call.span, scope)?;
        let (outer_arguments, mut bindings) = (self.calls.arguments.len(), Vec::new());
        for (field, argument) in function.fields.iter().zip(arguments) {
            self.bind_value(&field.name, argument, &mut inner, &mut bindings);
        }
        let body = lets.iter().try_for_each(|statement| {
            let tree::StatementKind::Let { name, value } = &statement.kind else { return None };
            let value = self.value(value, None, &inner)?;
            self.bind_value(name, value, &mut inner, &mut bindings);
            Some(())
        });
        let body = body.and_then(|()| self.typed(value, ty, &inner));
        self.calls.arguments.truncate(outer_arguments);
        Some(with_bindings(bindings, body?))
    }

    /// A call as a statement. Its body can change what an argument read, so only constants are copied.
    pub fn call_for_effect(
        &mut self,
        id: DefinitionId,
        call: &Call,
        scope: &Scope,
    ) -> Option<Block> {
        let (function, _, arguments) = self.arguments_for(id, call, scope)?;
        let FunctionBody::Block(body) = &function.body else {
            let message = format!("the function `{}` only gives a value", call.name.text);
            self.report.misplaced(
                call.span,
                message,
                "use the value in a guard, an argument or an assignment",
            );
            return None;
        };
        if self.mention(id, &call.name) {
            return None;
        }
        let mut inner = self.scope_of_body(id, call.span, scope)?;
        let (outer_arguments, mut block) = (self.calls.arguments.len(), Vec::new());
        for (tree::Field { name, .. }, argument) in function.fields.iter().zip(arguments) {
            if argument.constant().is_some() {
                self.bind_copy(name, argument, &mut inner);
            } else {
                let (local, span) = (self.local_for(name, &argument), argument.span);
                inner.bind(name, Item::Local(local));
                block.push(Statement { kind: StatementKind::Let(local, argument), span });
            }
        }
        block.extend(self.block(body, &mut inner, Jumps::NotInFunction));
        self.calls.arguments.truncate(outer_arguments);
        Some(block)
    }

    fn arguments_for(
        &mut self,
        id: DefinitionId,
        call: &Call,
        scope: &Scope,
    ) -> Option<(&'a tree::Function, Signature, Vec<Expr>)> {
        let definition = self.definition(id);
        let Written::Function(function) = definition.written else { return None };
        let signature = definition.signature.clone();
        self.report.refer(call.name.span, function.name.span);
        let signature = signature?;
        if call.arguments.len() != signature.fields.len() {
            let error =
                wrong_count(&call.name.text, signature.fields.len(), &call.arguments, call.span);
            return self.report.fail(
                error
                    .related(function.name.span, "declared here")
                    .help("give one value for each argument"),
            );
        }
        let arguments = call.arguments.iter().zip(&signature.fields);
        let arguments = all(arguments.map(|(argument, &ty)| self.typed(argument, ty, scope)))?;
        Some((function, signature, arguments))
    }

    /// The names are those around the declaration, and what may be read is up to the caller.
    fn scope_of_body(&mut self, id: DefinitionId, call: Span, caller: &Scope) -> Option<Scope<'a>> {
        let (cost, section) = (self.definition(id).cost?, self.definition(id).section);
        // The outermost call pays for all that are inside it.
        if caller.call.is_none() {
            if self.calls.depth + cost.depth > limits::NESTING {
                let message = format!(
                    "calls, blocks and brackets are nested more than {} deep",
                    limits::NESTING
                );
                return self.report.fail(past_limit(call, message));
            }
            self.spend(cost.bytes, call)?;
            self.report.calls.insert(call);
        }
        let mut scope = Scope::new(section.unwrap_or(caller.section), caller.context);
        scope.sees_machine = section.is_some();
        scope.call = caller.call.or(Some(call));
        scope.first_unset_var = caller.first_unset_var;
        scope.has_beats = caller.has_beats;
        scope.is_in_plain_for = caller.is_in_plain_for;
        Some(scope)
    }

    /// Only the first call that passes the limit is reported.
    fn spend(&mut self, bytes: usize, call: Span) -> Option<()> {
        self.report.spare_bytes = self.report.spare_bytes?.checked_sub(bytes);
        self.report.spare_bytes.map(drop).or_else(|| {
            let message = format!(
                "the copies of functions and used machines add up to more than {} MiB",
                limits::COPIED_BYTES >> 20
            );
            self.report.fail(past_limit(call, message))
        })
    }

    fn bind_value(
        &mut self,
        name: &'a Name,
        value: Expr,
        scope: &mut Scope<'a>,
        bindings: &mut Vec<(Option<LocalId>, Expr)>,
    ) {
        // A sensor with no arguments gives the same answer until the next action.
        let differs = |it: &Expr| {
            it.is_draw()
                || matches!(&it.kind, ExprKind::Sensor(_, arguments) if !arguments.is_empty())
        };
        if parts(&value) <= MOST_COPIED_PARTS && value.find(differs).is_none() {
            bindings.extend((!value.is_pure()).then(|| (None, value.clone())));
            return self.bind_copy(name, value, scope);
        }
        let local = self.local_for(name, &value);
        self.bind_copy(
            name,
            Expr { kind: ExprKind::Bound(local), ty: value.ty, span: value.span },
            scope,
        );
        bindings.push((Some(local), value));
    }

    fn bind_copy(&mut self, name: &'a Name, value: Expr, scope: &mut Scope<'a>) {
        scope.bind(name, Item::Argument(self.calls.arguments.len()));
        self.calls.arguments.push(value);
    }

    fn local_for(&mut self, name: &Name, value: &Expr) -> LocalId {
        let name = Symbol { text: name.text.clone(), span: name.span, docs: Vec::new() };
        self.machine.locals.push(Local { name, ty: value.ty })
    }

    /// Reports what may not stand in this place. If it is in a function, the call is at fault.
    pub fn refuse<T>(&mut self, mut error: Diagnostic, scope: &Scope) -> Option<T> {
        if let Some(call) = scope.call {
            let inner = std::mem::replace(&mut error.span, call);
            error = error.related(inner, "the call brings this in");
        }
        self.report.fail(error)
    }
}

/// Has a type, but no value that anything could be concluded from. It never reaches the IR.
pub fn opaque(ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Dt, ty, span }
}

fn past_limit(call: Span, message: String) -> Diagnostic {
    Diagnostic::new(Code::Limit, call, message)
        .label("the limit is passed here")
        .note("each call of a function counts as a copy of it, and of all that it calls")
        .help("use fewer calls, or let the host do this work")
}

fn parts(expr: &Expr) -> usize {
    let mut count = 0;
    expr.walk(&mut |_| count += 1);
    count
}

/// A binding that only asks a sensor is left out if the body would ask that one first anyway.
fn with_bindings(mut bindings: Vec<(Option<LocalId>, Expr)>, body: Expr) -> Expr {
    let (mut wanted, mut asked) = (Vec::new(), Vec::new());
    let only_ask =
        bindings.iter().all(|(local, value)| local.is_none() && first_asks(value, &mut wanted));
    first_asks(&body, &mut asked);
    if only_ask && asked.starts_with(&wanted) {
        bindings.clear();
    }
    if bindings.is_empty() {
        return body;
    }
    let (ty, span) = (body.ty, body.span);
    Expr { kind: ExprKind::Let(bindings, Box::new(body)), ty, span }
}

/// Adds the sensors that `expr` is certain to ask before it has any other effect. Returns whether
/// it has no other.
fn first_asks(expr: &Expr, asked: &mut Vec<SensorId>) -> bool {
    let mut goes_on = true;
    let mut is_certain = true;
    expr.visit_operands(&mut |operand| {
        goes_on =
            goes_on && if is_certain { first_asks(operand, asked) } else { operand.is_pure() };
        is_certain &= !matches!(expr.kind, ExprKind::All(_) | ExprKind::Any(_) | ExprKind::If(..));
    });
    if let ExprKind::Sensor(id, arguments) = &expr.kind {
        goes_on &= arguments.is_empty();
        asked.extend((goes_on && !asked.contains(id)).then_some(*id));
    }
    goes_on && !expr.is_draw()
}
