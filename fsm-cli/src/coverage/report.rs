//! Coverage, as the terminal shows it.

use std::collections::HashSet;

use fsm_dsl::ir::Machine;
use fsm_dsl::source::Span;
use fsm_interpreter::Point;
use fsm_interpreter::testing::Counts;

use super::{Coverage, Kind, Part};
use crate::console::{FAINT, STRONG, counted, printable};

const MOST_NAMES: usize = 8;
const COLUMNS: [(&str, &[Kind]); 3] = [
    ("states", &[Kind::State]),
    ("rules", &[Kind::Rule, Kind::Wait, Kind::Suspension, Kind::Deferral]),
    ("branches", &[Kind::Branch]),
];

impl Coverage {
    /// A line for each part that was missed, and then a table of the files.
    pub fn report(&self) -> String {
        let (mut missed, mut all) = (String::new(), Vec::new());
        let titles = COLUMNS.map(|(title, _)| format!("{title:>17}")).concat();
        let mut table = format!("{STRONG}{titles}{STRONG:#}\n");
        for file in self.0.values().filter(|file| !file.parts.is_empty()) {
            let (name, parts) = (printable(&file.name), file.counted_parts());
            for (part, _) in parts.iter().filter(|(_, count)| *count == 0) {
                if let Some(fault) = fault(part.kind) {
                    missed +=
                        &format!("{name}:{}: {fault}: {}\n", part.line, printable(&part.text));
                }
            }
            table += &format!("{}  {name}\n", row(&parts));
            all.push(parts);
        }
        if all.len() != 1 {
            table += &format!("{STRONG}{}  in all{STRONG:#}\n", row(&all.concat()));
        }
        if missed.is_empty() { table } else { format!("{missed}\n{table}") }
    }
}

/// What one test has reached, so that a test that reaches next to nothing stands out.
pub fn of_test(machine: &Machine, counts: &Counts) -> String {
    let mut seen = HashSet::new();
    let mut is_new = |span: Span| counts.contains_key(&Point::Part(span)) && seen.insert(span);
    let leaves = machine.states.values().filter(|it| it.is_written_leaf() && is_new(it.name.span));
    let mut names: Vec<_> = leaves.map(|state| state.name.text.clone()).collect();
    if names.len() > MOST_NAMES {
        let others = names.split_off(MOST_NAMES - 1);
        names.push(format!("and {} more", others.len()));
    }
    let rules = machine.rules.values().filter(|rule| is_new(rule.span)).count();
    let names = if names.is_empty() { "nothing".to_owned() } else { names.join(", ") };
    format!(" {FAINT}(entered {names}; fired {}){FAINT:#}", counted(rules as u64, "rule"))
}

fn fault(kind: Kind) -> Option<&'static str> {
    Some(match kind {
        Kind::Machine => "never run",
        Kind::State => "never entered",
        Kind::Rule => "never fired",
        Kind::Wait => "never ended",
        Kind::Suspension => "never true",
        Kind::Deferral => "never used",
        Kind::Branch => "never taken",
        Kind::Statement => return None,
    })
}

fn row(parts: &[(&Part, u64)]) -> String {
    let cell = |(_, kinds): (_, &[Kind])| {
        let counts = parts.iter().filter(|(part, _)| kinds.contains(&part.kind));
        let (all, reached) = (counts.clone().count(), counts.filter(|it| it.1 > 0).count());
        // Rounded down, so that 100% means all.
        match (reached * 100).checked_div(all) {
            Some(share) => format!(" {:>11} {share:>3}%", format!("{reached}/{all}")),
            None => format!("{:>17}", "-"),
        }
    };
    COLUMNS.map(cell).concat()
}
