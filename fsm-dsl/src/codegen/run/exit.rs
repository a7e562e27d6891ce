//! Leaving states. `fsm_clear_S` leaves those inside `S`, and `fsm_leave_S` then `S` as well.
//! Where `S` itself has no block to run, it is left in place.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::module::Module;
use crate::ir::*;

impl Module<'_> {
    pub(super) fn exit_fns(&self) -> TokenStream {
        let mut functions = TokenStream::new();
        for id in self.machine.states.ids().filter(|&id| self.moves.has_leaving[id]) {
            let method = |verb, body| self.method(&self.state_fn(verb, id), &quote!(), None, &body);
            functions.extend(self.has_clearing(id).then(|| method("clear", self.clearing(id))));
            functions.extend(self.has_leave_fn(id).then(|| method("leave", self.leaving(id))));
        }
        functions
    }

    pub fn leave(&self, id: StateId) -> TokenStream {
        let (leave, context) = (self.state_fn("leave", id), self.context());
        let outer = self.machine.states[id].parent.unwrap_or(id);
        if self.has_leave_fn(id) {
            quote!(self.#leave(#context);)
        } else if self.moves.has_leaving[id] {
            self.leaving(id)
        } else {
            self.trace_exits_inside(outer)
        }
    }

    pub(super) fn clear(&self, id: StateId) -> Option<TokenStream> {
        let (clear, context) = (self.state_fn("clear", id), self.context());
        let only_traces =
            || (!self.machine.states[id].is_leaf()).then(|| self.trace_exits_inside(id));
        self.has_clearing(id).then(|| quote!(self.#clear(#context);)).or_else(only_traces)
    }

    fn has_leave_fn(&self, id: StateId) -> bool {
        let State { exit, deferrals, .. } = &self.machine.states[id];
        !(exit.is_empty() && deferrals.is_empty())
    }

    fn has_clearing(&self, id: StateId) -> bool {
        self.moves.has_leaving[id]
            && self.machine.states[id].children.iter().any(|&it| self.moves.has_leaving[it])
    }

    fn leaving(&self, id: StateId) -> TokenStream {
        let (clear, block) = (self.clear(id), self.block(&self.machine.states[id].exit));
        let track = self.track_field(self.layout.states[id].track);
        let tag = self.moves.tag_after_exit[id].map(|outer| self.id(outer)).into_iter();
        let trace = self.trace_exit(id);
        let still = self.machine.is_suspendable(id).then(|| self.still_field(id)).into_iter();
        let release = self.release_events(id);
        quote!(#clear #block #release #(self.#still = false;)* #(self.#track.set_tag(#tag);)* #trace)
    }

    fn clearing(&self, id: StateId) -> TokenStream {
        let state = &self.machine.states[id];
        if state.kind == StateKind::Parallel {
            return state.children.iter().rev().map(|&region| self.leave(region)).collect();
        }
        let leave = |child| self.moves.has_leaving[child].then(|| self.leave(child));
        let (tag, trace) = (self.tag(&quote!(self), id), self.trace_exits_inside(id));
        self.for_child(id, &tag, leave, &quote!(#trace))
    }
}
