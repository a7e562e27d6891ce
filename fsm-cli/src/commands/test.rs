use std::path::{Path, PathBuf, absolute};

use fsm_dsl::ir::Program;
use fsm_dsl::source::Sources;
use fsm_dsl::source::file_system::FileSystem;
use fsm_interpreter::testing::{run_test, run_test_counted};

use crate::Verdict;
use crate::console::{BAD, Console, GOOD, STRONG, printable, printable_path};
use crate::coverage::{self, Coverage};
use crate::error::Error;
use crate::files::Paths;
use crate::output::{check_output, write};
use crate::report::failure;
use crate::report::findings::{Findings, Format};
use crate::report::replay::{Mark, Replay};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// Also write a page that replays the tests
    #[arg(long, value_name = "OUT.html")]
    replay: Option<PathBuf>,
    /// List the states, rules and branches that no test reaches
    #[arg(long)]
    coverage: bool,
    /// Also write the coverage in LCOV's format; implies --coverage
    #[arg(long, value_name = "OUT.info")]
    lcov: Option<PathBuf>,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    /// A report for each. They come last, where they do not scroll away.
    failed: Vec<String>,
    replay: Option<Replay>,
    coverage: Option<Coverage>,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Verdict, Error> {
    let mut findings = Findings::new(Format::Human);
    let files = arguments.paths.files(console)?;
    let replay = arguments.replay.as_deref().map(|path| Replay::new(path, &files)).transpose()?;
    arguments.lcov.iter().try_for_each(|path| check_output(path, &files))?;
    if let Some((page, lcov)) = arguments.replay.as_ref().zip(arguments.lcov.as_ref())
        && absolute(page).ok() == absolute(lcov).ok()
    {
        let path = printable_path(lcov);
        return Err(Error::WrongCall(format!("`--replay` and `--lcov` would both write `{path}`")));
    }
    let coverage = (arguments.coverage || arguments.lcov.is_some()).then(Coverage::default);
    let mut tally = Tally { replay, coverage, ..Tally::default() };
    for file in files {
        let compilation = fsm_dsl::compile(&[&file], &FileSystem);
        findings.report_errors(&compilation, console);
        match &compilation.program {
            Some(program) => tally.run_tests(&file, program, &compilation.sources, console),
            None => {
                // Without this file, the rest would look better or worse than it is.
                tally.coverage = None;
                let file = printable_path(&file);
                tally.failed.push(format!(
                    "{BAD}error{BAD:#}{STRONG}: `{file}` has errors, so its tests did not run\
                     {STRONG:#}\n\n"
                ));
            }
        }
    }
    let saved = tally.replay.take().map_or(Ok(()), |replay| replay.save(console));
    let lcov = arguments.lcov.as_ref().zip(tally.coverage.as_ref());
    let written = lcov.map_or(Ok(()), |(path, coverage)| write(path, coverage.lcov().as_bytes()));
    let verdict = tally.sum_up(console);
    saved.and(written).map(|()| verdict)
}

impl Tally {
    fn run_tests(
        &mut self,
        file: &Path,
        program: &Program,
        sources: &Sources,
        console: &mut Console,
    ) {
        self.coverage.iter_mut().for_each(|coverage| coverage.add_program(program, sources));
        if !program.tests.is_empty() {
            console.print(&format!("{STRONG}{}{STRONG:#}\n", printable_path(file)));
        }
        for test in &program.tests {
            // The name comes first, so that it shows which test is the slow one.
            console.print(&format!("  {} ... ", printable(&test.name)));
            let (outcome, reached) = match &mut self.coverage {
                None => (run_test(program, test), String::new()),
                Some(coverage) => {
                    let (outcome, counts) = run_test_counted(program, test);
                    coverage.add_test(test, &counts, program, sources);
                    (outcome, coverage::of_test(&program.machines[test.machine], &counts))
                }
            };
            if let Some(replay) = &mut self.replay {
                let mark = outcome.as_ref().err().map(|it| Mark::of(it, sources));
                replay.add(test, mark, program, sources);
            }
            match outcome {
                Ok(()) => {
                    self.passed += 1;
                    console.print(&format!("{GOOD}ok{GOOD:#}{reached}\n"));
                }
                Err(failure) => {
                    self.failed.push(failure::render(&failure, test, program, sources));
                    console.print(&format!("{BAD}FAILED{BAD:#}{reached}\n"));
                }
            }
        }
    }

    fn sum_up(self, console: &mut Console) -> Verdict {
        let Self { passed, failed, coverage, .. } = self;
        if passed + failed.len() > 0 {
            console.print("\n");
        }
        coverage.iter().for_each(|coverage| console.print(&(coverage.report() + "\n")));
        failed.iter().for_each(|report| console.print(report));
        let (style, verdict) =
            if failed.is_empty() { (GOOD, Verdict::Fine) } else { (BAD, Verdict::Faulty) };
        console.print(&format!("{style}{passed} passed, {} failed{style:#}\n", failed.len()));
        verdict
    }
}
