//! Statements.

use std::slice;

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::expr::{ExprContext, else_if_chain};
use crate::codegen::module::Module;
use crate::codegen::names;
use crate::codegen::trace::site_number;
use crate::ir::*;

/// Writes a jump that stands in a block.
type Jumper<'j> = &'j dyn Fn(&Jump) -> TokenStream;

impl Module<'_> {
    /// A block that contains no jump.
    pub(super) fn block(&self, block: &[Statement]) -> TokenStream {
        self.jumping_block(block, &|_| TokenStream::new())
    }

    pub(super) fn jumping_block(&self, block: &[Statement], jump: Jumper) -> TokenStream {
        self.statements(block, jump, 0)
    }

    /// `rounds` counts the `Breakable`s around the block, since nested labels must differ.
    fn statements(&self, block: &[Statement], jumper: Jumper, rounds: usize) -> TokenStream {
        let code =
            |it| self.record_statement(it).into_iter().chain([self.statement(it, jumper, rounds)]);
        block.iter().flat_map(code).collect()
    }

    fn statement(&self, statement: &Statement, jumper: Jumper, rounds: usize) -> TokenStream {
        let writer = self.at(ExprContext::Run);
        match &statement.kind {
            StatementKind::Call(action, arguments) => {
                let action = &self.machine.actions[*action];
                let call = writer.with_arguments(arguments, |it| self.traced_action(action, &it));
                let forget = self.call.sensors.first().map(|_| quote!(call.forget_answers();));
                quote!(#call #forget)
            }
            StatementKind::Assign(var, value) => {
                let (field, value) = (self.var_field(*var), self.expr(value));
                let some = names::some();
                match self.machine.vars[*var].is_optional() {
                    true => quote!(self.#field = #some(#value);),
                    false => quote!(self.#field = #value;),
                }
            }
            StatementKind::Let(local, value) => {
                let (name, ty) = (self.local_name(*local), self.rust_type(value.ty));
                let value = self.expr(value);
                quote!(let #name: #ty = #value;)
            }
            StatementKind::Raise(event, fields) => writer.with_arguments(fields, |values| {
                let signal = self.signal_of(*event, values);
                quote!(call.queue.push(#signal);)
            }),
            StatementKind::Timer(timer, command) => {
                let timer = self.timer_field(*timer);
                match command {
                    TimerCommand::Start(length) => writer.with_arguments(
                        slice::from_ref(length),
                        |it| quote!(self.#timer.start(#(#it)*);),
                    ),
                    TimerCommand::Stop => quote!(self.#timer.stop();),
                    TimerCommand::Pause => quote!(self.#timer.pause();),
                    TimerCommand::Resume => quote!(self.#timer.resume();),
                }
            }
            StatementKind::If { arms, otherwise } => {
                self.conditional(arms, otherwise, jumper, rounds)
            }
            StatementKind::Jump(jump) => jumper(jump),
            StatementKind::Breakable(block) => {
                let (label, block) =
                    (label(rounds + 1), self.statements(block, jumper, rounds + 1));
                quote!(#label: { #block })
            }
            StatementKind::Break => {
                let label = label(rounds);
                quote!(break #label;)
            }
            StatementKind::For(it) => self.plain_for(it),
            StatementKind::Tick(rule) => self.jumping_tick(&self.machine.rules[*rule]),
        }
    }

    fn plain_for(&self, it: &Loop) -> TokenStream {
        let (counter, ty, inclusive) =
            (self.local_name(it.counter), self.rust_type(it.start.ty), it.inclusive);
        let (start, end) = (self.expr(&it.start), self.expr(&it.end));
        let (body, site) = (self.block(&it.body), site_number(it.site));
        let trace = self.trace("looped", &quote!(#site, fsm_is_capped));
        quote! {
            let (fsm_laps, fsm_is_capped) = fsm_rt::laps::<#ty>(#start, #end, #inclusive);
            for #counter in fsm_laps { #body }
            #trace
        }
    }

    fn conditional(
        &self,
        arms: &[Arm],
        otherwise: &Block,
        jumper: Jumper,
        rounds: usize,
    ) -> TokenStream {
        let guards: Vec<_> = arms.iter().map(|arm| self.traced_arm(arm)).collect();
        let blocks: Vec<_> =
            arms.iter().map(|arm| self.statements(&arm.block, jumper, rounds)).collect();
        else_if_chain(&guards, &blocks, &self.statements(otherwise, jumper, rounds))
    }
}

fn label(depth: usize) -> TokenStream {
    format!("'round_{depth}").parse().expect("it is a label")
}
