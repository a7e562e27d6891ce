//! A value that the game has given to a param or a var, which no edit may drop.

use fsm_dsl::ir::{ParamId, Value, VarId};
use fsm_runtime::support::{Dynamic, Reloadable, Slot, Type};

use crate::version::Version;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Setting {
    pub target: Target,
    /// An enum's variant is one of the build's.
    pub value: Dynamic<()>,
}

/// A place in one of the lists of the built machine.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Param(usize),
    Var(usize),
}

impl Setting {
    pub fn of_params<M: Reloadable>(params: &M::Params) -> impl Iterator<Item = Self> {
        (0..M::FSM_PARAMS.len()).filter_map(|index| {
            let value = M::fsm_given(params, index)?.map_host(drop);
            Some(Self { target: Target::Param(index), value })
        })
    }

    /// Whether a version that can hold the one can hold the other.
    pub fn is_like(&self, other: &Self) -> bool {
        self.target == other.target
            && (self.value == other.value || !matches!(self.value, Dynamic::Variant(_)))
    }

    fn slot<M: Reloadable>(&self) -> (&'static str, &'static Slot<&'static str>) {
        match self.target {
            Target::Param(index) => ("param", &M::FSM_PARAMS[index]),
            Target::Var(index) => ("var", &M::FSM_SCHEMA.vars[index]),
        }
    }
}

impl Version {
    /// The param that a setting gives a value to, and that value, if this version can hold it.
    pub fn param_of<M: Reloadable>(&self, setting: &Setting) -> Option<(ParamId, Value)> {
        let Target::Param(index) = setting.target else { return None };
        let id = self.bindings.params[index]?;
        let ty = self.machine().params[id].ty;
        let value =
            self.convert(setting.value, &M::FSM_PARAMS[index].ty, &self.program.saved_type(ty))?;
        Some((id, Value::from_dynamic(value.try_map_host(|()| None)?, ty)))
    }

    /// The same for a value of the built var at `index`.
    pub fn var_of<M: Reloadable, X>(
        &self,
        index: usize,
        value: Dynamic<X>,
    ) -> Option<(VarId, Dynamic<X>)> {
        let id = self.bindings.vars[index]?;
        let own = &self.schema.vars[id.0 as usize].ty;
        Some((id, self.convert(value, &M::FSM_SCHEMA.vars[index].ty, own)?))
    }

    /// The error says which of `settings` this version cannot hold.
    pub fn check<M: Reloadable>(&self, settings: &[Setting]) -> Result<(), String> {
        let is_lost = |setting: &&Setting| match setting.target {
            Target::Param(_) => self.param_of::<M>(setting).is_none(),
            Target::Var(index) => self.var_of::<M, ()>(index, setting.value).is_none(),
        };
        let errors: String = settings.iter().filter(is_lost).map(refusal::<M>).collect();
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }
}

fn refusal<M: Reloadable>(setting: &Setting) -> String {
    let (kind, Slot { name, ty, .. }) = setting.slot::<M>();
    let value = match (setting.value, ty) {
        (Dynamic::Variant(index), Type::Enum(name, variants)) => {
            format!("`{name}::{}`", variants.split(' ').nth(index as usize).unwrap_or_default())
        }
        _ => format!("a value of type `{}`", ty.name()),
    };
    format!(
        "error: the game sets the {kind} `{}` to {value}, which `{}` can no longer hold\n\
         help: bring it back, give a new name `#[was(…)]`, or build the game again\n",
        name.current,
        M::FSM_SCHEMA.machine_name(),
    )
}
