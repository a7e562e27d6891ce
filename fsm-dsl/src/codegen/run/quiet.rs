//! The table of quiet bounds in `Params`, and the test of it that begins a step.

use std::collections::HashMap;

use fsm_runtime::support::Scale;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::analysis::quiet::{Bound, Constraint, Lane, Limit, QuietBounds};
use crate::codegen::expr::ExprContext;
use crate::codegen::module::Module;
use crate::codegen::names::{self, number};
use crate::ir::*;

/// Up to here each state has rows of its own. A larger machine looks its row up, which takes one
/// more load but keeps `Params` small.
const MOST_OWN_ROWS: usize = 128;
/// Further rows are never quiet. The table is worked out by rustc's slow constant evaluator.
const MOST_SHARED_ROWS: usize = 256;

/// The parts of the generated code that serve the quiet bounds.
pub struct QuietTable {
    /// The type of `Params::fsm_quiet`, and a placeholder for it.
    pub ty: TokenStream,
    pub blank: TokenStream,
    /// Statements that fill it in from the params.
    pub fill: TokenStream,
    /// An expression, in a method of the brain: whether the step can end here.
    pub test: TokenStream,
}

impl Module<'_> {
    pub fn quiet_table(&self) -> Option<QuietTable> {
        let bounds = self.quiet.as_ref()?;
        let constraints: Vec<&Constraint> = bounds.constraints.values().flatten().collect();
        // The alarms have a branch of their own, which is settled before the table is read.
        let alarms = none_due(self.layout.alarms());
        let unless_due = |test| match &alarms {
            Some(alarms) => quote!(let is_silent = #alarms; is_silent && { #test }),
            None => test,
        };
        if bounds.lanes.is_empty() {
            let flags = constraints.iter().map(|it| !it.is_impossible()).collect();
            let test = match self.test_of_flags(bounds, flags, true) {
                Some(test) => unless_due(test),
                None => alarms.clone().unwrap_or(quote!(true)),
            };
            return Some(QuietTable { ty: quote!(()), blank: quote!(()), fill: quote!(), test });
        }
        let mut rows: Vec<_> =
            constraints.iter().map(|constraint| self.row(bounds, constraint)).collect();
        let mut lookup = None;
        if rows.len() > MOST_OWN_ROWS {
            let indexes;
            (rows, indexes) = shared(rows);
            lookup = Some(indexes);
        }
        // With a power of two, a mask stands in for the bounds check.
        let count = rows.len().next_power_of_two();
        let mut first_with = HashMap::new();
        let fill = rows.iter().enumerate().filter_map(|(index, row)| {
            let row = row.as_ref()?;
            let value = match *first_with.entry(row.to_string()).or_insert(index) {
                first if first < index => quote!(self.fsm_quiet[#first]),
                _ => quote!({ let mut builder = fsm_rt::BoxBuilder::new(scales); #row builder.finish() }),
            };
            Some(quote!(self.fsm_quiet[#index] = #value;))
        });
        let scales = bounds.lanes.iter().map(|lane| names::variant(lane.scale(self.machine)));
        let (lanes, length) = (number(bounds.lanes.len()), number(count));
        let test = self.quiet_test(bounds, count, lookup);
        Some(QuietTable {
            ty: quote!([fsm_rt::Quiet<#lanes>; #length]),
            blank: quote!([fsm_rt::Quiet::NEVER; #length]),
            fill: quote!(let scales = [#(fsm_rt::Scale::#scales),*]; #(#fill)*),
            test: unless_due(test),
        })
    }

    /// The code for whether a step is quiet whatever the host says, if many are. It has no branch.
    pub(super) fn waiting_test(&self) -> Option<TokenStream> {
        let bounds = self.quiet.as_ref()?;
        let rows = self.test_of_flags(bounds, bounds.waiting_rows(self.machine)?, false);
        Some(match (none_due(self.layout.alarms()), rows) {
            (Some(alarms), Some(rows)) => quote!(let is_quiet = { #rows }; is_quiet & #alarms),
            (alarms, rows) => alarms.or(rows).unwrap_or(quote!(true)),
        })
    }

    /// Looks each track's row up in a table that is the same for all params, unless all are quiet.
    fn test_of_flags(
        &self,
        bounds: &QuietBounds,
        mut flags: Vec<bool>,
        reads_inputs: bool,
    ) -> Option<TokenStream> {
        let mut states = self.machine.states.values().zip(flags.chunks(1 << bounds.switches.len()));
        if states.all(|(state, flags)| state.kind == StateKind::Compound || !flags.contains(&false))
        {
            return None;
        }
        flags.resize(flags.len().next_power_of_two(), false);
        let (count, rows) = (number(flags.len()), self.own_rows(bounds, reads_inputs));
        Some(quote! {
            let flags = &[#(#flags),*];
            let mut is_quiet = true;
            #(is_quiet &= flags[#rows % #count];)*
            is_quiet
        })
    }

    /// For each track, the code for the index of its constraint.
    fn own_rows(&self, bounds: &QuietBounds, reads_inputs: bool) -> Vec<TokenStream> {
        let own_row = |track: TrackId| {
            let field = self.track_field(track);
            let (start, switches) = match &bounds.switches[..] {
                [Lane::Clock(ClockId(0)), rest @ ..] if self.packs_tag && track == TrackId(0) => {
                    (quote!(self.#field.tag_and_sign()), rest)
                }
                all => (quote!(usize::from(self.#field.tag())), all),
            };
            switches.iter().fold(start, |row, &switch| {
                let is_on = match switch {
                    Lane::Clock(id) => {
                        let clock = names::clock(id);
                        quote!(!self.#clock.is_due())
                    }
                    Lane::Input(_) if !reads_inputs => quote!(false),
                    Lane::Input(_) | Lane::Var(_) | Lane::Timer(_) => {
                        let key = self.key(bounds, switch);
                        quote!(#key != 0)
                    }
                };
                quote!(fsm_rt::with_switch(#row, #is_on))
            })
        };
        self.layout.tracks().map(own_row).collect()
    }

    fn quiet_test(
        &self,
        bounds: &QuietBounds,
        row_count: usize,
        lookup: Option<Vec<usize>>,
    ) -> TokenStream {
        let keys = bounds.lanes.iter().map(|&lane| self.key(bounds, lane));
        let rows = self.own_rows(bounds, true).into_iter().map(|own| {
            let index = if lookup.is_some() { quote!(usize::from(ROWS[#own])) } else { own };
            let (lanes, count) = ((0..bounds.lanes.len()).map(number), number(row_count));
            quote!(let row = &table[#index % #count]; #(is_quiet &= row.contains(#lanes, keys[#lanes]);)*)
        });
        let rows: TokenStream = rows.collect();
        let lookup = lookup.map(|indexes| {
            let (length, indexes) = (number(indexes.len()), indexes.into_iter().map(number));
            quote!(static ROWS: [u8; #length] = [#(#indexes),*];)
        });
        quote! {
            #lookup
            let (table, keys) = (&Host::params(host).fsm_quiet, [#(#keys),*]);
            let mut is_quiet = true;
            #rows
            is_quiet
        }
    }

    /// The code for a lane's key.
    fn key(&self, bounds: &QuietBounds, lane: Lane) -> TokenStream {
        let value = match lane {
            Lane::Clock(id) => {
                let clock = names::clock(id);
                // A row for a clock that is not due has no use for its reading.
                return match bounds.switches.contains(&lane) {
                    true => quote!(fsm_rt::due_clock_key(self.#clock)),
                    false => quote!(fsm_rt::clock_key(self.#clock)),
                };
            }
            Lane::Timer(id) => {
                let timer = self.timer_field(id);
                quote!(self.#timer.remaining())
            }
            Lane::Var(id) => {
                let field = self.var_field(id);
                quote!(self.#field)
            }
            Lane::Input(id) => {
                let method = self.host_method(&self.machine.inputs[id].name);
                quote!(#method(host))
            }
        };
        match (lane.scale(self.machine), lane.ty(self.machine)) {
            (Scale::Signed, _) => quote!(fsm_rt::signed_key(#value)),
            (Scale::Time, _) => quote!(fsm_rt::time_key(#value)),
            (Scale::Float, Type::Percent) => quote!(fsm_rt::float_key(#value.get())),
            (Scale::Float, _) => quote!(fsm_rt::float_key(#value)),
            (Scale::Magnitude, _) => quote!(#value.to_bits()),
            (Scale::Unsigned, Type::U32) => value,
            (Scale::Unsigned, Type::Bool) => quote!(u32::from(#value)),
            (Scale::Unsigned, ty) => {
                let value = self.numbered_as_written(value, ty);
                quote!(#value as u32)
            }
        }
    }

    /// Statements that narrow `builder`, unless nothing would be left.
    fn row(&self, bounds: &QuietBounds, constraint: &Constraint) -> Option<TokenStream> {
        (!constraint.is_impossible()).then(|| self.narrow(bounds, constraint))
    }

    fn narrow(&self, bounds: &QuietBounds, constraint: &Constraint) -> TokenStream {
        let writer = self.at(ExprContext::Params);
        match constraint {
            Constraint::Impossible => quote!(builder.close();),
            Constraint::All(constraints) => {
                constraints.iter().map(|constraint| self.narrow(bounds, constraint)).collect()
            }
            Constraint::If { tuning, is, then } => {
                let (tuning, then) = (writer.expr(tuning), self.narrow(bounds, then));
                if *is { quote!(if #tuning { #then }) } else { quote!(if !(#tuning) { #then }) }
            }
            &Constraint::Bound(Bound { lane, comparison, limit, factor }) => {
                let lane = bounds.lanes.iter().position(|&it| it == lane).map(number);
                let factor = names::digits(factor);
                let (side, limit) = (names::variant(comparison), self.limit(limit));
                quote!(builder.narrow(#lane, #factor, fsm_rt::Side::#side, #limit);)
            }
        }
    }

    /// As an `f64`, in the manner of [`Value::as_f64`].
    fn limit(&self, limit: Limit) -> TokenStream {
        let expr = match limit {
            Limit::Tuning(expr) => match expr.constant() {
                Some(value) => return self.limit(Limit::Constant(value.as_f64())),
                None => expr,
            },
            Limit::Constant(value) => return self.value(Value::F64(value), Type::F64),
        };
        let code = self.numbered_as_written(self.at(ExprContext::Params).expr(expr), expr.ty);
        match expr.ty {
            Type::F64 => code,
            Type::Bool | Type::Enum(_) => quote!(fsm_rt::u32_to_f64((#code) as u32)),
            Type::I32
            | Type::U32
            | Type::F32
            | Type::Distance
            | Type::Time
            | Type::Percent
            | Type::Host(_) => {
                let cast = format_ident!("{}_to_f64", self.program.type_name(expr.ty));
                quote!(fsm_rt::#cast(#code))
            }
        }
    }
}

/// The condition that none of `clocks` is due, if there are any. It has no branch.
pub(super) fn none_due(clocks: impl Iterator<Item = ClockId>) -> Option<TokenStream> {
    let clocks: Vec<_> = clocks.map(names::clock).collect();
    (!clocks.is_empty()).then(|| quote!(#(!self.#clocks.is_due())&*))
}

/// The distinct rows, and the index among them of each of `rows`.
fn shared(rows: Vec<Option<TokenStream>>) -> (Vec<Option<TokenStream>>, Vec<usize>) {
    let mut distinct = vec![None];
    let mut index_of = HashMap::new();
    let indexes = rows.into_iter().map(|row| {
        let Some(row) = row else { return 0 };
        *index_of.entry(row.to_string()).or_insert_with(|| {
            if distinct.len() == MOST_SHARED_ROWS {
                return 0;
            }
            distinct.push(Some(row));
            distinct.len() - 1
        })
    });
    let indexes = indexes.collect();
    (distinct, indexes)
}
