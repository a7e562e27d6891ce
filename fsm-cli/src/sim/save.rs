//! `:test` and `:save`.

use fsm_cli::format::{appended, format};
use fsm_dsl::source::{FileId, decode};
use fsm_interpreter::testing::run_test;

use super::runner::Runner;
use super::typed::ends_in_expect;
use crate::console::printable;
use crate::error::Error;
use crate::files;
use crate::output;
use crate::snapshot::{IMPORT, errors};

/// If the script does not end in an `expect`, the test expects the states that are active now.
pub fn as_test(runner: &Runner, script: &[String], name: &str) -> String {
    let mut lines = script.to_vec();
    if !script.last().is_some_and(|last| ends_in_expect(last)) {
        lines.push(format!("expect {};", situation(runner)));
    }
    let text = format!("test {name:?} for {} {{\n{}\n}}\n", runner.subject, lines.join("\n"));
    let formatted = format("", text.as_bytes()).ok().and_then(|it| String::from_utf8(it).ok());
    formatted.unwrap_or(text)
}

pub fn append(runner: &Runner, script: &[String], name: &str) -> Result<String, String> {
    let name = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name);
    if name.is_empty() {
        return Err("the test needs a name\nhelp: as in `:save flees when hurt`".to_owned());
    }
    if runner.session.brain().is_none() {
        return Err("nothing has happened yet\nhelp: `start`, `step` or `send` first".to_owned());
    }
    if runner.program.tests.iter().any(|test| test.name == name) {
        return Err(format!("the file already has a test \"{}\"", printable(name)));
    }
    let test = as_test(runner, script, name);
    let compilation = runner.files.clone().compile_with(format!("{IMPORT}{test}"));
    let Some(program) = &compilation.program else {
        let errors = errors(&compilation);
        return Err(format!("not saved, since some lines no longer fit the machine\n{errors}"));
    };
    let mut saved = program.tests.iter().filter(|test| test.name == name);
    let fails = saved.any(|test| run_test(program, test).is_err());
    write(runner, &test).map_err(|error| error.to_string())?;
    let remark = if fails { "; it fails for now" } else { "" };
    Ok(format!("added this to `{}`{remark}:\n{test}", runner.files.name()))
}

/// Adds to the file as it is on disk, which may be newer than the runner's.
fn write(runner: &Runner, test: &str) -> Result<(), Error> {
    let path = runner.files.file();
    let old = files::read(path)?;
    let decoded = decode(FileId::default(), &old);
    if let Some(error) = decoded.error {
        return Err(Error::Unreadable(path.to_owned(), std::io::Error::other(error.message)));
    }
    let gap = if decoded.text.ends_with('\n') { "\n" } else { "\n\n" };
    output::write(path, &appended(&old, &format!("{gap}{test}")))
}

fn situation(runner: &Runner) -> String {
    let machine = runner.machine();
    let is_in = |state| format!("in({})", machine.path_name(state));
    let claims: Vec<_> = runner.session.active().into_iter().map(is_in).collect();
    if claims.is_empty() { "!done".to_owned() } else { claims.join(" && ") }
}
