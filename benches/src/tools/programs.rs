//! Benchmarks that are programs of the main workspace, because they need its dependencies. Each
//! prints its tables in Markdown.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::scratch;
use crate::harness::{Result, Scale, cargo, is_wanted, output, repository};
use crate::report::{Row, Table};

pub fn bevy(_: Scale) -> Result<Vec<Table>> {
    if !is_wanted("Bevy") {
        return Ok(Vec::new());
    }
    let folder = build(&["--package", "fsm-bevy", "--example", "bevy_bench"])?;
    tables_of(&mut Command::new(folder.join("examples/bevy_bench")))
}

pub fn editor(_: Scale) -> Result<Vec<Table>> {
    if !is_wanted("The editor") {
        return Ok(Vec::new());
    }
    tables_of(&mut Command::new(build_cli()?.join("examples/keystroke")))
}

pub fn replay(_: Scale) -> Result<Vec<Table>> {
    if !is_wanted("The replay") {
        return Ok(Vec::new());
    }
    let yard =
        build(&["--package", "fsm-visual-tests", "--example", "yard"])?.join("examples/yard");
    let page = scratch("replay")?.join("yard.html");
    let printed = output(Command::new(yard).args(["50", "10000"]).arg(&page))?;
    let kept = printed.lines().find_map(|line| line.split_once(" bytes kept"));
    let kept: f64 = kept.ok_or("`yard` did not print the bytes that it kept")?.0.parse()?;
    let mut sizes = Table::new("50 guards over 10,000 frames", ["", "MB"]);
    sizes.push(Row::new(["In the recorder"], kept / 1e6));
    sizes.push(Row::new(["The page"], fs::metadata(&page)?.len() as f64 / 1e6));

    let script = repository().join("tests/visual/browser/smoothness.js");
    Ok([vec![sizes], tables_of(Command::new("node").arg(script).arg(page))?].concat())
}

/// Builds `fsm` and the program that types into it, and returns their folder.
pub fn build_cli() -> Result<PathBuf> {
    build(&["--package", "fsm-cli", "--bin", "fsm", "--example", "keystroke"])
}

fn build(targets: &[&str]) -> Result<PathBuf> {
    eprintln!("Building {}", targets.join(" "));
    let target = repository().join("target");
    let mut command = cargo(repository());
    command.args(["build", "--release", "--locked"]).args(targets);
    output(command.arg("--target-dir").arg(&target))?;
    Ok(target.join("release"))
}

fn tables_of(command: &mut Command) -> Result<Vec<Table>> {
    let tables = Table::parse(&output(command)?);
    if tables.is_empty() {
        return Err(format!("{command:?} printed no table").into());
    }
    Ok(tables)
}
