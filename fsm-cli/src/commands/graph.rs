use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use fsm_dsl::diagram::{Chart, dot, mermaid, svg};
use fsm_dsl::model::{Machine, Program};
use fsm_dsl::source::file_system::FileSystem;

use crate::Verdict;
use crate::console::{Console, printable};
use crate::error::Error;
use crate::output::check_output;
use crate::report::findings::{self, Findings};

#[derive(clap::Args)]
pub struct Arguments {
    /// A `.fsm` file
    file: PathBuf,
    /// The machine to draw, if the file has several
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
    if file.try_exists().is_ok_and(|exists| !exists) {
        return Err(Error::Missing(file.clone()));
    }
    let output = output.as_deref().filter(|path| *path != Path::new("-"));
    output.map(check_output).transpose()?;
    let format = format.map_or_else(|| output.map_or(Ok(Format::Mermaid), Format::of_file), Ok)?;

    let compilation = fsm_dsl::compile(&[file], &FileSystem);
    let mut findings = Findings::new(findings::Format::Human);
    for error in compilation.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()) {
        findings.report(error, &compilation.sources, console);
    }
    let Some(program) = &compilation.program else { return Ok(Verdict::Faulty) };
    let machine = choose(program, machine.as_deref(), file)?;
    let chart = Chart::of(machine, &compilation.sources);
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
    match output {
        Some(path) => fs::write(path, text).map_err(|it| Error::Unwritable(path.to_owned(), it))?,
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

/// Without a name: the file's one machine that no other uses.
fn choose<'a>(program: &'a Program, name: Option<&str>, file: &Path) -> Result<&'a Machine, Error> {
    let machines = &program.machines;
    let mut is_used = machines.map(|_| false);
    let states = machines.values().flat_map(|machine| machine.states.values());
    states.filter_map(|state| state.uses).for_each(|id| is_used[id] = true);
    let fitting = machines.iter().filter(|&(id, machine)| match name {
        Some(name) => machine.name.text == name,
        None => machine.is_named && !is_used[id],
    });
    let fitting: Vec<&Machine> = fitting.map(|(_, machine)| machine).collect();
    let file = printable(&file.to_string_lossy());
    let mut message = match (&fitting[..], name) {
        ([machine], _) | ([machine, ..], Some(_)) => return Ok(machine),
        ([], Some(name)) => format!("`{file}` has no machine `{}`", printable(name)),
        ([], None) => format!("`{file}` declares no machine"),
        (_, None) => format!("`{file}` has several machines"),
    };
    if !machines.is_empty() {
        let names: Vec<String> =
            machines.values().map(|it| format!("`{}`", it.name.text)).collect();
        message += &format!("\nhelp: give `--machine` one of {}", names.join(", "));
    }
    Err(Error::WrongCall(message))
}
