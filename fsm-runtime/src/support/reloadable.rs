//! What `fsm!` implements for a machine when it is asked for `#[live]`.

use core::any::Any;
use core::fmt::Debug;
use core::marker::PhantomData;

use super::{Reflect, Signature, StateOf, ValueOf};
use crate::trace::Tracer;

/// A file as it was when the game was built.
pub struct BuiltFile {
    pub name: &'static str,
    pub path: &'static str,
    pub text: &'static str,
    /// Each import as it is written, and the place of its file among the others.
    pub imports: &'static [(&'static str, usize)],
}

/// It needs no cargo feature, so the option can stay in a build that ships.
#[diagnostic::on_unimplemented(
    message = "`{Self}` was not compiled for hot reload",
    note = "ask for it at the call, as in `fsm!(#[live] \"src/guard.fsm\")`"
)]
pub trait Reloadable: Reflect {
    type State: StateOf<Self> + 'static;
    type Vars: Copy + PartialEq + Debug;

    /// Each file that was read.
    const FSM_FILES: &'static [BuiltFile];
    /// The files that the call named: the path by which it reached each, and its place above.
    const FSM_ROOTS: &'static [(&'static str, usize)];
    const FSM_INPUTS: &'static [Signature];
    const FSM_SENSORS: &'static [Signature];
    const FSM_ACTIONS: &'static [Signature];

    /// The name and the Rust text of each host type that `HostValue` holds.
    const FSM_HOST_TYPES: &'static [(&'static str, &'static str)];
    const FSM_LEAVES: &'static [Self::State];
    /// Which of those the machine can start in.
    const FSM_INITIAL_LEAF: usize;

    /// The `Default` of one of `FSM_HOST_TYPES`, if it has one.
    fn fsm_default(host_type: usize) -> Option<Self::HostValue>;

    fn fsm_as_any(value: &mut Self::HostValue) -> &mut dyn Any;

    fn fsm_blank_vars() -> Self::Vars;

    /// A top-level var, by its place in the schema.
    fn fsm_var(vars: &Self::Vars, index: usize) -> Option<ValueOf<Self>>;

    fn fsm_set_var(vars: &mut Self::Vars, index: usize, value: ValueOf<Self>) -> Option<()>;
}

/// Calls the methods of a host by number. `None` means that the values do not fit the method.
#[diagnostic::on_unimplemented(message = "`{H}` does not implement the `Host` of `{Self}`")]
pub trait ReloadableWith<H: ?Sized>: Reloadable {
    fn fsm_params(host: &H) -> &Self::Params;
    fn fsm_input(host: &H, index: usize) -> Option<ValueOf<Self>>;
    fn fsm_sense(host: &mut H, index: usize, values: &[ValueOf<Self>]) -> Option<ValueOf<Self>>;
    fn fsm_act(host: &mut H, index: usize, values: &[ValueOf<Self>]) -> Option<()>;
    fn fsm_roll(host: &mut H) -> Option<f32>;
    fn fsm_tracer(host: &mut H) -> Option<&mut dyn Tracer>;
}

/// Marks a reloadable machine that has no `parallel`, and so has one active leaf.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has a `parallel`, so it can be in several states",
    note = "use `active()` or `is_in(…)`"
)]
pub trait OneLeaf {}

/// Finds out whether a type has a `Default`: on `Probe<T>`, the inherent function hides that of
/// [`NoDefault`] wherever its bound holds.
pub struct Probe<T>(PhantomData<T>);

impl<T: Default> Probe<T> {
    pub fn default_value() -> Option<T> {
        Some(T::default())
    }
}

pub trait NoDefault<T> {
    fn default_value() -> Option<T> {
        None
    }
}

impl<T> NoDefault<T> for Probe<T> {}
