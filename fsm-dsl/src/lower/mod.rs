//! From the tree to the IR: names, types, and every error that parsing does not find.
//!
//! A function here that returns `None` has reported why, or stays silent because the cause was
//! reported elsewhere. Its caller goes on with a placeholder, so one run finds all that it can.

mod arguments;
mod attributes;
mod block;
mod builder;
mod checks;
mod claim;
mod declarations;
mod definitions;
mod editing;
mod expr;
mod flatten;
mod globals;
mod graph;
mod inline;
mod interface_scopes;
mod interfaces;
mod join;
mod lints;
mod lookup;
mod members;
mod param_sources;
mod params;
mod pauses;
mod places;
mod plain_for;
mod report;
mod sequence;
mod skeleton;
mod test;
mod tuning;
mod unknown;
mod uses;
mod variants;

use crate::diagnostic::Diagnostic;
use crate::ir::{Interface, Machine, Program};
use crate::load::Unit;
use crate::source::Sources;
use crate::syntax::tree::ItemKind;
use builder::Builder;
use definitions::Definitions;
use editing::Editing;
pub use editing::{Resolution, resolve};
use globals::Globals;
use report::Report;

/// The program is whole only if all of the diagnostics are lints.
pub fn lower(units: &[Unit], sources: &Sources) -> (Program, Vec<Diagnostic>) {
    lower_with(units, sources, &mut None)
}

fn lower_with(
    units: &[Unit],
    sources: &Sources,
    editing: &mut Option<Editing>,
) -> (Program, Vec<Diagnostic>) {
    let mut owned_report = Report::new(units, sources);
    let report = &mut owned_report;
    report.editing = editing.take();
    let mut program = Program::default();
    program.texts.push(String::new());
    attributes::lower_attributes(units, &mut program, report);

    let mut globals = Globals::collect(units, &mut program, report);
    let uses = uses::resolve(&globals, report);
    globals.definitions = Definitions::of_files(units, &globals, &uses, &mut program, report);
    let tests = test::by_machine(units, &globals, report, |item| match item {
        ItemKind::Test(test) => Some((&test.machine, test)),
        _ => None,
    });
    let claims = test::by_machine(units, &globals, report, |item| match item {
        ItemKind::Claim(claim) => Some((&claim.machine, claim)),
        _ => None,
    });
    for (id, source) in globals.interfaces.iter() {
        let alone = &uses.interfaces[id].alone;
        let mut builder = Builder::new(&globals, &uses, &mut program, report);
        builder.build_interface(&source.name, source.span, alone);
        let named = || uses.machines.iter().filter(|(it, _)| globals.machines[*it].is_named);
        let flats = || named().filter_map(|(machine, flat)| Some((machine, flat.as_ref()?)));
        let mut in_named_files = globals.interfaces.iter().filter(|(_, it)| it.is_named);
        let interface = Interface {
            declarations: builder.machine,
            ancestors: alone.named.iter().copied().filter(|it| *it != id).collect(),
            members: flats().filter(|(_, it)| it.named.contains(&id)).map(|it| it.0).collect(),
            is_generated: flats().any(|(_, it)| it.interfaces.contains(&id))
                || in_named_files.any(|(it, _)| uses.interfaces[it].alone.named.contains(&id)),
        };
        program.interfaces.push(interface);
    }
    for (id, source) in globals.machines.iter() {
        let mut machine = Machine::default();
        if let Some(flat) = &uses.machines[id] {
            let mut builder = Builder::new(&globals, &uses, &mut program, report);
            builder.build(source, flat);
            tests[id].iter().for_each(|test| builder.lower_test(id, test));
            claims[id].iter().for_each(|claim| builder.lower_claim(id, claim));
            machine = builder.machine;
        }
        program.machines.push(machine);
    }
    program.tests.sort_by_key(|test| test.span);
    program.claims.sort_by_key(|claim| claim.span);
    checks::rust_names::check_call_site(&program, report);

    *editing = report.editing.take();
    let diagnostics;
    (program.references, diagnostics) = owned_report.finish();
    (program, diagnostics)
}
