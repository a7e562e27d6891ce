//! The `fsm!` macro. Games reach it through the `fsm-lang` crate, which documents it.
#![warn(missing_docs)]

mod cache;
mod expand;
mod files;
mod holes;
mod inline;
mod input;
#[cfg(feature = "prove")]
mod prove;
mod rebuild;
mod report;
mod rustc;

use proc_macro::TokenStream;
use quote::quote;

/// Compiles `.fsm` files, or inline text, to Rust.
///
/// This is `fsm_lang::fsm!` for a crate that depends on `fsm-macros` and `fsm-runtime` directly.
///
/// ```
/// fsm_macros::fsm! {
///     machine Fuse {
///         state Burning { after 3s -> Spent; }
///         final Spent;
///     }
/// }
///
/// struct Bomb;
/// impl fuse::Host for Bomb {}
///
/// fn main() {
///     let mut fuse = fuse::Fuse::start(&mut Bomb, 0);
///     fuse.step(&mut Bomb, fsm_runtime::Time::from_millis(3000));
///     assert!(fuse.is_done());
/// }
/// ```
#[proc_macro]
pub fn fsm(input: TokenStream) -> TokenStream {
    expand::expand(input, &quote!(::fsm_runtime), false).into()
}

/// [`fsm!`] with a first token that names the runtime's crate. `fsm-lang` passes its `$crate`,
/// which holds under whatever name a game gives the dependency.
#[doc(hidden)]
#[proc_macro]
pub fn fsm_with_runtime(input: TokenStream) -> TokenStream {
    with_runtime(input, false)
}

/// The same for a game that has the feature `record`.
#[doc(hidden)]
#[proc_macro]
pub fn fsm_with_recorder(input: TokenStream) -> TokenStream {
    with_runtime(input, true)
}

fn with_runtime(input: TokenStream, record: bool) -> TokenStream {
    let mut tokens = input.into_iter();
    let runtime = TokenStream::from_iter(tokens.next());
    expand::expand(tokens.collect(), &runtime.into(), record).into()
}
