use std::path::{Path, PathBuf};

use clap::ValueEnum;
use fsm_chart::{dot, mermaid, svg};
use fsm_dsl::source::file_system::FileSystem;
use fsm_interpreter::testing::run_test_counted;

use crate::Verdict;
use crate::console::{Console, counted, printable};
use crate::coverage::Coverage;
use crate::error::Error;
use crate::files::{Paths, require_file};
use crate::output::{check_output, write};
use crate::report::findings::{self, Findings};
use crate::subject::Subject;

/// Mermaid's default `maxTextSize`, in UTF-16 units.
const MERMAID_TEXT_SIZE: usize = 50_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// A `.fsm` file
    file: PathBuf,
    /// Which machine, if the file has several; `Name::Variant` is drawn as `Name` is
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// [default: what the output's name ends in, else mermaid]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Run the file's tests, and mark what they do not reach
    #[arg(long)]
    coverage: bool,
    /// Also run the tests of this file or folder; implies --coverage
    #[arg(long, value_name = "PATH")]
    tests: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Mermaid,
    Dot,
    Svg,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Verdict, Error> {
    let Arguments { file, machine, format, output, coverage, tests } = arguments;
    require_file(file)?;
    let output = output.as_deref().filter(|path| *path != Path::new("-"));
    let files = Paths::new([std::slice::from_ref(file), tests].concat()).files(console)?;
    output.map(|path| check_output(path, &files)).transpose()?;
    let format = format.map_or_else(|| output.map_or(Ok(Format::Mermaid), Format::of_file), Ok)?;

    let compilation = fsm_dsl::compile(&[file], &FileSystem);
    Findings::new(findings::Format::Human).report_errors(&compilation, console);
    let Some(program) = &compilation.program else { return Ok(Verdict::Faulty) };
    // Labels name params and do not give their values, so all variants have one picture.
    let found = Subject::choose(program, machine.as_deref()).and_then(|it| it.find(program));
    let (machine, _variant) = found.map_err(Error::WrongCall)?;
    let machine = &program.machines[machine];
    let sources = &compilation.sources;
    let chart = if *coverage || !tests.is_empty() {
        let Some(coverage) = measure(&files, console) else { return Ok(Verdict::Faulty) };
        fsm_dsl::chart::marked(machine, sources, &|span, origin| {
            coverage.is_missed(span, origin, sources)
        })
    } else {
        fsm_dsl::chart::of(machine, sources)
    };
    let text = match format {
        Format::Mermaid => mermaid(&chart),
        Format::Dot => dot(&chart),
        Format::Svg => match svg(&chart) {
            Ok(text) => text,
            Err(cause) => {
                let name = &machine.name.text;
                console.error(&format!("cannot draw `{name}`: {cause}\nhelp: try `--format dot`"));
                return Ok(Verdict::Faulty);
            }
        },
    };
    if matches!(format, Format::Mermaid) && text.encode_utf16().count() > MERMAID_TEXT_SIZE {
        console.warning(
            "Mermaid refuses to draw more than 50,000 characters, and this diagram is longer\n\
             help: use `--format svg`",
        );
    }
    match output {
        Some(path) => write(path, text.as_bytes())?,
        None => console.print_data(&text),
    }
    Ok(Verdict::Fine)
}

/// Runs the tests of the files, unless one of those has errors.
fn measure(files: &[PathBuf], console: &mut Console) -> Option<Coverage> {
    let (mut coverage, mut failed) = (Coverage::default(), 0);
    for file in files {
        let compilation = fsm_dsl::compile(&[file], &FileSystem);
        Findings::new(findings::Format::Human).report_errors(&compilation, console);
        let program = compilation.program.as_ref()?;
        for test in &program.tests {
            let (outcome, counts) = run_test_counted(program, test);
            coverage.add_test(test, &counts, program, &compilation.sources);
            failed += u64::from(outcome.is_err());
        }
    }
    if failed > 0 {
        let tests = counted(failed, "test");
        console.warning(&format!("{tests} failed, and so ended early\nhelp: run `fsm test`"));
    }
    Some(coverage)
}

impl Format {
    fn of_file(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match &*extension {
            "svg" => Ok(Self::Svg),
            "dot" | "gv" => Ok(Self::Dot),
            "mmd" | "mermaid" | "" => Ok(Self::Mermaid),
            other => Err(Error::WrongCall(format!(
                "no format ends in `.{}`\nhelp: end the name in `.svg`, `.dot` or `.mmd`, or give \
                 `--format`",
                printable(other)
            ))),
        }
    }
}
