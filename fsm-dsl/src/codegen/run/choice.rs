//! Choices. One function resolves a choice to a state. Once the old states have been left, another
//! runs the blocks of the branches that were taken.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::expr::draw;
use crate::codegen::module::{Module, select};
use crate::codegen::names::{none, number, some};
use crate::ir::*;

impl Module<'_> {
    pub(super) fn choice_fns(&self) -> TokenStream {
        self.machine
            .choices
            .ids()
            .flat_map(|id| [self.resolve_fn(id), self.blocks_fn(id)])
            .collect()
    }

    /// The `ResolvedTarget` of `target`, in an `Option` if it can fail.
    pub(super) fn resolve_choice(&self, target: Target) -> TokenStream {
        match target {
            Target::State(ResolvedTarget { state, history }) => {
                let id = self.id(state);
                match history {
                    History::Ignored => quote!(fsm_rt::ResolvedTarget::at(#id)),
                    History::Shallow => quote!(fsm_rt::ResolvedTarget::history(#id)),
                    History::Deep => quote!(fsm_rt::ResolvedTarget::deep_history(#id)),
                }
            }
            Target::Choice(id) => {
                let (resolve, context) = (self.choice_name("fsm_resolve_", id), self.context());
                quote!(self.#resolve(#context))
            }
        }
    }

    /// Runs the blocks of the branches that resolving `target` took.
    pub(super) fn run_branches_taken(&self, target: Target) -> Option<TokenStream> {
        let Target::Choice(id) = target else { return None };
        let (blocks, context) = (self.choice_name("fsm_run_branch_", id), self.context());
        self.machine.choices[id].may_run_block().then(|| quote!(self.#blocks(#context);))
    }

    fn resolve_fn(&self, id: ChoiceId) -> TokenStream {
        let choice = &self.machine.choices[id];
        let (record, some) = (
            self.machine.choices[id].may_run_block().then(|| self.choice_name("branch_", id)),
            some(),
        );
        let mut takes = choice.branches.iter().enumerate().map(|(index, branch)| {
            let (index, aim) = (number(index), self.resolve_choice(branch.jump.target));
            let record = record.as_ref().map(|field| quote!(call.#field = #index;));
            let aim = if choice.can_fail { quote!(#some(#aim)) } else { aim };
            let taken = self.trace_fired(branch.site);
            quote!(#taken #record #aim)
        });
        let fallback = choice.can_fail.then(none).or_else(|| takes.next_back());
        let body = if choice.kind.is_weighted() {
            let (weights, draw) = (choice.branches.iter().map(|it| self.weight(it)), draw());
            let patterns = (0..).map(number).map(|index| quote!(#some(#index)));
            let arms: Vec<_> = patterns.zip(takes).collect();
            let take = select(&quote!(branch), &arms, &fallback.unwrap_or_default());
            let branch = match choice.kind == ChoiceKind::Best {
                true => quote!(fsm_rt::best_branch(&weights)),
                false => quote!(fsm_rt::weighted_branch(&weights, || #draw)),
            };
            quote! {
                let weights = [#(#weights),*];
                let branch = #branch;
                #take
            }
        } else {
            let guards = choice.branches.iter().map(|branch| match &branch.guard {
                Some(guard) => self.guard(Some(branch.site), guard),
                None => quote!(true),
            });
            let arms: TokenStream = quote!(#(() if #guards => { #takes })*);
            match arms.is_empty() {
                true => quote!(#fallback),
                false => quote!(match () { #arms () => { #fallback } }),
            }
        };
        let result = match choice.can_fail {
            true => quote!(::core::option::Option<fsm_rt::ResolvedTarget>),
            false => quote!(fsm_rt::ResolvedTarget),
        };
        self.method(&self.choice_name("fsm_resolve_", id), &quote!(), Some(result), &body)
    }

    fn weight(&self, branch: &Branch) -> TokenStream {
        let weight = branch.weight.as_ref().map(|weight| self.traced_weight(branch.site, weight));
        match branch.guard.as_ref().map(|guard| self.guard(Some(branch.site), guard)) {
            Some(guard) => quote!(if #guard { #weight } else { 0.0 }),
            None => quote!(#weight),
        }
    }

    fn blocks_fn(&self, id: ChoiceId) -> TokenStream {
        if !self.machine.choices[id].may_run_block() {
            return TokenStream::new();
        }
        let branches = self.machine.choices[id].branches.iter().enumerate();
        let arms = branches.filter_map(|(index, Branch { jump, .. })| {
            let (index, block, onward) =
                (number(index), self.block(&jump.block), self.run_branches_taken(jump.target));
            (!block.is_empty() || onward.is_some())
                .then(|| (quote!(#index), quote!(#block #onward)))
        });
        let field = self.choice_name("branch_", id);
        let body = select(&quote!(call.#field), &arms.collect::<Vec<_>>(), &quote!());
        self.method(&self.choice_name("fsm_run_branch_", id), &quote!(), None, &body)
    }
}
