//! What rustc prints for each mistake. `TRYBUILD=overwrite` writes the `.stderr` files anew.

#[test]
fn messages() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
