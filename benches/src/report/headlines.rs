//! The README's table. It is worked out from the tables of the manual, so that nobody picks the
//! kinder rows.

use super::{Row, Table};
use crate::harness::Result;

/// For each headline: its block of the manual, the workload, and the baselines that it met.
const HEADLINES: &[(&str, &str, &str)] = &[
    ("step", "Guards that mostly wait", "a hand-written `match`"),
    ("games", "Enemies that act every few frames", "a hand-written countdown"),
    ("crowd", "Awake agents in a `Crowd`", "a hand-written `match`"),
    ("sleepers", "A million sleepers in a `Crowd`", "polling, a timer heap or a timing wheel"),
    ("bevy", "Brains in Bevy", "a hand-written system"),
    ("interpreter", "The interpreter, for hot reload", "a hand-written `match`"),
];

/// The best and the worst ratio of each headline's block.
pub fn headlines<'a>(block: impl Fn(&str) -> Result<&'a str>) -> Result<Table> {
    let title = "Time as a ratio to the fastest baseline; below 1 is faster";
    let mut table = Table::new(title, ["", "Baseline", "Best row", "Worst row"]);
    for &(name, workload, baseline) in HEADLINES {
        let mut tables = Table::parse(block(name)?);
        tables.retain(|table| table.headings.last().is_some_and(|heading| heading == "Ratio"));
        let mut ratios: Vec<_> = tables.iter().flat_map(Table::figures).collect();
        ratios.sort_by(|a, b| a.1.total_cmp(&b.1));
        let ends = ratios.first().zip(ratios.last()).ok_or(format!("`{name}` has no ratios"))?;
        let cell = |(row, ratio): &(&str, f64)| format!("**{ratio:.2}** ({row})");
        table.push(Row::text([workload, baseline, &cell(ends.0), &cell(ends.1)]));
    }
    let builds = Table::parse(block("builds")?);
    let clean = builds.iter().flat_map(Table::figures).find(|(row, _)| row.starts_with("Clean"));
    let (_, ratio) = clean.ok_or("`builds` has no row for a clean build")?;
    table.push(Row::text(["A clean debug build", "statig", "", &format!("**{ratio:.2}**")]));
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::markdown;

    #[test]
    fn a_headline_has_the_best_and_the_worst_ratio_of_all_tables_of_its_block() {
        let block = "**A**\n\n| | Ratio |\n|-|-|\n| even | 1.00 |\n| slow | 12.5 |\n\nA note.\n\n\
                     **B**\n\n| | Ratio |\n|-|-|\n| fast | 0.25 |\n\n\
                     **C**\n\n| | Bytes |\n|-|-|\n| Clean | 64 |\n";
        let text = markdown(&headlines(|_| Ok(block)).unwrap());
        assert_eq!(text.matches("| **0.25** (fast) | **12.50** (slow) |").count(), HEADLINES.len());
    }
}
