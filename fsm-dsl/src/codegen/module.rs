//! One machine's module, and the facts about the machine that all its parts need.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::names::number;
use super::plan::{CallPlan, EventPlan, MovePlan};
use super::routes::Routes;
use super::{Options, allowed_lints};
use crate::analysis::quiet::QuietBounds;
use crate::analysis::watch::Watches;
use crate::ir::*;

use crate::source::Sources;

/// Up to here a machine's functions are inlined into one another. In a larger machine that makes
/// one huge function, which takes minutes to optimise.
const MOST_STATES_INLINED: usize = 64;

pub struct Module<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub machine: &'a Machine,
    /// Made only for tests, with a string in place of each host type.
    pub is_test_copy: bool,
    pub options: Options,
    /// False only for `fsm expand --no-tracing`.
    pub traces: bool,
    /// Whether people read the code. Only they gain by a constant for each state's id.
    pub is_printed: bool,
    pub layout: Layout,
    pub routes: Routes,
    pub quiet: Option<QuietBounds<'a>>,
    pub watches: Watches<'a>,
    pub moves: MovePlan,
    pub call: CallPlan,
    /// Whether track 0 lives in the spare bits of clock 0.
    pub packs_tag: bool,
    pub hands_on_overshoot: bool,
    pub events: EventPlan,
    pub draws: bool,
    /// Those without arguments that some expression asks.
    pub reused_sensors: Vec<SensorId>,
    pub periodic_sensors: Vec<SensorId>,
    /// In the order in which an event comes to them.
    pub deferrals: Vec<Deferral>,
    /// Whether more than an `Event` can be queued.
    pub has_signal_type: bool,
}

impl<'a> Module<'a> {
    pub fn new(
        program: &'a Program,
        sources: &'a Sources,
        machine: &'a Machine,
        is_test_copy: bool,
        options: Options,
        traces: bool,
    ) -> Self {
        let layout = Layout::compiled(machine, options.serde);
        let routes = Routes::of(machine, &layout);
        Self {
            program,
            sources,
            machine,
            is_test_copy,
            options,
            traces,
            is_printed: true,
            call: CallPlan::of(machine, &routes),
            routes,
            events: EventPlan::of(machine, &layout, machine.states.len() <= MOST_STATES_INLINED),
            quiet: QuietBounds::with_ticks(machine, &layout),
            watches: Watches::of(machine, &layout),
            moves: MovePlan::of(machine, &layout),
            packs_tag: layout.clocks.values().next().is_some_and(|slot| {
                machine.states.len() << slot.phase_bits <= 1 << fsm_runtime::support::SPARE_BITS
            }),
            layout,

            hands_on_overshoot: machine.rules.values().any(|rule| machine.hands_on_overshoot(rule)),
            // An edit may add a draw, and each saved agent must then still have dice of its own.
            draws: machine.draws() || options.serde,
            reused_sensors: machine.reused_sensors(),
            periodic_sensors: machine.periodic_sensors(),
            deferrals: machine.deferrals(),
            has_signal_type: machine.events.values().any(|event| event.is_private)
                || machine.has_completions(),
        }
    }

    pub fn body(&self, runtime: &TokenStream, tests: &[&Test]) -> TokenStream {
        let (api, run, tests) = (self.api(), self.run(), self.tests(tests));
        let (trace, lints) = (self.traces.then(|| self.trace_items()), allowed_lints::of_machine());
        let extras = self.extras();
        let extra_lints = self.has_extras().then(allowed_lints::of_extras);
        let types = self.types_import();
        quote! {
            #lints #extra_lints

            use ::core::convert::From as _;
            use #runtime::support as fsm_rt;
            #types

            #api #run #trace #extras #tests
        }
    }

    pub fn types_import(&self) -> Option<TokenStream> {
        let has_types = !(self.program.enums.is_empty() && self.program.host_types.is_empty());
        has_types.then(|| quote! { use super::fsm_types; })
    }

    pub fn is_small(&self) -> bool {
        self.machine.states.len() <= MOST_STATES_INLINED
    }

    /// The attribute of a private function.
    pub fn inlining(&self) -> TokenStream {
        if self.is_small() { quote!(#[inline]) } else { quote!(#[inline(never)]) }
    }

    pub fn ticks(&self) -> bool {
        self.machine.states.values().any(|state| !state.tick.is_empty())
    }

    /// Whether a crowd has a loop for each state. `step` and the outermost turn are then always
    /// inlined, so that each loop keeps only its own arm.
    pub fn has_state_loops(&self) -> bool {
        self.ticks() && self.machine.states.len() <= fsm_runtime::support::MOST_STATE_LOOPS
    }

    /// The attribute of the public functions that such a loop calls.
    pub fn step_inlining(&self) -> TokenStream {
        self.inlining_if(self.has_state_loops())
    }

    /// A debug build would only be slowed by being forced to inline.
    pub fn inlining_if(&self, always: bool) -> TokenStream {
        match always {
            true => quote!(#[cfg_attr(not(debug_assertions), inline(always))]),
            false => quote!(#[inline]),
        }
    }

    pub fn id(&self, state: StateId) -> TokenStream {
        if state == StateId::ROOT || !self.is_printed {
            return number(state.index()).into_token_stream();
        }
        let name = self.state_name(state);
        quote!(fsm_at::#name)
    }

    /// The pattern for the ids of a state and all inside it.
    pub fn ids_within(&self, state: StateId) -> TokenStream {
        let last = self.machine.states[state].last;
        let (first_id, last_id) = (self.id(state), self.id(last));
        if last == state { first_id } else { quote!(#first_id..=#last_id) }
    }

    pub fn depth(&self, state: StateId) -> proc_macro2::Literal {
        number(self.machine.states[state].depth.into())
    }

    /// What `brain` holds on the track of `state`.
    pub fn tag(&self, brain: &TokenStream, state: StateId) -> TokenStream {
        let track = self.track_field(self.layout.states[state].track);
        quote!(#brain.#track.tag())
    }

    pub fn is_active(&self, brain: &TokenStream, state: StateId) -> TokenStream {
        let (tag, ids) = (self.tag(brain, state), self.ids_within(state));
        match state {
            StateId::ROOT => quote!(true),
            _ => quote!(::core::matches!(#tag, #ids)),
        }
    }

    pub fn is_done(&self, brain: &TokenStream, state: StateId) -> TokenStream {
        let test = self.state_fn("is_done", state);
        if self.machine.can_be_done(state) { quote!(#brain.#test()) } else { quote!(false) }
    }

    /// The code that `arm` has for the child of `state` in which the id `subject` lies, or else
    /// `otherwise`. Each is the inside of a block.
    pub fn for_child(
        &self,
        state: StateId,
        subject: &TokenStream,
        arm: impl Fn(StateId) -> Option<TokenStream>,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let children = self.machine.states[state].children.iter();
        let arms = children.filter_map(|&child| Some((self.ids_within(child), arm(child)?)));
        select(subject, &arms.collect::<Vec<_>>(), otherwise)
    }
}

/// A `match` of patterns and the insides of blocks, or less where less will do.
pub fn select(
    subject: &TokenStream,
    arms: &[(TokenStream, TokenStream)],
    otherwise: &TokenStream,
) -> TokenStream {
    match arms {
        [] => otherwise.clone(),
        [(pattern, code)] => {
            let otherwise = (!otherwise.is_empty()).then(|| quote!(else { #otherwise }));
            quote!(if let #pattern = #subject { #code } #otherwise)
        }
        _ => {
            let arms = arms.iter().map(|(pattern, code)| quote!(#pattern => { #code }));
            quote!(match #subject { #(#arms)* _ => { #otherwise } })
        }
    }
}
