//! From the tree to the IR: names, types, and every error that parsing does not find.
//!
//! A function here that returns `None` has reported why, or stays silent because the cause was
//! reported elsewhere. Its caller goes on with a placeholder, so one run finds all that it can.

mod attributes;
mod block;
mod builder;
mod checks;
mod declarations;
mod definitions;
mod editing;
mod expr;
mod globals;
mod graph;
mod inline;
mod join;
mod lookup;
mod members;
mod params;
mod places;
mod plain_for;
mod report;
mod sequence;
mod skeleton;
mod test;
mod unknown;
mod uses;

use crate::diagnostic::Diagnostic;
use crate::ir::{Machine, Program};
use crate::load::Unit;
use crate::source::Sources;
use builder::Builder;
use definitions::Definitions;
pub use editing::{Resolution, resolve};
use globals::Globals;
use report::Report;

/// The program is whole only if all of the diagnostics are lints.
pub fn lower(units: &[Unit], sources: &Sources) -> (Program, Vec<Diagnostic>) {
    let mut report = Report::new(units, sources);
    let mut program = lower_with(units, &mut report);
    let (references, diagnostics) = report.finish();
    program.references = references;
    (program, diagnostics)
}

fn lower_with<'a>(units: &'a [Unit], report: &mut Report<'a>) -> Program {
    let mut program = Program::default();
    program.texts.push(String::new());
    attributes::lower_attributes(units, &mut program, report);

    let mut globals = Globals::collect(units, &mut program, report);
    let uses = uses::resolve(&globals, report);
    globals.definitions = Definitions::of_files(units, &globals, &uses, &mut program, report);
    let tests = test::by_machine(units, &globals, report);
    for (id, source) in globals.machines.iter() {
        let mut machine = Machine::default();
        if uses.is_within_limits[id] {
            let mut builder = Builder::new(&globals, &uses, &mut program, report);
            builder.build(source);
            tests[id].iter().for_each(|test| builder.lower_test(id, test));
            machine = builder.machine;
        }
        program.machines.push(machine);
    }
    program.tests.sort_by_key(|test| test.span);
    checks::rust_names::check_call_site(&program, report);
    program
}
