//! Expressions.
#![warn(clippy::wildcard_enum_match_arm)]

use fsm_runtime::Time;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::module::Module;
use super::names;
use super::trace::site_number;
use crate::ir::*;

/// rustc recurses on a chain of operators, so a longer one is broken up.
const LONGEST_CHAIN: usize = 16;

/// Where an expression stands, which decides how it reaches what it reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExprContext {
    /// A method of the brain, with `host` and `call`.
    Run,
    /// A `const fn` of `Params`.
    Params,
    /// `next_wake`, where each sensor's kept answer is in a local.
    Wake,
    /// The same, with times read as they will be once `ahead` has passed.
    Ahead,
    /// A test, with `brain` and `world`.
    Test,
}

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Prefix,
    Tight,
}

struct Code(TokenStream, Binding);

impl Code {
    fn tight(tokens: TokenStream) -> Self {
        Self(tokens, Binding::Tight)
    }

    /// In brackets unless it binds at least as tightly as `binding`.
    fn at(self, binding: Binding) -> TokenStream {
        let Self(tokens, own) = self;
        if own >= binding { tokens } else { quote!((#tokens)) }
    }
}

#[derive(Clone, Copy)]
pub struct Writer<'m, 'a> {
    module: &'m Module<'a>,
    context: ExprContext,
    /// The site whose guard this is part of, and whether no operator but `&&` lies between.
    traced: Option<(SiteId, bool)>,
}

impl<'a> Module<'a> {
    pub fn at(&self, context: ExprContext) -> Writer<'_, 'a> {
        Writer { module: self, context, traced: None }
    }

    /// The guard of a rule or a branch, traced, as an operand of `&&`.
    pub fn guard(&self, site: Option<SiteId>, guard: &Expr) -> TokenStream {
        let traced = site.map(|site| (site, true));
        Writer { traced, ..self.at(ExprContext::Run) }.code(guard).at(Binding::And)
    }

    pub fn traced_weight(&self, site: SiteId, weight: &Expr) -> TokenStream {
        let code = Writer { traced: Some((site, false)), ..self.at(ExprContext::Run) }.expr(weight);
        self.traced("weight", code, &[&site_number(site)])
    }

    pub fn rule_guard(&self, rule: &Rule) -> Option<TokenStream> {
        rule.guard.as_ref().map(|guard| self.guard(Some(rule.site()), guard))
    }

    pub fn expr(&self, expr: &Expr) -> TokenStream {
        self.at(ExprContext::Run).expr(expr)
    }

    pub fn value(&self, value: Value, ty: Type) -> TokenStream {
        self.at(ExprContext::Run).constant(value, ty).0
    }
}

impl Writer<'_, '_> {
    pub fn expr(self, expr: &Expr) -> TokenStream {
        self.code(expr).0
    }

    /// Hands the code of `arguments` to `call`. Any that borrows the host or the brain mutably is
    /// worked out first, since the call may hold such a borrow itself.
    pub fn with_arguments(
        self,
        arguments: &[Expr],
        call: impl FnOnce(Vec<TokenStream>) -> TokenStream,
    ) -> TokenStream {
        let values = arguments.iter().map(|argument| self.expr(argument));
        if arguments.iter().all(Expr::is_pure) && self.traced.is_none() {
            return call(values.collect());
        }
        let names: Vec<_> =
            (0..arguments.len()).map(|it| format_ident!("fsm_argument_{it}")).collect();
        let call = call(names.iter().map(ToTokens::to_token_stream).collect());
        quote!({ #(let #names = #values;)* #call })
    }

    pub fn comparison(self, left: &Expr, comparison: Comparison, right: &Expr) -> TokenStream {
        // Rust borrows such a left side, and a sensor, a draw or a trace on the right needs its owner.
        let must_copy = self.context == ExprContext::Run
            && (self.traced.is_some() || !right.is_pure())
            && matches!(left.ty, Type::Time | Type::Percent | Type::Enum(_) | Type::Host(_))
            && left.find(|it| matches!(it.kind, ExprKind::Var(_) | ExprKind::Param(_))).is_some();
        let [left, right] = [[left, right], [right, left]].map(|sides @ [side, _]| {
            let code = self.code(side);
            let share = self.traced.and_then(|it| self.module.record_share(it.0, sides, &code.0));
            let code = share.map_or(code, Code::tight);
            // Traits cannot be called in a `const fn`.
            let plain = match side.ty {
                _ if self.context != ExprContext::Params => None,
                Type::Time => Some(quote!(.as_units())),
                Type::Percent => Some(quote!(.get())),
                Type::Enum(_) => Some(quote!(as u32)),
                Type::Bool
                | Type::I32
                | Type::U32
                | Type::F32
                | Type::F64
                | Type::Distance
                | Type::Host(_) => None,
            };
            match plain {
                Some(plain) => {
                    [self.module.numbered_as_written(code.at(Binding::Tight), side.ty), plain]
                        .into_iter()
                        .collect()
                }
                None => code.at(Binding::Sum),
            }
        });
        let left = if must_copy { quote!(::core::convert::identity(#left)) } else { left };
        match comparison {
            Comparison::Equal => quote!(#left == #right),
            Comparison::NotEqual => quote!(#left != #right),
            Comparison::Less => quote!(#left < #right),
            Comparison::LessOrEqual => quote!(#left <= #right),
            Comparison::Greater => quote!(#left > #right),
            Comparison::GreaterOrEqual => quote!(#left >= #right),
        }
    }

    fn code(self, expr: &Expr) -> Code {
        let Some((site, is_outermost)) = self.traced.filter(|_| self.module.traces) else {
            return self.untraced(expr);
        };
        let is_conjunction = is_outermost && matches!(expr.kind, ExprKind::All(_));
        let mut code = Self { traced: Some((site, is_conjunction)), ..self }.untraced(expr);
        code = self.module.trace_read(site, expr, &code.0).map_or(code, Code::tight);
        if is_outermost && !is_conjunction {
            code = Code::tight(self.module.trace_part(site, expr, &code.0));
        }
        code
    }

    /// Infix operators nest several to a bracket, so they stay out of the large stack frame that the
    /// other kinds need in a debug build.
    #[expect(clippy::wildcard_enum_match_arm, reason = "`operand` names every kind")]
    fn untraced(self, expr: &Expr) -> Code {
        match &expr.kind {
            ExprKind::All(operands) => self.chain(operands, &quote!(&&), Binding::And),
            ExprKind::Any(operands) => self.chain(operands, &quote!(||), Binding::Or),
            ExprKind::Compare(comparison, left, right) => {
                Code(self.comparison(left, *comparison, right), Binding::Comparison)
            }
            ExprKind::Arithmetic(first, rest) => self.arithmetic(first, rest),
            _ => self.operand(expr),
        }
    }

    fn operand(self, expr: &Expr) -> Code {
        let Self { module, context, .. } = self;
        let (machine, ty) = (module.machine, module.rust_type(expr.ty));
        let brain = if context == ExprContext::Test { quote!(brain) } else { quote!(self) };
        let kind = self.module.program.type_name(expr.ty);
        Code::tight(match &expr.kind {
            ExprKind::Constant(value) => return self.constant(*value, expr.ty),
            &ExprKind::Param(id) => return self.param(id),
            ExprKind::Not(operand) => {
                let operand = self.code(operand).at(Binding::Prefix);
                return Code(quote!(!#operand), Binding::Prefix);
            }
            ExprKind::Negate(operand) if expr.ty == Type::F32 => {
                let operand = self.code(operand).at(Binding::Tight);
                return Code(quote!(-#operand), Binding::Prefix);
            }
            ExprKind::All(_)
            | ExprKind::Any(_)
            | ExprKind::Compare(..)
            | ExprKind::Arithmetic(..) => {
                return self.untraced(expr);
            }
            ExprKind::Hundredfold(operand) => {
                let cast = format_ident!("{}_to_f64", self.module.program.type_name(operand.ty));
                let (value, hundred) =
                    (self.call(quote!(fsm_rt::#cast), &[operand]), names::digits(100.0_f64));
                return Code(quote!(#value * #hundred), Binding::Product);
            }
            ExprKind::Cast(operand) if operand.ty == expr.ty => return self.code(operand),
            ExprKind::Negate(operand) => self.call(quote!(i32::saturating_neg), &[operand]),
            ExprKind::Abs(operand) if expr.ty == Type::I32 => {
                self.call(quote!(i32::saturating_abs), &[operand])
            }
            ExprKind::Abs(operand) if expr.ty == Type::F32 => {
                self.call(quote!(f32::abs), &[operand])
            }
            ExprKind::Abs(operand) => return self.code(operand),
            ExprKind::Cast(operand) => {
                let cast = format_ident!("{}_to_{kind}", self.module.program.type_name(operand.ty));
                self.call(quote!(fsm_rt::#cast), &[operand])
            }
            ExprKind::Function(function, first, second) => {
                let function = match function {
                    Function::Min => format_ident!("min_{kind}"),
                    Function::Max => format_ident!("max_{kind}"),
                    Function::Rem => format_ident!("rem_{kind}"),
                };
                self.call(quote!(fsm_rt::#function), &[first, second])
            }
            ExprKind::Sign(operand) => {
                let sign = format_ident!("sign_{kind}");
                self.call(quote!(fsm_rt::#sign), &[operand])
            }
            ExprKind::Ticks(operand, tick) => {
                let (operand, tick) = (self.expr(operand), time(*tick));
                quote!(fsm_rt::ticks(#operand, #tick))
            }
            // `identity` gives the literals inside their type, and makes one operand of the whole.
            ExprKind::If(arms, otherwise) => {
                let guards: Vec<_> = arms.iter().map(|(guard, _)| self.expr(guard)).collect();
                let values: Vec<_> = arms.iter().map(|(_, value)| self.expr(value)).collect();
                let choice = else_if_chain(&guards, &values, &self.expr(otherwise));
                quote!(::core::convert::identity::<#ty>(#choice))
            }
            ExprKind::Let(bindings, body) => {
                let bindings = bindings.iter().map(|(local, value)| {
                    let name =
                        local.map_or(quote!(_), |it| module.local_name(it).into_token_stream());
                    let (ty, value) = (module.rust_type(value.ty), self.expr(value));
                    quote!(let #name: #ty = #value;)
                });
                let body = self.expr(body);
                quote!(::core::convert::identity::<#ty>({ #(#bindings)* #body }))
            }
            ExprKind::Chance(probability) => {
                let (probability, draw) = (self.expr(probability), draw());
                quote!(fsm_rt::chance(#probability, #draw))
            }
            ExprKind::Pick { start, end, inclusive } => {
                let (start, end, draw) = (self.expr(start), self.expr(end), draw());
                quote!(<#ty as fsm_rt::Pick>::pick(#start, #end, #inclusive, || #draw))
            }
            &ExprKind::Input(id) => {
                let method = module.host_method(&machine.inputs[id].name);
                quote!(#method(host))
            }
            &ExprKind::Sensor(id, _) if context != ExprContext::Run => {
                module.sensor_name("fsm_kept_", id).into_token_stream()
            }
            &ExprKind::Sensor(id, ref arguments) if arguments.is_empty() => {
                let (sense, context) = (module.sensor_name("fsm_sense_", id), module.context());
                quote!(self.#sense(#context))
            }
            &ExprKind::Sensor(id, ref arguments) => {
                let method = module.host_method(&machine.sensors[id].name);
                self.with_arguments(arguments, |values| quote!(#method(host, #(#values),*)))
            }
            &ExprKind::Var(id) => {
                let (field, Var { name, state, .. }) = (module.var_field(id), &machine.vars[id]);
                if machine.vars[id].is_optional() {
                    return Code::tight(quote!(fsm_rt::bound(#brain.#field)));
                }
                if context != ExprContext::Test || *state == StateId::ROOT {
                    return Code::tight(quote!(#brain.#field));
                }
                let (is_active, place) =
                    (module.is_active(&brain, *state), module.place(expr.span));
                let failure = format!(
                    "{place}: `{}` was read while `{}` is not active",
                    name.text,
                    machine.path_name(*state)
                );
                quote!(bool::then_some(#is_active, #brain.#field).expect(#failure))
            }
            &ExprKind::Local(id) | &ExprKind::Bound(id) => {
                module.local_name(id).into_token_stream()
            }
            &ExprKind::Elapsed(state) => {
                let clock = module.layout.states[state].clock.map(|it| names::clock(it.id));
                let ahead = (context == ExprContext::Ahead).then(|| quote!(.saturating_add(ahead)));
                quote!(#brain.#clock.elapsed() #ahead)
            }
            &ExprKind::In(state) => module.is_active(&brain, state),
            &ExprKind::Done(state) => module.is_done(&brain, state),
            &ExprKind::TimerReady(id) => {
                let timer = module.timer_field(id);
                quote!(#brain.#timer.is_ready())
            }
            &ExprKind::TimerRemaining(id) => {
                let timer = module.timer_field(id);
                match context == ExprContext::Ahead {
                    true => quote!(#brain.#timer.remaining_after(ahead)),
                    false => quote!(#brain.#timer.remaining()),
                }
            }
            ExprKind::Observer(_) => unreachable!("claims generate no code"),
            &ExprKind::Count(counted) => {
                let count = module.count_field(counted);
                quote!(world.#count)
            }
            ExprKind::Dt => quote!(dt),
            ExprKind::Beats => quote!(fsm_beats),
        })
    }

    fn call(self, function: TokenStream, operands: &[&Expr]) -> TokenStream {
        let operands = operands.iter().map(|operand| self.expr(operand));
        quote!(#function(#(#operands),*))
    }

    fn param(self, id: ParamId) -> Code {
        let (param, field) = (&self.module.machine.params[id], self.module.param_field(id));
        match (param.default.constant(), self.context) {
            (Some(value), _) if !param.is_public => self.constant(value, param.ty),
            (_, ExprContext::Params) => Code::tight(quote!(self.#field)),
            (_, ExprContext::Test) => Code::tight(quote!(world.params.#field)),
            _ => Code::tight(quote!(Host::params(host).#field)),
        }
    }

    fn chain(self, operands: &[Expr], operator: &TokenStream, binding: Binding) -> Code {
        let mut tokens = TokenStream::new();
        let chunks = operands.chunks(operands.len().div_ceil(LONGEST_CHAIN).max(1));
        for (index, chunk) in chunks.enumerate() {
            tokens.extend((index > 0).then(|| operator.clone()));
            tokens.extend(match chunk {
                [operand] => self.code(operand).at(binding),
                _ => self.chain(chunk, operator, binding).at(Binding::Tight),
            });
        }
        Code(tokens, binding)
    }

    fn arithmetic(self, first: &Expr, rest: &[(Arithmetic, Expr)]) -> Code {
        let mut ty = first.ty;
        let mut apply = |left: Code, (operator, right): &(Arithmetic, Expr)| {
            let code = operation(left, ty, *operator, self.code(right), right.ty);
            ty = if right.ty == Type::Time { Type::Time } else { ty };
            code
        };
        if rest.len() <= LONGEST_CHAIN {
            return rest.iter().fold(self.code(first), apply);
        }
        let first = self.expr(first);
        let mut steps = rest.iter().map(|step| apply(Code::tight(quote!(fsm_value)), step).0);
        // The first step can change the type: a number times a time.
        let second = steps.next();
        Code::tight(quote!({
            let fsm_value = #first;
            let mut fsm_value = #second;
            #(fsm_value = #steps;)*
            fsm_value
        }))
    }

    fn constant(self, value: Value, ty: Type) -> Code {
        if let Value::Host(text) = value
            && self.module.is_test_copy
        {
            let text = &self.module.program.texts[text];
            return Code::tight(quote!(#text));
        }
        constant(self.module.program, value, &self.module.rust_type(ty))
    }
}

pub fn literal(program: &Program, value: Value, rust_type: &TokenStream) -> TokenStream {
    constant(program, value, rust_type).0
}

fn constant(program: &Program, value: Value, rust_type: &TokenStream) -> Code {
    let signed = |is_negative: bool, magnitude: TokenStream| match is_negative {
        true => Code(quote!(-#magnitude), Binding::Prefix),
        false => Code::tight(magnitude),
    };
    let float = |value: f64, finite: &dyn Fn() -> Literal| match value {
        _ if value.is_nan() => Code::tight(quote!(#rust_type::NAN)),
        _ if value.is_infinite() => signed(value < 0.0, quote!(#rust_type::INFINITY)),
        _ => signed(value.is_sign_negative(), finite().into_token_stream()),
    };
    Code::tight(match value {
        Value::Bool(value) => quote!(#value),
        Value::I32(value) => {
            return signed(value < 0, names::digits(value.unsigned_abs()).into_token_stream());
        }
        Value::U32(value) => names::digits(value).into_token_stream(),
        Value::F32(value) => {
            return float(value.into(), &|| names::digits(value.abs()));
        }
        Value::F64(value) => return float(value, &|| names::digits(value.abs())),
        Value::Time(value) => time(value),
        Value::Percent(value) => {
            let Code(value, _) = constant(program, Value::F32(value.get()), &quote!(f32));
            quote!(fsm_rt::Percent::new(#value))
        }
        Value::Enum(id, variant) => {
            let variant = names::of(&program.enums[id].variants[variant as usize]);
            quote!(#rust_type::#variant)
        }
        Value::Host(_) => quote!(<#rust_type as ::core::default::Default>::default()),
    })
}

#[expect(clippy::wildcard_enum_match_arm, reason = "lowering has checked the types")]
fn operation(left: Code, ty: Type, operator: Arithmetic, right: Code, right_ty: Type) -> Code {
    use Arithmetic::{Add, Divide, Multiply, Subtract};
    let function = match (ty, operator) {
        (Type::F64, _) if right_ty == Type::Time => quote!(fsm_rt::scale_time),
        (Type::F32 | Type::F64, _) => {
            let (symbol, binding, tighter) = match operator {
                Add => (quote!(+), Binding::Sum, Binding::Product),
                Subtract => (quote!(-), Binding::Sum, Binding::Product),
                Multiply => (quote!(*), Binding::Product, Binding::Prefix),
                Divide => (quote!(/), Binding::Product, Binding::Prefix),
            };
            let (left, right) = (left.at(binding), right.at(tighter));
            return Code(quote!(#left #symbol #right), binding);
        }
        (Type::Time, Multiply) => quote!(fsm_rt::Time::mul_f64),
        (Type::Time, Divide) => quote!(fsm_rt::Time::div_f64),
        (Type::I32, Divide) => quote!(fsm_rt::div_i32),
        (_, Divide) => quote!(fsm_rt::div_u32),
        _ => {
            let owner = match ty {
                Type::Time => quote!(fsm_rt::Time),
                Type::I32 => quote!(i32),
                _ => quote!(u32),
            };
            match operator {
                Add => quote!(#owner::saturating_add),
                Subtract => quote!(#owner::saturating_sub),
                _ => quote!(#owner::saturating_mul),
            }
        }
    };
    let (left, right) = (left.0, right.0);
    Code::tight(quote!(#function(#left, #right)))
}

/// `if … else if … else`, with no `else` if `last` is empty.
pub fn else_if_chain(
    guards: &[TokenStream],
    bodies: &[TokenStream],
    last: &TokenStream,
) -> TokenStream {
    // rustc recurses on `else if`, so a longer chain is written flat.
    const LONGEST_IF: usize = 32;
    if guards.len() > LONGEST_IF {
        return quote!(match () { #(() if #guards => { #bodies })* () => { #last } });
    }
    let last = (!last.is_empty()).then(|| quote!(else { #last }));
    quote!(#(if #guards { #bodies })else* #last)
}

pub fn time(time: Time) -> TokenStream {
    let (millis, units) = (names::digits(time.as_millis()), names::digits(time.as_units()));
    match time {
        Time::ZERO => quote!(fsm_rt::Time::ZERO),
        _ if Time::from_millis(time.as_millis()) == time => {
            quote!(fsm_rt::Time::from_millis(#millis))
        }
        _ => quote!(fsm_rt::Time::from_units(#units)),
    }
}

pub fn draw() -> TokenStream {
    quote!(self.dice.draw(Host::fsm_roll(host)))
}
