use std::path::{Path, PathBuf};

use fsm_dsl::ir::Program;
use fsm_dsl::source::Sources;
use fsm_dsl::source::file_system::FileSystem;
use fsm_interpreter::testing::run_test;

use crate::Verdict;
use crate::console::{BAD, Console, GOOD, STRONG, printable, printable_path};
use crate::error::Error;
use crate::files::Paths;
use crate::report::failure;
use crate::report::findings::{Findings, Format};
use crate::report::replay::Replay;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// Also write a page that replays the tests
    #[arg(long, value_name = "OUT.html")]
    replay: Option<PathBuf>,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    /// A report for each. They come last, where they do not scroll away.
    failed: Vec<String>,
    replay: Option<Replay>,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Verdict, Error> {
    let mut findings = Findings::new(Format::Human);
    let files = arguments.paths.files(console)?;
    let replay = arguments.replay.as_deref().map(|path| Replay::new(path, &files)).transpose()?;
    let mut tally = Tally { replay, ..Tally::default() };
    for file in files {
        let compilation = fsm_dsl::compile(&[&file], &FileSystem);
        findings.report_errors(&compilation, console);
        match &compilation.program {
            Some(program) => tally.run_tests(&file, program, &compilation.sources, console),
            None => {
                let file = printable_path(&file);
                tally.failed.push(format!(
                    "{BAD}error{BAD:#}{STRONG}: `{file}` has errors, so its tests did not run\
                     {STRONG:#}\n\n"
                ));
            }
        }
    }
    let saved = tally.replay.take().map_or(Ok(()), |replay| replay.save(console));
    let verdict = tally.sum_up(console);
    saved.map(|()| verdict)
}

impl Tally {
    fn run_tests(
        &mut self,
        file: &Path,
        program: &Program,
        sources: &Sources,
        console: &mut Console,
    ) {
        if !program.tests.is_empty() {
            console.print(&format!("{STRONG}{}{STRONG:#}\n", printable_path(file)));
        }
        for test in &program.tests {
            // The name comes first, so that it shows which test is the slow one.
            console.print(&format!("  {} ... ", printable(&test.name)));
            let outcome = run_test(program, test);
            if let Some(replay) = &mut self.replay {
                replay.add(test, outcome.is_ok(), program, sources);
            }
            match outcome {
                Ok(()) => {
                    self.passed += 1;
                    console.print(&format!("{GOOD}ok{GOOD:#}\n"));
                }
                Err(failure) => {
                    self.failed.push(failure::render(&failure, test, program, sources));
                    console.print(&format!("{BAD}FAILED{BAD:#}\n"));
                }
            }
        }
    }

    fn sum_up(self, console: &mut Console) -> Verdict {
        let Self { passed, failed, .. } = self;
        if passed + failed.len() > 0 {
            console.print("\n");
        }
        failed.iter().for_each(|report| console.print(report));
        let (style, verdict) =
            if failed.is_empty() { (GOOD, Verdict::Fine) } else { (BAD, Verdict::Faulty) };
        console.print(&format!("{style}{passed} passed, {} failed{style:#}\n", failed.len()));
        verdict
    }
}
