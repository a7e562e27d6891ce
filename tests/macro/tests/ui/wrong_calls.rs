fsm_lang::fsm!();
fsm_lang::fsm!("file_eror.fsm");
fsm_lang::fsm!("nowhere/guard.fsm");
fsm_lang::fsm!(".");
fsm_lang::fsm!(src/guard.fsm);
fsm_lang::fsm!("a.fsm" "b.fsm");
fsm_lang::fsm!(7);
fsm_lang::fsm!(concat!("guard", ".fsm"));
fsm_lang::fsm!(#[turbo] "warning.fsm");
fsm_lang::fsm!(#[allow(unused)] "warning.fsm");
fsm_lang::fsm! { #[turbo] machine Door { final Shut; } }
fsm_lang::fsm!(#[serde, turbo] "warning.fsm");
fsm_lang::fsm!(#[serde(compact)] "warning.fsm");

fn main() {}
