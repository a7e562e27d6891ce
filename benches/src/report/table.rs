//! Tables of figures, and the bars that those are judged by.

use std::fmt;

use super::Chart;

/// What a figure has to reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bar {
    AtMost(f64),
    AtLeast(f64),
}

impl Bar {
    fn is_met_by(self, figure: f64) -> bool {
        match self {
            Self::AtMost(limit) => figure <= limit,
            Self::AtLeast(limit) => figure >= limit,
        }
    }
}

impl fmt::Display for Bar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtMost(limit) => write!(f, "≤ {limit}"),
            Self::AtLeast(limit) => write!(f, "≥ {limit}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Row {
    cells: Vec<String>,
    bar: Option<Bar>,
    is_missed: bool,
}

impl Row {
    /// Some cells of text, then the figure that the row is judged by.
    pub fn new(
        cells: impl IntoIterator<Item = impl ToString>,
        figure: f64,
        bar: Option<Bar>,
    ) -> Self {
        let decimals = match figure.abs() {
            100.0.. => 0,
            10.0.. => 1,
            _ => 2,
        };
        let mut cells = Self::text(cells).cells;
        cells.push(format!("{figure:.decimals$}"));
        Self { cells, bar, is_missed: bar.is_some_and(|bar| !bar.is_met_by(figure)) }
    }

    /// The same for a whole number.
    pub fn count(
        cells: impl IntoIterator<Item = impl ToString>,
        count: usize,
        bar: Option<Bar>,
    ) -> Self {
        let mut row = Self::new(cells, count as f64, bar);
        row.cells.pop();
        row.cells.push(thousands(count));
        row
    }

    /// A row that is only reported.
    pub fn text(cells: impl IntoIterator<Item = impl ToString>) -> Self {
        let cells = cells.into_iter().map(|cell| cell.to_string()).collect();
        Self { cells, bar: None, is_missed: false }
    }

    fn bar_text(&self) -> String {
        let word = if self.is_missed { "**missed**" } else { "met" };
        self.bar.map_or_else(String::new, |bar| format!("{bar}: {word}"))
    }
}

#[derive(Clone, Debug)]
pub struct Table {
    pub title: String,
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
    /// Measured facts that fit no row.
    pub notes: Vec<String>,
    pub chart: Option<Chart>,
}

impl Table {
    pub fn new(title: &str, headings: impl IntoIterator<Item = impl ToString>) -> Self {
        let headings = headings.into_iter().map(|heading| heading.to_string()).collect();
        Self { title: title.to_owned(), headings, rows: Vec::new(), notes: Vec::new(), chart: None }
    }

    pub fn push(&mut self, row: Row) {
        assert_eq!(row.cells.len(), self.headings.len(), "{}: {row:?}", self.title);
        self.rows.push(row);
    }
}

/// The table in Markdown, aligned so that it also reads well in a terminal.
pub fn markdown(table: &Table, judged: bool) -> String {
    let with_bars = judged && table.rows.iter().any(|row| row.bar.is_some());
    let mut lines = vec![table.headings.clone()];
    lines[0].extend(with_bars.then(|| "Bar".to_owned()));
    lines.extend(
        table.rows.iter().map(|row| {
            row.cells.iter().cloned().chain(with_bars.then(|| row.bar_text())).collect()
        }),
    );

    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths: Vec<usize> = (0..lines[0].len()).map(|i| width(i).unwrap_or(0).max(3)).collect();
    let is_number = |column| (1..table.headings.len()).contains(&column);
    let rule = widths
        .iter()
        .enumerate()
        .map(|(column, width)| "-".repeat(width - 1) + if is_number(column) { ":" } else { "-" });
    lines.insert(1, rule.collect());

    let mut text = format!("**{}**\n\n", table.title);
    for line in &lines {
        for (column, (cell, &width)) in line.iter().zip(&widths).enumerate() {
            let padded = if is_number(column) {
                format!("{cell:>width$}")
            } else {
                format!("{cell:width$}")
            };
            text += &format!("| {padded} ");
        }
        text += "|\n";
    }
    table.notes.iter().fold(text, |text, note| format!("{text}\n{note}\n"))
}

/// How many bars are met, and which are not.
pub fn verdict(tables: &[Table]) -> String {
    let rows = tables.iter().flat_map(|table| table.rows.iter().map(move |row| (table, row)));
    let judged: Vec<_> = rows.filter(|(_, row)| row.bar.is_some()).collect();
    let missed: Vec<_> = judged.iter().filter(|(_, row)| row.is_missed).collect();
    let mut text = format!("{} of {} bars are met.\n", judged.len() - missed.len(), judged.len());
    for (table, row) in missed {
        let (figure, bar) = (&row.cells[row.cells.len() - 1], row.bar_text());
        text += &format!("- {}; {}: {figure}, {bar}\n", table.title, row.cells[0]);
    }
    text
}

/// `1000000` as `1,000,000`.
pub fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missed_bar_shows_in_the_table_and_the_verdict() {
        let mut table = Table::new("Title", ["", "Ratio"]);
        table.push(Row::new(["fast"], 0.25, Some(Bar::AtMost(0.45))));
        table.push(Row::new(["slow"], 2.0, Some(Bar::AtLeast(2.2))));
        let expected = "\
**Title**

|      | Ratio | Bar               |
| ---- | ----: | ----------------- |
| fast |  0.25 | ≤ 0.45: met       |
| slow |  2.00 | ≥ 2.2: **missed** |
";
        assert_eq!(markdown(&table, true), expected);
        let expected = "1 of 2 bars are met.\n- Title; slow: 2.00, ≥ 2.2: **missed**\n";
        assert_eq!(verdict(&[table]), expected);
    }
}
