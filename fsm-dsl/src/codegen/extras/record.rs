//! The details that a recorder is told. Without the feature `record`, none of this is written.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::module::Module;
use crate::codegen::names::{self, some};
use crate::codegen::run::host_parameter;
use crate::codegen::trace::{site_number, traced_value};
use crate::ir::*;
use crate::legend;

impl Module<'_> {
    fn detail(&self, detail: &TokenStream) -> Option<TokenStream> {
        let note = quote!(fsm_rt::Note::Detail(fsm_rt::Detail::#detail));
        self.trace("tell", &note)
    }

    /// Goes before the code of `statement`.
    pub fn record_statement(&self, statement: &Statement) -> Option<TokenStream> {
        (self.options.record && legend::is_marked(statement)).then_some(())?;
        let (file, line) = legend::line_of(statement.span, self.sources);
        self.detail(&quote!(Ran(#file, #line)))
    }

    /// Wraps the code of `side`, which the guard of `site` compares with `other`.
    pub fn record_share(
        &self,
        site: SiteId,
        [side, other]: [&Expr; 2],
        code: &TokenStream,
    ) -> Option<TokenStream> {
        self.options.record.then_some(())?;
        let (text, is_time) = legend::share(side, other, self.sources)?;
        Some(self.traced("share", code.clone(), &[&site_number(site), &text, &is_time]))
    }

    /// The last statement of `start`, `step` and `send`.
    pub fn take_snapshot(&self) -> Option<TokenStream> {
        let take = quote!(if Host::fsm_tracer(host).is_some() {
            self.fsm_snapshot(host);
        });
        self.options.record.then_some(take)
    }

    pub fn snapshot_fn(&self) -> Option<TokenStream> {
        self.options.record.then_some(())?;
        let (machine, brain, host) = (self.machine, self.brain_name(), host_parameter());
        let last = self.id(machine.states[StateId::ROOT].last);
        let still = machine.suspendable_states().map(|state| {
            let (id, field) = (self.id(state), self.still_field(state));
            quote!((state == #id && self.#field))
        });
        let active = self.detail(&quote!(Active(state, false #(|| #still)*)));
        let vars = machine.vars.iter().map(|(id, var)| self.var_detail(id, var));
        let timers = machine.timers.iter().map(|(id, Symbol { text, .. })| {
            let (owner, field) = (self.id(machine.timer_owners[id]), self.timer_field(id));
            self.detail(&quote!(Timer(#owner, #text, self.#field)))
        });
        let deferred = self.deferrals.iter().map(|deferral| {
            let (state, Event { name: Symbol { text, .. }, fields, .. }) =
                (self.id(deferral.state), &machine.events[deferral.event]);
            let names = names::positional(fields);
            let values = names.iter().zip(fields).map(|(name, field)| traced_value(name, field.ty));
            let detail = self.detail(&quote!(Deferred(#state, #text, &[#(#values),*])));
            let pattern = self.kept(deferral, &names);
            quote!(#pattern => { #detail })
        });
        let deferred = (!self.deferrals.is_empty())
            .then(|| quote!(for kept in self.deferred.iter() { match kept { #(#deferred)* } }));
        let end = self.detail(&quote!(End(wake)));
        Some(quote! {
            impl #brain {
                #[cold]
                fn fsm_snapshot(&self, #host) {
                    for state in 0..=#last { if self.fsm_is_active(state) { #active } }
                    #(#vars)* #(#timers)* #deferred
                    let wake = Self::next_wake(self, host);
                    #end
                }
            }
        })
    }

    fn var_detail(&self, id: VarId, var: &Var) -> TokenStream {
        let (state, name, field) = (self.id(var.state), &var.name.text, self.var_field(id));
        let value = traced_value(&quote!(value), var.ty);
        let detail = self.detail(&quote!(Var(#state, #name, #value)));
        let owners = self.machine.owners_of(var).into_iter().map(|it| self.id(it));
        let (some, is_set) = (some(), quote!(false #(|| self.fsm_is_active(#owners))*));
        match var.is_optional() {
            true => quote!(if let (true, #some(value)) = (#is_set, self.#field) { #detail }),
            false => quote!(if #is_set { let value = self.#field; #detail }),
        }
    }
}
