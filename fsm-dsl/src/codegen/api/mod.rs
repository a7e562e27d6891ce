//! The items that a user sees.

mod brain;
mod host;
pub(super) mod host_values;
mod identity;
mod interfaces;
mod methods;
mod params;
mod states;
mod traits;

use proc_macro2::TokenStream;

use super::module::Module;

impl Module<'_> {
    pub fn api(&self) -> TokenStream {
        let quiet = self.quiet_table();
        let parts = [
            self.brain_type(),
            self.public_methods(quiet.as_ref()),
            self.host_trait(),
            self.event_type(),
            self.vars_type(),
            self.state_types(),
            self.params_type(quiet.as_ref()),
            self.tunable(),
            self.identity(),
            self.trait_impls(),
            self.storage_methods(),
        ];
        parts.into_iter().collect()
    }
}
