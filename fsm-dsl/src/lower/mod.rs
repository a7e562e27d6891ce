//! Tree to model: names, types, and every error that parsing does not find.
//!
//! A function here that returns `None` has reported why, or stays silent because the cause was
//! reported elsewhere. Its caller goes on with a stand-in, so one run finds all that it can.

mod attributes;
mod block;
mod builder;
mod checks;
mod declarations;
mod expr;
mod globals;
mod graph;
mod join;
mod lookup;
mod members;
mod params;
mod places;
mod report;
mod skeleton;
mod test;
mod uses;

use crate::diagnostic::Diagnostic;
use crate::ir::{Machine, Program};
use crate::load::Unit;
use crate::source::Sources;
use builder::Builder;
use globals::Globals;
use report::Report;

/// The program is whole only if all of the diagnostics are lints.
pub fn lower(units: &[Unit], sources: &Sources) -> (Program, Vec<Diagnostic>) {
    let mut report = Report::new(units, sources);
    let mut program = Program::default();
    program.texts.push(String::new());
    attributes::lower_attributes(units, &mut program, &mut report);

    let globals = Globals::collect(units, &mut program, &mut report);
    let uses = uses::resolve(&globals, &mut report);
    let tests = test::by_machine(units, &globals, &mut report);
    for (id, source) in globals.machines.iter() {
        let mut machine = Machine::default();
        if uses.is_within_limits[id] {
            let mut builder = Builder::new(&globals, &uses, &mut program, &mut report);
            builder.build(source);
            tests[id].iter().for_each(|test| builder.lower_test(id, test));
            machine = builder.machine;
        }
        program.machines.push(machine);
    }
    program.tests.sort_by_key(|test| test.span);
    checks::rust_names::check_call_site(&program, &mut report);

    let (references, diagnostics) = report.finish();
    program.references = references;
    (program, diagnostics)
}
