//! Tracing: the calls of [`fsm_runtime::support::TraceHooks`], and the items behind them.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::module::Module;
use super::names::{self, number};
use super::run::host_parameter;
use crate::ir::*;
use crate::legend::{self, Legend};

impl Module<'_> {
    pub fn trace_items(&self) -> TokenStream {
        let Legend { states, files, rules, first_branch, chart } =
            Legend::of(self.machine, self.sources, self.options.record);
        let rules = rules.iter().map(|(state, file, line, text)| {
            let numbers = [(*state).into(), (*file).into(), *line].map(Literal::u32_unsuffixed);
            quote!((#(#numbers,)* #text))
        });
        let first_branch = Literal::u32_unsuffixed(first_branch);
        let (event, actions, snapshot) = (self.event_fn(), self.action_fns(), self.snapshot_fn());
        quote! {
            use fsm_rt::TraceHooks as _;

            struct FsmTrace;

            impl<H: Host + ?::core::marker::Sized> fsm_rt::TraceHooks<H> for FsmTrace {
                #[inline]
                fn tracer(host: &mut H) -> ::core::option::Option<&mut dyn fsm_rt::Tracer> {
                    Host::fsm_tracer(host)
                }

                #[inline]
                fn place(state: u16) -> fsm_rt::StateInfo { FSM_PLACES[usize::from(state)] }

                #[inline]
                fn legend() -> &'static fsm_rt::Legend<'static, &'static str> {
                    static LEGEND: fsm_rt::Legend<'static, &str> = fsm_rt::Legend {
                        states: &[#(#states),*],
                        files: &[#(#files),*],
                        rules: &[#(#rules),*],
                        first_branch: #first_branch,
                        chart: #chart,
                    };
                    &LEGEND
                }
            }

            impl FsmTrace { #event }

            #actions
            #snapshot
        }
    }

    fn event_fn(&self) -> TokenStream {
        let arms = self.machine.events.iter().map(|(id, event)| {
            let (names, tell) = tell_call(&quote!(Event), &event.name, &event.fields);
            let pattern = self.signal_of(id, names);
            quote!(#pattern => { #tell; })
        });
        let (host, signal) = (host_parameter(), self.signal());
        let done = self.machine.has_completions().then(|| quote!(FsmSignal::Done(..) => {}));
        quote!(#[inline] fn event(#host, event: #signal) { match event { #(#arms)* #done } })
    }

    fn action_fns(&self) -> Option<TokenStream> {
        let action_fn = |Action { name, fields }: &Action| {
            let (names, tell) = tell_call(&quote!(Action), name, fields);
            let types = fields.iter().map(|field| self.rust_type(field.ty));
            let (method, name, host) = (self.host_method(name), names::of(name), host_parameter());
            quote! {
                #[inline]
                fn #name(#host, #(#names: #types),*) { #tell; #method(host, #(#names),*); }
            }
        };
        let with_fields = self.machine.actions.values().filter(|it| !it.fields.is_empty());
        let functions: TokenStream = with_fields.map(action_fn).collect();
        (!functions.is_empty()).then(|| {
            quote! {
                /// Each action that has arguments, told and then called.
                struct FsmTraceAndCall;

                impl FsmTraceAndCall { #functions }
            }
        })
    }

    /// The statements that call an action.
    pub fn traced_action(
        &self,
        Action { name, .. }: &Action,
        values: &[TokenStream],
    ) -> TokenStream {
        if self.traces && !values.is_empty() {
            let name = names::of(name);
            return quote!(FsmTraceAndCall::#name(host, #(#values),*););
        }
        let (trace, method) =
            (self.trace("acts", &name.text.to_token_stream()), self.host_method(name));
        quote!(#trace #method(host, #(#values),*);)
    }

    /// A statement that calls a hook with `host` and these arguments.
    pub fn trace(&self, hook: &str, arguments: &TokenStream) -> Option<TokenStream> {
        let hook = names::ident(hook);
        self.traces.then(|| quote!(FsmTrace::#hook(host, #arguments);))
    }

    /// `value`, passed through a hook that also takes `host` and these arguments.
    pub fn traced(
        &self,
        hook: &str,
        value: TokenStream,
        arguments: &[&dyn ToTokens],
    ) -> TokenStream {
        let hook = names::ident(hook);
        if self.traces { quote!(FsmTrace::#hook(#value, host #(, #arguments)*)) } else { value }
    }

    pub fn trace_entry(&self, state: StateId) -> Option<TokenStream> {
        self.trace("entered", &self.id(state)).filter(|_| state != StateId::ROOT)
    }

    /// The exit of `state` alone.
    pub fn trace_exit(&self, state: StateId) -> Option<TokenStream> {
        let (id, outer) = (self.id(state), self.id(self.machine.states[state].parent?));
        self.trace("exited", &quote!(#id, #outer))
    }

    /// The exits of the states inside `outer`, where they have nothing to do. Finding them at run
    /// time spares each a function.
    pub fn trace_exits_inside(&self, outer: StateId) -> TokenStream {
        let (tag, outer) = (self.tag(&quote!(self), outer), self.id(outer));
        self.trace("exited", &quote!(#tag, #outer)).unwrap_or_default()
    }

    pub fn trace_fired(&self, site: SiteId) -> TokenStream {
        let site = site_number(site);
        self.trace("fired", &quote!(#site)).unwrap_or_default()
    }

    /// `verdict` is a variant of `Note`.
    pub fn trace_verdict(&self, rule: &Rule, verdict: &TokenStream) -> Option<TokenStream> {
        let site = site_number(rule.site());
        self.trace("tell", &quote!(fsm_rt::Note::#verdict(#site)))
    }

    /// Wraps the code of an expression in a guard, if a tracer is to hear of it.
    pub fn trace_read(&self, site: SiteId, expr: &Expr, code: &TokenStream) -> Option<TokenStream> {
        legend::shows_value(self.machine, self.machine.sites[site], expr).then(|| {
            let (site, text) = (site_number(site), legend::text(expr.span, self.sources));
            let ty = self.rust_type(expr.ty);
            let read = match (&expr.kind, expr.ty) {
                (_, Type::Enum(_) | Type::Host(_)) => quote!(read_other),
                // It may have become a bare literal.
                (&ExprKind::Param(id), _) if !self.machine.params[id].is_public => {
                    quote!(read::<#ty>)
                }
                _ => quote!(read),
            };
            quote!(FsmTrace::#read(#code, host, #site, #text))
        })
    }

    pub fn trace_part(&self, site: SiteId, part: &Expr, code: &TokenStream) -> TokenStream {
        let (site, text) = (site_number(site), legend::text(part.span, self.sources));
        quote!(FsmTrace::part(#code, host, #site, #text))
    }

    /// The guard of an `if` statement.
    pub fn traced_arm(&self, arm: &Arm) -> TokenStream {
        let (code, site) = (self.guard(arm.site, &arm.guard), arm.site.map(site_number));
        site.map_or(code.clone(), |site| self.traced("arm", code, &[&site]))
    }
}

pub fn site_number(site: SiteId) -> Literal {
    number(site.index())
}

/// Names for the fields, and the expression that tells of a call with those.
fn tell_call(
    note: &TokenStream,
    name: &Symbol,
    fields: &[Field],
) -> (Vec<TokenStream>, TokenStream) {
    let names = names::positional(fields);
    let values = fields.iter().zip(&names).map(|(field, name)| traced_value(name, field.ty));
    let text = &name.text;
    let tell = quote!(FsmTrace::tell(host, fsm_rt::Note::#note(#text, &[#(#values),*])));
    (names, tell)
}

pub fn traced_value(value: &TokenStream, ty: Type) -> TokenStream {
    match ty {
        Type::Enum(_) | Type::Host(_) => quote!(fsm_rt::Traced::Other(&#value)),
        _ => quote!(fsm_rt::Traced::from(#value)),
    }
}
