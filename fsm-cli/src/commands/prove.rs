use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::ValueEnum;
use fsm_dsl::diagnostic::{Style, render_uncoded};
use fsm_dsl::ir::{Claim, Program, TestStepKind};
use fsm_dsl::source::Sources;
use fsm_prover::{Report, Verdict as Outcome, prove};
use serde_json::json;

use crate::Verdict;
use crate::console::{BAD, Console, FAINT, GOOD, STRONG, printable};
use crate::error::Error;
use crate::files::Paths;
use crate::report::findings::{self, Findings};
use crate::report::replay::{Mark, Replay};
use crate::snapshot::{IMPORT, Snapshot, errors};

const ASSUMPTIONS: &str = "\
A proof assumes that the host gives no NaN and no negative `distance`, and keeps to declared ranges;
that an input, or a sensor without arguments, does not change within a call; and that the host
changes no param, sets no var and forces no state.";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// Take only the claims whose names hold this text
    #[arg(long, value_name = "TEXT")]
    claim: Option<String>,
    /// Multiply the work that is spent on a claim before it is left undecided
    #[arg(long, value_name = "N", default_value = "1", value_parser = above_zero)]
    budget: f64,
    /// How to report
    #[arg(long, default_value = "human")]
    format: Format,
    /// Also write a page that replays the runs that break claims
    #[arg(long, value_name = "OUT.html")]
    replay: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// With source lines, and the story of each run that breaks a claim
    Human,
    /// One object a line for each claim
    Json,
}

fn above_zero(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|it: &f64| it.is_finite() && *it > 0.0);
    number.ok_or("give a number above 0, such as 10")
}

/// A file that compiles.
struct File {
    snapshot: Snapshot,
    program: Program,
    sources: Sources,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Verdict, Error> {
    let paths = arguments.paths.files(console)?;
    let mut replay =
        arguments.replay.as_deref().map(|path| Replay::new(path, &paths)).transpose()?;
    let (mut files, has_errors) = compile(&paths, console);
    // The claims may be in the file that has errors.
    let mut endnote = if has_errors { String::new() } else { select(&mut files, arguments)? };
    let wanted = |claim: &Claim| claim.name.contains(arguments.claim.as_deref().unwrap_or(""));
    files.iter_mut().for_each(|file| file.program.claims.retain(wanted));

    let total: usize = files.iter().map(|file| file.program.claims.len()).sum();
    let (mut outcomes, mut failures) = (Vec::new(), String::new());
    for file in &files {
        if arguments.format == Format::Human && !file.program.claims.is_empty() {
            console.print(&format!("{STRONG}{}{STRONG:#}\n", file.snapshot.name()));
        }
        for claim in &file.program.claims {
            let progress = format!("proving claim {} of {total}", outcomes.len() + 1);
            let attempt = || prove(&file.program, &file.sources, claim, arguments.budget);
            let report = with_progress(&progress, console, attempt);
            match arguments.format {
                Format::Human => console.print(&file.summary(claim, &report)),
                Format::Json => console.print_data(&file.json(claim, &report)),
            }
            if report.verdict != Outcome::Proved {
                failures += &file.failure(claim, &report);
            }
            if let Some(replay) = &mut replay {
                file.record(&report, replay, console);
            }
            outcomes.push(report.verdict);
        }
    }
    let saved = replay.map_or(Ok(()), |replay| replay.save(console));

    let count = |outcome| outcomes.iter().filter(|it| **it == outcome).count();
    if count(Outcome::Proved) > 0 {
        endnote += &format!("{FAINT}{ASSUMPTIONS}{FAINT:#}\n\n");
    }
    if has_errors {
        console.error("some files have errors, so their claims were not tried");
    }
    let is_fine = !has_errors && count(Outcome::Proved) == total;
    let (style, verdict) = if is_fine { (GOOD, Verdict::Fine) } else { (BAD, Verdict::Faulty) };
    let counts = [Outcome::Proved, Outcome::Refuted, Outcome::Vacuous, Outcome::Undecided];
    let counts = counts.map(|outcome| format!("{} {outcome}", count(outcome))).join(", ");
    let ending = format!("{endnote}{style}{counts}{style:#}\n");
    match arguments.format {
        Format::Human => console.print(&format!("{}{failures}{ending}", "\n".repeat(total.min(1)))),
        Format::Json => console.tell(&ending),
    }
    saved.map(|()| verdict)
}

/// Also gives whether any file has errors.
fn compile(paths: &[PathBuf], console: &mut Console) -> (Vec<File>, bool) {
    let mut findings = Findings::new(findings::Format::Human);
    let compile = |path: &PathBuf| {
        let (snapshot, compilation) = Snapshot::take(path);
        findings.report_errors(&compilation, console);
        Some(File { snapshot, program: compilation.program?, sources: compilation.sources })
    };
    let files: Vec<File> = paths.iter().filter_map(compile).collect();
    let has_errors = files.len() < paths.len();
    (files, has_errors)
}

/// Makes sure that there is something to prove. If no claim is written, each machine gets one, and
/// the result shows how to write more.
fn select(files: &mut [File], arguments: &Arguments) -> Result<String, Error> {
    let mut claims = files.iter().flat_map(|file| &file.program.claims);
    match &arguments.claim {
        Some(text) if claims.any(|claim| claim.name.contains(text)) => return Ok(String::new()),
        Some(text) => {
            return Err(Error::WrongCall(format!(
                "no claim has `{}` in its name",
                printable(text)
            )));
        }
        None if claims.next().is_some() => return Ok(String::new()),
        None => {}
    }
    for File { program, .. } in files.iter_mut() {
        let named = program.machines.iter().filter(|(_, machine)| machine.is_named);
        program.claims = named.map(|(id, _)| Claim::reach_every_state(program, id)).collect();
    }
    let first =
        files.iter().find_map(|it| Some(&it.program.machines[it.program.claims.first()?.machine]));
    let Some(machine) = first else {
        return Err(Error::WrongCall("there is no claim and no machine to prove".to_owned()));
    };
    let line = match machine.actions.values().next().map(|action| &action.name.text) {
        Some(action) => format!("on {action} always since({action}) >= 100ms;"),
        None => "never done && elapsed < 1s;".to_owned(),
    };
    Ok(format!(
        "No claim is written here, so each machine was checked for `can reach every state`.\n\
         Write what must be so in every run below the machine, like this:\n\n\
         claim \"takes its time\" for {} {{\n    {line}\n}}\n\n",
        machine.name.text
    ))
}

/// On a terminal, shows a line for as long as the work takes.
fn with_progress<T>(line: &str, console: &mut Console, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    console.tell(&format!("{FAINT}{line}{FAINT:#}"));
    let result = work();
    console.tell(&format!("\r{}\r", " ".repeat(line.len())));
    result
}

impl File {
    fn summary(&self, claim: &Claim, report: &Report) -> String {
        let machine = &self.program.machines[claim.machine];
        let variant = claim.variant.map(|id| format!("::{}", machine.variants[id].name.text));
        let subject = format!("{}{}", machine.name.text, variant.unwrap_or_default());
        let (name, verdict) = (printable(&claim.name), report.verdict);
        if verdict != Outcome::Proved {
            return format!("  {subject}: {name} ... {BAD}{verdict}{BAD:#}\n");
        }
        let notes = remarks(report).join("\n");
        let notes = notes.lines().map(|line| format!("    {FAINT}{}{FAINT:#}\n", printable(line)));
        notes
            .fold(format!("  {subject}: {name} ... {GOOD}{verdict}{GOOD:#}\n"), |all, it| all + &it)
    }

    fn failure(&self, claim: &Claim, report: &Report) -> String {
        let heading = format!("the claim \"{}\" is {}", printable(&claim.name), report.verdict);
        let labels = [(report.span, &*report.message)];
        let mut text =
            render_uncoded(&heading, &labels, &remarks(report), &self.sources, Style::Coloured);
        if let Some(test) = &report.test {
            let file = self.snapshot.name();
            text += &format!("This test plays the run, in `{file}` or a file that imports it:\n\n");
            test.lines().for_each(|line| text += &(printable(line) + "\n"));
            text += "\n";
        }
        text
    }

    fn json(&self, claim: &Claim, report: &Report) -> String {
        let object = json!({
            "file": self.sources.name(claim.span.file),
            "line": self.sources.line_column(claim.span).0,
            "claim": claim.name,
            "verdict": report.verdict.to_string(),
            "message": report.message,
            "test": report.test,
        });
        format!("{object}\n")
    }

    /// The test ends with the call that breaks the claim.
    fn record(&self, report: &Report, replay: &mut Replay, console: &mut Console) {
        let Some(text) = &report.test else { return };
        // The claim's file is read first here too, so the report's span holds.
        let mut compilation = self.snapshot.clone().compile_with(format!("{IMPORT}{text}"));
        let test = compilation.program.as_mut().and_then(|program| program.tests.pop());
        let Some((program, mut test)) = compilation.program.as_ref().zip(test) else {
            return console
                .warning(&format!("a run cannot be replayed:\n{}", errors(&compilation)));
        };
        let lengths = test.steps.iter().filter_map(|step| match &step.kind {
            TestStepKind::Step(length) | TestStepKind::Run { total: length, .. } => {
                length.constant()
            }
            _ => None,
        });
        let time = lengths.map(|length| length.time()).sum();
        let (title, notes) = (report.message.clone(), report.notes.clone());
        // The page names the file of the test, and this one has none of its own.
        test.span = report.span;
        let mark = Mark { time, title, span: report.span, notes };
        replay.add(&test, Some(mark), program, &compilation.sources);
    }
}

fn remarks(report: &Report) -> Vec<String> {
    let helps = report.helps.iter().map(|help| format!("help: {help}"));
    report.notes.iter().cloned().chain(helps).collect()
}
