//! `PartialEq`, `Hash` and `Debug` for the brain. All three pass over what inactive states left.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use crate::codegen::module::Module;
use crate::codegen::names;
use crate::ir::*;

/// One thing that tells brains apart.
struct Part {
    label: String,
    /// The way to it from a brain.
    access: TokenStream,
    shape: Shape,
    /// It counts only while one of these is active.
    owners: Vec<StateId>,
}

#[derive(Clone, Copy)]
enum Shape {
    Tag,
    /// The child that this state remembers.
    Memory(StateId),
    Clock,
    Plain(Type),
    Optional(Type),
}

fn is_float(ty: Type) -> bool {
    matches!(ty, Type::F32 | Type::Distance | Type::Percent)
}

impl Part {
    fn key(&self, module: &Module, brain: &TokenStream) -> TokenStream {
        let access = &self.access;
        match self.shape {
            Shape::Plain(ty) if is_float(ty) => quote!(fsm_rt::Identity::identity(#brain.#access)),
            Shape::Optional(ty) if is_float(ty) => {
                quote!(#brain.#access.map(fsm_rt::Identity::identity))
            }
            Shape::Plain(ty) => module.numbered_as_written(quote!(#brain.#access), ty),
            Shape::Optional(ty) => {
                let twin = module.twin_fn(ty).into_iter();
                quote!(#brain.#access #(.map(#twin))*)
            }
            Shape::Clock => quote!(#brain.#access.plain().reading()),
            _ => quote!(#brain.#access),
        }
    }
}

impl Module<'_> {
    pub(super) fn identity(&self) -> TokenStream {
        let (brain, text, parts) = (self.brain_name(), &self.machine.name.text, self.parts());
        let (own, other) = (quote!(self), quote!(other));
        let compare = parts.iter().map(|part| {
            let (own, other) = (part.key(self, &own), part.key(self, &other));
            self.if_in_any(&part.owners, quote!(if #own != #other { return false; }))
        });
        let hash = parts.iter().map(|part| {
            let key = part.key(self, &own);
            self.if_in_any(&part.owners, quote!(::core::hash::Hash::hash(&#key, hasher);))
        });
        let show = parts.iter().filter(|part| !matches!(part.shape, Shape::Tag)).map(|part| {
            let Part { label, access, .. } = part;
            let value = match part.shape {
                Shape::Memory(state) => self.name_of_child(state, &quote!(self.#access)),
                _ => quote!(self.#access),
            };
            self.if_in_any(&part.owners, quote!(fields.field(#label, &#value);))
        });
        let host_types = self.program.host_types.ids().map(Type::Host).filter(|&host_type| {
            parts.iter().any(
                |it| matches!(it.shape, Shape::Plain(ty) | Shape::Optional(ty) if ty == host_type),
            ) || self
                .deferrals
                .iter()
                .flat_map(|it| self.fields_of(it))
                .any(|it| it.ty == host_type)
        });
        // Without `for<'a>`, a bound that does not hold is an error at once.
        let host_types = host_types.map(|ty| self.rust_type(ty));
        let bounds = quote!(#(for<'a> #host_types: ::core::hash::Hash),*);
        let of_deferrals = self.deferral_identity(&bounds);
        quote! {
            #of_deferrals

            impl ::core::cmp::PartialEq for #brain {
                fn eq(&self, other: &Self) -> bool { #(#compare)* true }
            }

            impl ::core::hash::Hash for #brain where #bounds {
                fn hash<FsmHasher: ::core::hash::Hasher>(&self, hasher: &mut FsmHasher) {
                    let hasher = &mut fsm_rt::PortableHasher(hasher);
                    #(#hash)*
                }
            }

            #[allow(clippy::missing_fields_in_debug)]
            impl ::core::fmt::Debug for #brain {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    let mut fields = f.debug_struct(#text);
                    fields.field("active", &fsm_rt::Listed(self.active()));
                    #(#show)*
                    fields.finish()
                }
            }
        }
    }

    /// The fields of kept events are compared as vars are.
    fn deferral_identity(&self, bounds: &TokenStream) -> Option<TokenStream> {
        let (mut compare, mut hash) = (Vec::new(), Vec::new());
        for (index, deferral) in (0_u32..).zip(&self.deferrals) {
            let fields = self.fields_of(deferral);
            let [(own, own_keys), (other, other_keys)] = ["own", "other"].map(|side| {
                let (names, keys): (Vec<_>, Vec<_>) = fields
                    .iter()
                    .enumerate()
                    .map(|(index, field)| {
                        let name = format_ident!("fsm_{side}_{index}").into_token_stream();
                        let key = if is_float(field.ty) {
                            quote!(fsm_rt::Identity::identity(#name))
                        } else {
                            self.numbered_as_written(name.clone(), field.ty)
                        };
                        (name, key)
                    })
                    .unzip();
                (self.kept(deferral, &names), keys)
            });
            compare.push(
                quote!((#own, #other) => { #(if #own_keys != #other_keys { return false; })* }),
            );
            hash.push(quote!(#own => {
                hasher.write_u32(#index);
                #(::core::hash::Hash::hash(&#own_keys, hasher);)*
            }));
        }
        let unlike = (self.deferrals.len() > 1).then(|| quote!(_ => return false));
        (!self.deferrals.is_empty()).then(|| quote! {
            impl ::core::cmp::PartialEq for FsmDeferral {
                fn eq(&self, other: &Self) -> bool { match (*self, *other) { #(#compare)* #unlike } true }
            }

            impl ::core::hash::Hash for FsmDeferral where #bounds {
                fn hash<FsmHasher: ::core::hash::Hasher>(&self, hasher: &mut FsmHasher) { match *self { #(#hash)* } }
            }
        })
    }

    /// The tracks come first: once they are equal, the same parts are live in both brains.
    fn parts(&self) -> Vec<Part> {
        let machine = self.machine;
        let mut parts = Vec::new();
        let mut add = |label: String, access, shape, owners: &[StateId]| {
            parts.push(Part { label, access, shape, owners: owners.to_vec() });
        };
        let (always, opaque) = (&[StateId::ROOT], Shape::Plain(Type::U32));
        for track in self.layout.tracks().map(|it| self.track_field(it)) {
            add(String::new(), quote!(#track.tag()), Shape::Tag, always);
        }
        for (id, var) in machine.vars.iter() {
            let (shape, owners) = (Shape::Plain(var.ty), machine.owners_of(var));
            if !owners.is_empty() {
                add(var.name.text.clone(), self.var_field(id), shape, &owners);
            }
        }
        for (id, name) in machine.timers.iter() {
            let timer = self.timer_field(id);
            add(name.text.clone(), quote!(#timer), opaque, always);
        }
        for (id, _) in self.periodic_sensors() {
            let (sensor, kept) = (&machine.sensors[id], self.sensor_name("kept_", id));
            add(
                sensor.name.text.clone(),
                quote!(#kept.answer()),
                Shape::Optional(sensor.ty),
                always,
            );
            add(
                format!("{}_period", sensor.name.text),
                quote!(#kept.period_end()),
                Shape::Clock,
                always,
            );
        }
        for (id, _) in self.layout.states.iter().filter(|(_, state)| state.remembers) {
            let memory = self.memory_field(id);
            let label = format!("history_of_{}", machine.states[id].unique_name);
            add(label, quote!(#memory.tag()), Shape::Memory(id), always);
        }
        for (id, slot) in self.layout.clocks.iter() {
            let clock = names::clock(id);
            add(clock.to_string(), quote!(#clock), Shape::Clock, &slot.owners);
            if slot.phase_bits > 1 {
                add(format!("phase_{}", id.0), quote!(#clock.phase()), opaque, &slot.owners);
            }
        }
        for state in machine.suspendable_states() {
            let still = self.still_field(state);
            add(still.to_string(), quote!(#still), opaque, &[state]);
        }
        if !self.deferrals.is_empty() {
            add("deferred".to_owned(), quote!(deferred), opaque, always);
        }
        if self.draws {
            add("dice".to_owned(), quote!(dice), opaque, always);
        }
        parts
    }

    /// The code for the name of the child of `state` that has this id, or else `-`.
    fn name_of_child(&self, state: StateId, id: &TokenStream) -> TokenStream {
        let name = |child: StateId| Some(self.machine.states[child].unique_name.to_token_stream());
        let name = self.for_child(state, id, name, &quote!("-"));
        quote!(::core::format_args!("{}", #name))
    }

    /// Runs `code` while one of `owners` is active.
    pub(super) fn if_in_any(&self, owners: &[StateId], code: TokenStream) -> TokenStream {
        if owners.contains(&StateId::ROOT) {
            return code;
        }
        let track_of = |&state: &StateId| self.layout.states[state].track;
        let mut owners = owners.to_vec();
        owners.sort_by_key(track_of);
        if owners.first().map(track_of) == owners.last().map(track_of)
            && let Some(&first) = owners.first()
        {
            let (tag, ids) =
                (self.tag(&quote!(self), first), owners.iter().map(|&it| self.ids_within(it)));
            return quote!(if let #(#ids)|* = #tag { #code });
        }
        let tests = owners.chunk_by(|a, b| track_of(a) == track_of(b)).map(|on_track| {
            let (tag, ids) = (
                self.tag(&quote!(self), on_track[0]),
                on_track.iter().map(|&it| self.ids_within(it)),
            );
            quote!(::core::matches!(#tag, #(#ids)|*))
        });
        quote!(if #(#tests)||* { #code })
    }
}
