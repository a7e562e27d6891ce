fsm_lang::fsm!("import_error.fsm");

fn main() {}
