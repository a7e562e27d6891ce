//! A version's params for one agent: the file's defaults and variants as they are now, under the
//! values that the game has set itself.

use fsm_interpreter::Params;
use fsm_runtime::support::Reloadable;

use crate::setting::Setting;
use crate::version::Version;

#[derive(Clone)]
pub(crate) struct Tuning {
    pub params: Params,
    variant: Option<usize>,
    settings: Vec<Setting>,
}

impl Tuning {
    /// Without `built`, the defaults.
    pub fn new<M: Reloadable>(version: &Version, built: Option<&M::Params>) -> Self {
        let variant = built.and_then(M::fsm_variant);
        let settings: Vec<_> = built.into_iter().flat_map(Setting::of_params::<M>).collect();
        let mut given = version.machine().params.map(|_| None);
        for (id, value) in settings.iter().filter_map(|it| version.param_of::<M>(it)) {
            given[id] = Some(value);
        }
        let own_variant = variant.and_then(|index| version.bindings.variants[index]);
        let values = version.machine().param_values(own_variant, |id| given[id]);
        Self { params: version.interpreter.params(values), variant, settings }
    }

    pub fn is_for<M: Reloadable>(&self, built: &M::Params) -> bool {
        self.variant == M::fsm_variant(built)
            && Setting::of_params::<M>(built).eq(self.settings.iter().copied())
    }
}
