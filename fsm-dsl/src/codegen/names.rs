//! Identifiers and literals.
//!
//! What is private ends in its id or begins with `fsm_`, so no name of the user's can meet it.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::module::Module;
use crate::ir::*;
use crate::rust_name;

pub fn ident(rust: &str) -> Ident {
    match rust.strip_prefix("r#") {
        Some(word) => Ident::new_raw(word, Span::call_site()),
        None => Ident::new(rust, Span::call_site()),
    }
}

pub fn of(symbol: &Symbol) -> Ident {
    ident(&rust_name::escaped(&symbol.text))
}

pub fn brain(machine: &Machine) -> Ident {
    ident(&rust_name::brain(&machine.name.text))
}

pub fn module(machine: &Machine) -> Ident {
    ident(&rust_name::module(&machine.name.text))
}

pub fn host_type(host_type: &HostType) -> Ident {
    format_ident!("FsmType{}", host_type.name.text)
}

pub fn setter(param: &Param) -> Ident {
    ident(&rust_name::setter(&param.name.text))
}

pub fn variant_constant(variant: &Variant) -> Ident {
    ident(&rust_name::variant_constant(&variant.name.text))
}

/// The name of a variant without fields, of one of the runtime's enums.
pub fn variant(variant: impl std::fmt::Debug) -> Ident {
    ident(&format!("{variant:?}"))
}

/// A local for each of `fields`, whose own names could meet `host`.
pub fn positional(fields: &[Field]) -> Vec<TokenStream> {
    (0..fields.len()).map(|index| format_ident!("fsm_{index}").into_token_stream()).collect()
}

pub fn number(value: usize) -> Literal {
    Literal::u64_unsuffixed(value as u64)
}

pub fn place(place: fsm_runtime::support::StateInfo) -> TokenStream {
    let [parent, last, track] = [place.parent, place.last, place.track].map(|it| number(it.into()));
    quote!(fsm_rt::StateInfo::new(#parent, #last, #track))
}

/// A finite number that is not negative, with long runs of digits in threes: `1_008_000`.
pub fn digits(number: impl std::fmt::Debug) -> Literal {
    let text = format!("{number:?}");
    let (mantissa, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    let (whole, fraction) = mantissa.split_at(mantissa.find('.').unwrap_or(mantissa.len()));
    let is_long = whole.len() > 5 || fraction.len() > 6;
    let mut grouped = String::new();
    for (index, digit) in mantissa.char_indices() {
        let begins_group = match index.checked_sub(whole.len()) {
            None => index > 0 && (whole.len() - index) % 3 == 0,
            Some(place) => place > 1 && place % 3 == 1,
        };
        grouped.extend((is_long && begins_group).then_some('_'));
        grouped.push(digit);
    }
    (grouped + exponent).parse().expect("a number is a literal")
}

pub fn some() -> TokenStream {
    quote!(::core::option::Option::Some)
}

pub fn none() -> TokenStream {
    quote!(::core::option::Option::None)
}

pub fn clock(id: ClockId) -> Ident {
    format_ident!("clock_{}", id.0)
}

fn numbered(prefix: &str, symbol: &Symbol, id: impl Id) -> Ident {
    format_ident!("{prefix}{}_{}", symbol.text, id.index())
}

impl Module<'_> {
    pub fn brain_name(&self) -> Ident {
        brain(self.machine)
    }

    pub fn state_name(&self, state: StateId) -> Ident {
        ident(&rust_name::escaped(&self.machine.states[state].unique_name))
    }

    /// The function of kind `verb` for a state: `fsm_enter_Chase`.
    pub fn state_fn(&self, verb: &str, state: StateId) -> Ident {
        match state {
            StateId::ROOT => format_ident!("fsm_{verb}"),
            _ => format_ident!("fsm_{verb}_{}", self.machine.states[state].unique_name),
        }
    }

    pub fn choice_name(&self, prefix: &str, id: ChoiceId) -> Ident {
        numbered(prefix, &self.machine.choices[id].name, id)
    }

    pub fn sensor_name(&self, prefix: &str, id: SensorId) -> Ident {
        format_ident!("{prefix}{}", self.machine.sensors[id].name.text)
    }

    pub fn local_name(&self, id: LocalId) -> Ident {
        numbered("", &self.machine.locals[id].name, id)
    }

    pub fn private_event_name(&self, id: EventId) -> Ident {
        numbered("", &self.machine.events[id].name, id)
    }

    pub fn timer_field(&self, id: TimerId) -> Ident {
        numbered("timer_", &self.machine.timers[id], id)
    }

    pub fn memory_field(&self, state: StateId) -> Ident {
        format_ident!("memory_{}", self.machine.states[state].unique_name)
    }

    pub fn param_field(&self, id: ParamId) -> Ident {
        match &self.machine.params[id] {
            Param { name, is_public: true, .. } => ident(&rust_name::getter(&name.text)),
            _ => format_ident!("fsm_derived_{}", id.0),
        }
    }

    /// The path from the brain.
    pub fn var_field(&self, id: VarId) -> TokenStream {
        let var = &self.machine.vars[id];
        if var.state == StateId::ROOT {
            let name = of(&var.name);
            return quote!(vars.#name);
        }
        let name = numbered("var_", &var.name, id);
        quote!(#name)
    }

    pub fn track_field(&self, track: TrackId) -> Ident {
        match track {
            TrackId(0) if self.packs_tag => clock(ClockId(0)),
            _ => format_ident!("track_{}", track.0),
        }
    }

    pub fn rust_type(&self, ty: Type) -> TokenStream {
        let is_text = self.is_test_copy && matches!(ty, Type::Host(_));
        if is_text { quote!(&'static str) } else { rust_type(self.program, ty) }
    }
}

pub fn rust_type(program: &Program, ty: Type) -> TokenStream {
    match ty {
        Type::Bool => quote!(bool),
        Type::I32 => quote!(i32),
        Type::U32 => quote!(u32),
        Type::F32 | Type::Distance => quote!(f32),
        Type::F64 => quote!(f64),
        Type::Time => quote!(fsm_rt::Time),
        Type::Percent => quote!(fsm_rt::Percent),
        Type::Enum(id) => {
            let declared = &program.enums[id];
            let name = declared.host.as_ref().map_or_else(|| of(&declared.name), host_type);
            quote!(fsm_types::#name)
        }
        Type::Host(id) => {
            let name = host_type(&program.host_types[id]);
            quote!(fsm_types::#name)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::digits;

    #[test]
    fn long_numbers_are_grouped() {
        let literals = [
            digits(99_999),
            digits(1_008_000),
            digits(0.123_456_7),
            digits(123_456.5),
            digits(1.234_567e-40),
        ];
        assert_eq!(
            literals.map(|literal| literal.to_string()),
            ["99999", "1_008_000", "0.123_456_7", "123_456.5", "1.234_567e-40"]
        );
    }
}
