use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use fsm_cli::format::format;
use fsm_dsl::limits::FILE_BYTES;
use fsm_dsl::source::{FileId, decode};
use similar::{ChangeTag, TextDiff};

use crate::Verdict;
use crate::console::{BAD, Console, GOOD, STANDARD_INPUT, STRONG, counted, printable};
use crate::error::Error;
use crate::files::{self, Paths};
use crate::output;
use crate::report::findings::{Findings, Format};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, or folders to search for `.fsm` files. With none, or `-`, formats standard input to
    /// standard output
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing; show the differences, and fail if there are any
    #[arg(long)]
    check: bool,
}

struct Run<'a> {
    console: &'a mut Console,
    findings: Findings,
    only_checks: bool,
    unformatted: u64,
    verdict: Verdict,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Verdict, Error> {
    let (dashes, paths): (Vec<_>, Vec<_>) =
        arguments.paths.iter().cloned().partition(|path| path == Path::new("-"));
    let files = Paths::new(paths).files(console)?;
    let mut run = Run {
        console,
        findings: Findings::new(Format::Human),
        only_checks: arguments.check,
        unformatted: 0,
        verdict: Verdict::Fine,
    };
    if arguments.paths.is_empty() || !dashes.is_empty() {
        run.standard_input()?;
    }
    for file in &files {
        if let Err(error) = run.file(file) {
            run.console.error(&error.to_string());
            run.verdict = Verdict::Faulty;
        }
    }
    if run.unformatted > 0 {
        run.console.tell(&format!("`fsm fmt` would change {}\n", counted(run.unformatted, "file")));
    }
    run.findings.sum_up(run.console);
    Ok(run.verdict)
}

impl Run<'_> {
    fn standard_input(&mut self) -> Result<(), Error> {
        if io::stdin().is_terminal() {
            self.console.tell("reading standard input; `fsm fmt .` formats this folder's files\n");
        }
        let mut old = Vec::new();
        let read = io::stdin().take(FILE_BYTES as u64 + 1).read_to_end(&mut old);
        read.map_err(Error::standard_input)?;
        if let Some(new) = self.contents_to_write(STANDARD_INPUT, &old) {
            self.console.print_data(&new);
        }
        Ok(())
    }

    fn file(&mut self, path: &Path) -> Result<(), Error> {
        let old = files::read(path)?;
        match self.contents_to_write(&path.to_string_lossy(), &old) {
            Some(new) if new != old => output::write(path, &new),
            _ => Ok(()),
        }
    }

    fn contents_to_write(&mut self, name: &str, old: &[u8]) -> Option<Vec<u8>> {
        match format(name, old) {
            Ok(new) if !self.only_checks => return Some(new),
            Ok(new) if new == old => return None,
            Ok(new) => {
                self.unformatted += 1;
                self.console.print(&differences(name, old, &new));
            }
            Err(refusal) => {
                self.findings.report(&refusal.diagnostics, &refusal.sources, self.console);
            }
        }
        self.verdict = Verdict::Faulty;
        None
    }
}

/// A unified diff, for people to read.
fn differences(name: &str, old: &[u8], new: &[u8]) -> String {
    let [old, new] = [old, new].map(|bytes| decode(FileId::default(), bytes).text);
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&old, &new);
    let name = printable(name);
    let mut shown = format!("{STRONG}--- {name}\n+++ {name}{STRONG:#}\n");
    if diff.ratio() >= 1.0 {
        shown += "its lines do not all end in the same way\n";
    }
    for hunk in diff.unified_diff().iter_hunks() {
        shown += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes() {
            let columns = change.value().trim_end_matches(['\r', '\n']).split('\t');
            let line = columns.map(printable).collect::<Vec<_>>().join("\t");
            shown += &match change.tag() {
                ChangeTag::Equal => format!(" {line}\n"),
                ChangeTag::Delete => format!("{BAD}-{line}{BAD:#}\n"),
                ChangeTag::Insert => format!("{GOOD}+{line}{GOOD:#}\n"),
            };
            if change.missing_newline() {
                shown += "\\ No newline at end of file\n";
            }
        }
    }
    shown
}
