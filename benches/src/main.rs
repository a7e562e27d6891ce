//! Runs the groups that are named, or all of them, and prints their tables.

use std::env;
use std::process::ExitCode;

use fsm_bench::harness::{Result, Scale, want_only};
use fsm_bench::report;
use fsm_bench::{GROUPS, Group, TOOL_GROUPS};

const USAGE: &str = "\
usage: cargo run --release --manifest-path benches/Cargo.toml -- [OPTION]... [GROUP]...

options:
  --only TEXT   runs only the rows whose titles hold the text
  --quick       tiny sizes: only checks that the rows agree
  --write-docs  puts the results into docs/performance.md and the README

groups (all, if none is named):";

#[derive(Default)]
struct Options {
    scale: Scale,
    only: Option<String>,
    write_docs: bool,
    help: bool,
    groups: Vec<&'static Group>,
}

fn main() -> ExitCode {
    match parse(env::args().skip(1)).and_then(|options| run(&options)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn all_groups() -> impl Iterator<Item = &'static Group> {
    GROUPS.iter().chain(TOOL_GROUPS)
}

fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Options> {
    let mut options = Options::default();
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--only" => options.only = Some(arguments.next().ok_or("`--only` needs a text")?),
            "--quick" => options.scale = Scale::Quick,
            "--write-docs" => options.write_docs = true,
            "--help" | "-h" => options.help = true,
            name => match all_groups().find(|group| group.name == name) {
                Some(group) => options.groups.push(group),
                None => return Err(format!("unknown argument `{name}`\nhelp: try `--help`").into()),
            },
        }
    }
    if options.groups.is_empty() {
        options.groups.extend(GROUPS.iter().chain(options.scale.pick(TOOL_GROUPS, &[])));
    }
    Ok(options)
}

fn run(options: &Options) -> Result<()> {
    if options.help {
        println!("{USAGE}");
        all_groups().for_each(|group| println!("  {:<12}  {}", group.name, group.about));
        return Ok(());
    }
    let is_full = options.scale == Scale::Full;
    if is_full && cfg!(debug_assertions) {
        return Err("a debug build's times mean nothing\nhelp: pass `--release` to cargo".into());
    }
    if options.write_docs && !is_full {
        return Err("the figures of `--quick` are not fit for `--write-docs`".into());
    }
    if let Some(text) = &options.only {
        if options.write_docs {
            return Err("`--write-docs` needs whole tables\nhelp: leave out `--only`".into());
        }
        want_only(text);
    }

    let (mut has_rows, mut failed) = (false, Vec::new());
    for group in &options.groups {
        // A missing tool should not cost the other groups of a long run.
        let mut tables = match (group.run)(options.scale) {
            Ok(tables) => tables,
            Err(error) => {
                eprintln!("error in `{}`: {error}", group.name);
                failed.push(group.name);
                continue;
            }
        };
        tables.retain(|table| !table.rows.is_empty());
        tables.iter().for_each(|table| println!("\n{}", report::markdown(table)));
        if options.write_docs {
            report::write_docs(group.name, &tables)?;
        }
        has_rows |= !tables.is_empty();
    }
    if !failed.is_empty() {
        return Err(format!("these groups failed: {}", failed.join(" ")).into());
    }
    if !has_rows {
        return Err("no row's title holds the text of `--only`".into());
    }
    println!("All checksums agree.");
    Ok(())
}
