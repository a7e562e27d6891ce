//! A version's params for one agent: the file's defaults and variants as they are now, under the
//! values that the game has set itself.

use fsm_dsl::ir::{ParamId, Table, Value, VariantId};
use fsm_interpreter::Params;
use fsm_runtime::support::Reloadable;

use crate::version::Version;

#[derive(Clone)]
pub(crate) struct Tuning {
    pub params: Params,
    variant: Option<VariantId>,
    given: Table<ParamId, Option<Value>>,
}

impl Tuning {
    /// Without `built`, the defaults.
    pub fn new<M: Reloadable>(version: &Version, built: Option<&M::Params>) -> Self {
        let machine = version.machine();
        let variant = built.and_then(|built| variant::<M>(version, built));
        let given: Table<_, _> =
            machine.params.ids().map(|id| given::<M>(version, built?, id)).collect();
        let params = version.interpreter.params(machine.param_values(variant, |id| given[id]));
        Self { params, variant, given }
    }

    pub fn is_for<M: Reloadable>(&self, version: &Version, built: &M::Params) -> bool {
        self.variant == variant::<M>(version, built)
            && self.given.iter().all(|(id, value)| *value == given::<M>(version, built, id))
    }
}

fn variant<M: Reloadable>(version: &Version, built: &M::Params) -> Option<VariantId> {
    *version.bindings.variants.get(M::fsm_variant(built))?
}

fn given<M: Reloadable>(version: &Version, built: &M::Params, id: ParamId) -> Option<Value> {
    let index = version.bindings.params[id].filter(|&index| M::fsm_is_given(built, index))?;
    let value = M::fsm_param(built, index)?.try_map_host(|_| None)?;
    Some(Value::from_dynamic(value, version.machine().params[id].ty))
}
