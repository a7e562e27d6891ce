//! `:test` and `:save`.

use fsm_dsl::format::{appended, format};
use fsm_dsl::interpreter::testing::run_test;
use fsm_dsl::source::file_system::FileSystem;
use fsm_dsl::source::{FileId, Loader, decode};
use fsm_dsl::syntax::without_comments;

use super::bench::Bench;
use super::snapshot::{IMPORT, errors};
use crate::console::printable;
use crate::error::Error;
use crate::replace::replace;

/// If the script does not end in an `expect`, the test expects the states that are active now.
pub fn as_test(bench: &Bench, script: &[String], name: &str) -> String {
    let mut lines = script.to_vec();
    if !script.last().is_some_and(|last| ends_in_expect(last)) {
        lines.push(format!("expect {};", situation(bench)));
    }
    let text = format!("test {name:?} for {} {{\n{}\n}}\n", bench.subject, lines.join("\n"));
    let formatted = format("", text.as_bytes()).ok().and_then(|it| String::from_utf8(it).ok());
    formatted.unwrap_or(text)
}

pub fn append(bench: &Bench, script: &[String], name: &str) -> Result<String, String> {
    let name = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name);
    if name.is_empty() {
        return Err("the test needs a name\nhelp: as in `:save flees when hurt`".to_owned());
    }
    if bench.session.brain().is_none() {
        return Err("nothing has happened yet\nhelp: `start`, `step` or `send` first".to_owned());
    }
    if bench.program.tests.iter().any(|test| test.name == name) {
        return Err(format!("the file already has a test \"{}\"", printable(name)));
    }
    let test = as_test(bench, script, name);
    let compilation = bench.files.clone().compile_with(format!("{IMPORT}{test}"));
    let Some(program) = &compilation.program else {
        let errors = errors(&compilation);
        return Err(format!("not saved, since some lines no longer fit the machine\n{errors}"));
    };
    let mut saved = program.tests.iter().filter(|test| test.name == name);
    let fails = saved.any(|test| run_test(program, test).is_err());
    write(bench, &test).map_err(|error| error.to_string())?;
    let remark = if fails { "; it fails for now" } else { "" };
    Ok(format!("added this to `{}`{remark}:\n{test}", bench.files.name()))
}

/// Adds to the file as it is on disk, which may be newer than the bench's.
fn write(bench: &Bench, test: &str) -> Result<(), Error> {
    let path = bench.files.file();
    let unreadable = |cause| Error::Unreadable(path.to_owned(), cause);
    let old = FileSystem.identify(path).and_then(|it| FileSystem.read(&it)).map_err(unreadable)?;
    let decoded = decode(FileId::default(), &old);
    if let Some(error) = decoded.error {
        return Err(unreadable(std::io::Error::other(error.message)));
    }
    let gap = if decoded.text.ends_with('\n') { "\n" } else { "\n\n" };
    let new = appended(&old, &format!("{gap}{test}"));
    replace(path, &new).map_err(|cause| Error::Unwritable(path.to_owned(), cause))
}

fn ends_in_expect(line: &str) -> bool {
    let code = without_comments(line).unwrap_or_default();
    let last = code.trim_end().trim_end_matches(';').rsplit([';', '}']).next().unwrap_or_default();
    code.trim_end().ends_with('}') || last.trim_start().starts_with("expect")
}

fn situation(bench: &Bench) -> String {
    let machine = bench.machine();
    let is_in = |state| format!("in({})", machine.path_name(state));
    let claims: Vec<_> = bench.session.active().into_iter().map(is_in).collect();
    if claims.is_empty() { "!done".to_owned() } else { claims.join(" && ") }
}
