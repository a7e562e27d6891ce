use std::path::{Path, PathBuf};

use clap::ValueEnum;
use fsm_chart::{dot, mermaid, svg};
use fsm_dsl::source::file_system::FileSystem;

use crate::Verdict;
use crate::console::{Console, printable};
use crate::error::Error;
use crate::files::require_file;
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
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Mermaid,
    Dot,
    Svg,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Verdict, Error> {
    let Arguments { file, machine, format, output } = arguments;
    require_file(file)?;
    let output = output.as_deref().filter(|path| *path != Path::new("-"));
    output.map(|path| check_output(path, &[file])).transpose()?;
    let format = format.map_or_else(|| output.map_or(Ok(Format::Mermaid), Format::of_file), Ok)?;

    let compilation = fsm_dsl::compile(&[file], &FileSystem);
    Findings::new(findings::Format::Human).report_errors(&compilation, console);
    let Some(program) = &compilation.program else { return Ok(Verdict::Faulty) };
    // Labels name params and do not give their values, so all variants have one picture.
    let found = Subject::choose(program, machine.as_deref()).and_then(|it| it.find(program));
    let (machine, _variant) = found.map_err(Error::WrongCall)?;
    let machine = &program.machines[machine];
    let chart = fsm_dsl::chart::of(machine, &compilation.sources);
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
