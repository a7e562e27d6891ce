//! A `#[test]` for each `test` block.

mod world;

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::expr::ExprContext;
use super::module::Module;
use super::names;
use crate::ir::*;
use crate::rust_name;
use crate::source::Span;

impl Module<'_> {
    pub fn tests(&self, tests: &[&Test]) -> Option<TokenStream> {
        if tests.is_empty() {
            return None;
        }
        let mut taken = HashSet::new();
        let functions =
            tests.iter().map(|test| self.test(test, &function_name(&test.name, &mut taken)));
        let functions: TokenStream = functions.collect();
        let (world, brain) = (self.world(), self.brain_name());
        let types = (!self.program.enums.is_empty()).then(|| quote!(fsm_types));
        let ids = self.is_printed.then(|| quote!(fsm_at,));
        Some(quote! {
            #[cfg(test)]
            #[allow(clippy::module_inception)]
            mod tests {
                extern crate std as fsm_std;
                use super::{#brain as FsmBrain, Event, Host, Params, fsm_rt, #ids #types};
                #world #functions
            }
        })
    }

    fn test(&self, test: &Test, name: &str) -> TokenStream {
        let variant = test.variant.map(|id| names::variant_constant(&self.machine.variants[id]));
        let params = variant.unwrap_or_else(|| names::ident("DEFAULT"));
        let most_calls = names::number(test.most_calls());
        let (name, steps) =
            (names::ident(name), test.steps.iter().map(|step| self.test_step(test, step)));
        quote! {
            #[test]
            fn #name() {
                let world = &mut FsmWorld::new(&Params::#params, #most_calls);
                #(#steps)*
            }
        }
    }

    /// `file:line:column`.
    pub fn place(&self, span: Span) -> String {
        let (line, column) = self.sources.line_column(span);
        format!("{}:{line}:{column}", self.sources.name(span.file))
    }

    fn test_step(&self, test: &Test, step: &TestStep) -> TokenStream {
        let writer = self.at(ExprContext::Test);
        let place = self.place(step.span);
        match &step.kind {
            TestStepKind::SetInput(id, value) => {
                let (field, value) = (self.input_field(*id), writer.expr(value));
                quote!(world.#field = #value;)
            }
            TestStepKind::SetSensor { sensor, arguments: None, answer } => {
                let (field, answer) = (self.sensor_name("usual_", *sensor), writer.expr(answer));
                quote!(world.#field = #answer;)
            }
            TestStepKind::SetSensor { sensor, arguments: Some(arguments), answer } => {
                let (field, answer) = (self.sensor_name("answers_", *sensor), writer.expr(answer));
                let arguments = self.test_arguments(arguments);
                quote!(let answer = (#arguments, #answer); world.#field.push(answer);)
            }
            TestStepKind::SetParam(id, value) => {
                let setter = names::setter(&self.machine.params[*id]);
                let value = writer.expr(value);
                quote!(world.params = world.params.#setter(#value);)
            }
            TestStepKind::SetVar(id, value) => {
                let (field, value) = (self.var_field(*id), writer.expr(value));
                quote!(brain.#field = #value;)
            }
            TestStepKind::Roll(roll) => {
                let roll = writer.expr(roll);
                quote!(world.rolls.push_back(#roll);)
            }
            TestStepKind::Start => {
                let seed = names::digits(test.seed);
                quote!(let brain = &mut FsmBrain::start(world, #seed);)
            }
            TestStepKind::Stop => quote!(brain.fsm_stop(world);),
            TestStepKind::Step(dt) => {
                let dt = writer.expr(dt);
                quote!(let dt = #dt; brain.step(world, dt);)
            }
            TestStepKind::Run { total, by, until: Some(until) } => {
                let (total, by) = (writer.expr(total), writer.expr(by));
                let (text, until) = (self.sources.snippet(until.span), writer.expr(until));
                quote! {
                                   let (mut fsm_left, fsm_by, mut fsm_is_met) = (#total, #by, false);
                                   while !(fsm_is_met || fsm_left.is_zero()) {
                                       let fsm_dt = if brain.is_done() { fsm_left } else { fsm_rt::min_time(fsm_by, fsm_left) };
                                       world.run(brain, fsm_dt, fsm_by, #place);
                                       fsm_left -= fsm_dt;
                                       fsm_is_met = #until;
                                   }
                                   FsmWorld::expect(fsm_is_met, brain, #text, #place);
                }
            }
            TestStepKind::Run { total, by, until: None } => {
                let (total, by) = (writer.expr(total), writer.expr(by));
                quote!(let (total, by) = (#total, #by); world.run(brain, total, by, #place);)
            }
            TestStepKind::Send(id, fields) => {
                let event =
                    self.public_event(*id, fields.iter().map(|it| writer.expr(it)).collect());
                quote!(let event = #event; brain.send(world, event);)
            }
            TestStepKind::Expect(claim) => {
                let (text, claim) = (self.sources.snippet(claim.span), writer.expr(claim));
                quote!(FsmWorld::expect(#claim, brain, #text, #place);)
            }
            TestStepKind::ExpectCalls(calls) => {
                let calls = calls.iter().map(|(action, arguments)| {
                    let (name, arguments) =
                        (&self.machine.actions[*action].name.text, self.test_arguments(arguments));
                    quote!(fsm_rt::Call(#name, #arguments))
                });
                quote!(let calls = [#(#calls),*]; world.expect_calls(&calls, #place);)
            }
            TestStepKind::ForgetCalls => quote!(world.calls.clear();),
        }
    }

    fn test_arguments(&self, arguments: &[Expr]) -> TokenStream {
        self.recorded(arguments.iter().map(|it| (self.at(ExprContext::Test).expr(it), it.ty)))
    }
}

/// The words of a test's name, as an identifier that no other test of the machine has.
fn function_name(name: &str, taken: &mut HashSet<String>) -> String {
    let name = name.to_lowercase().replace(['\'', '’'], "");
    let words =
        name.split(|it: char| !(it.is_alphanumeric() && unicode_ident::is_xid_continue(it)));
    let mut base = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    if !base.starts_with(unicode_ident::is_xid_start) || base.starts_with("fsm_") {
        base.insert_str(0, "test_");
    }
    let mut name = rust_name::escaped(&base);
    let mut count = 1;
    while !taken.insert(name.clone()) {
        count += 1;
        name = rust_name::escaped(&format!("{base}_{count}"));
    }
    name
}

#[cfg(test)]
mod naming {
    use super::*;

    #[test]
    fn any_name_gives_an_identifier_of_its_own() {
        let mut taken = HashSet::new();
        let names = ["It doesn't flee!", "it doesnt flee", "", "2 hits", "loop", "Бег ½"];
        assert_eq!(
            names.map(|name| function_name(name, &mut taken)),
            ["it_doesnt_flee", "it_doesnt_flee_2", "test_", "test_2_hits", "r#loop", "бег"]
        );
        let spellings = ["\u{AC00}", "\u{1100}\u{1161}", "\u{1100}\u{1161}"];
        assert_eq!(spellings.map(|name| function_name(name, &mut taken)), ["가", "가_2", "가_3"]);
    }
}
