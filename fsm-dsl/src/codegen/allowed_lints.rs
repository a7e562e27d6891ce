//! The lints that generated code is excused from. `tests/strict` holds it to all others.

use proc_macro2::TokenStream;
use quote::quote;

/// rustc's own lints, for code that is printed. It does not report them in a macro's output, where
/// an `allow` would only keep a game from setting them to `forbid`.
pub fn of_text() -> TokenStream {
    quote! {
        #[allow(
            dead_code, invalid_nan_comparisons, irrefutable_let_patterns, nonstandard_style,
            private_interfaces, unknown_lints, unreachable_patterns, unused_assignments,
            unused_comparisons, unused_imports, unused_mut, unused_variables,
            clippy::mixed_attributes_style
        )]
    }
}

/// For the file's names and comments, which are kept as written.
pub fn of_names() -> TokenStream {
    quote! {
        #![allow(
            rustdoc::bare_urls,
            clippy::doc_lazy_continuation, clippy::doc_markdown, clippy::enum_variant_names,
            clippy::upper_case_acronyms
        )]
    }
}

/// All that a machine's module needs.
pub fn of_machine() -> TokenStream {
    let declarations = quote! {
        #![allow(
            clippy::fn_params_excessive_bools, clippy::iter_not_returning_iterator,
            clippy::len_without_is_empty, clippy::new_ret_no_self, clippy::pub_underscore_fields,
            clippy::self_named_constructors, clippy::similar_names, clippy::struct_excessive_bools,
            clippy::struct_field_names, clippy::too_many_arguments, clippy::too_many_lines,
            clippy::used_underscore_binding, clippy::used_underscore_items,
            clippy::wrong_self_convention
        )]
    };
    // Guards and blocks are kept as written too, and have the language's own warnings.
    // rustc reports `unreachable_code` even in a macro's output.
    let rules = quote! {
        #![allow(
            unreachable_code,
            clippy::absurd_extreme_comparisons, clippy::almost_swapped, clippy::approx_constant,
            clippy::assign_op_pattern, clippy::bool_comparison, clippy::collapsible_else_if,
            clippy::collapsible_if, clippy::comparison_chain, clippy::double_comparisons,
            clippy::eq_op, clippy::float_cmp, clippy::if_not_else, clippy::if_same_then_else,
            clippy::ifs_same_cond, clippy::impossible_comparisons, clippy::manual_clamp,
            clippy::manual_midpoint, clippy::manual_range_contains, clippy::match_same_arms,
            clippy::needless_bool, clippy::needless_bool_assign, clippy::needless_ifs,
            clippy::neg_cmp_op_on_partial_ord,
            clippy::neg_multiply, clippy::nonminimal_bool, clippy::overly_complex_bool_expr,
            clippy::redundant_comparisons, clippy::redundant_else, clippy::self_assignment
        )]
    };
    // Each function of a kind has one signature and one shape, however little its state needs.
    let uniformity = quote! {
        #![allow(
            clippy::inline_always, clippy::match_single_binding, clippy::trivially_copy_pass_by_ref,
            clippy::match_wildcard_for_single_variants, clippy::unnecessary_wraps,
            clippy::unused_self
        )]
    };
    [of_names(), declarations, rules, uniformity].into_iter().collect()
}

/// The options' lookups by number have one shape, however few things there are to look up.
pub fn of_extras() -> TokenStream {
    quote! {
        #![allow(
            clippy::get_first, clippy::manual_let_else, clippy::possible_missing_else,
            clippy::single_match, clippy::unreadable_literal
        )]
    }
}

/// The `Brain` of an interface has one shape, however many members there are and however large.
pub fn of_roster() -> TokenStream {
    quote! {
        #![allow(clippy::large_enum_variant, clippy::semicolon_if_nothing_returned)]
    }
}
