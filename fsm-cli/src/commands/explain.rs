use clap::builder::{PossibleValuesParser, TypedValueParser};
use fsm_dsl::diagnostic::{Code, Severity};

use crate::Verdict;
use crate::console::{Console, STRONG};
use crate::error::Error;

/// A section for each code. A test makes `docs/diagnostics.md` from it too.
const SECTIONS: &str = include_str!("explain.md");

#[derive(clap::Args)]
pub struct Arguments {
    /// The word in brackets after `error` or `warning`; without it, all are listed
    #[arg(value_parser = code_parser(), hide_possible_values = true)]
    code: Option<Code>,
}

fn code_parser() -> impl TypedValueParser<Value = Code> {
    PossibleValuesParser::new(Code::ALL.iter().map(|code| code.name()))
        .try_map(|name| Code::from_name(&name).ok_or("no such code"))
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Verdict, Error> {
    console.print(&arguments.code.map_or_else(list, explanation));
    Ok(Verdict::Fine)
}

fn severity(code: Code) -> &'static str {
    match code.severity() {
        Severity::Warning => "warning",
        Severity::Error => "error",
    }
}

fn section(code: Code) -> impl Iterator<Item = &'static str> {
    let heading = format!("## `{code}`");
    let lines = SECTIONS.lines().skip_while(move |line| *line != heading).skip(2);
    lines.take_while(|line| !line.starts_with("## "))
}

fn list() -> String {
    let line = |&code: &Code| {
        let summary = section(code).next().and_then(|it| it.split(['.', ':']).next());
        format!(
            "{:7}  {STRONG}{code:17}{STRONG:#}  {}\n",
            severity(code),
            summary.unwrap_or_default()
        )
    };
    Code::ALL.iter().map(line).collect()
}

fn explanation(code: Code) -> String {
    let mut text = format!("{STRONG}{}[{code}]{STRONG:#}\n\n", severity(code));
    let mut is_example = false;
    for line in section(code) {
        if line.starts_with("```") {
            is_example = !is_example;
        } else if is_example && !line.is_empty() {
            text.extend(["    ", line, "\n"]);
        } else {
            text.extend([line, "\n"]);
        }
    }
    text.truncate(text.trim_end().len());
    if code.is_lint() {
        text += &format!(
            "\n\nIf it is meant, put `#[allow({code})]` before the line, its state or the machine."
        );
    }
    text + "\n"
}
