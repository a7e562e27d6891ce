//! Tables of figures.

use super::Chart;

#[derive(Clone, Debug)]
pub struct Row {
    cells: Vec<String>,
}

impl Row {
    /// Some cells of text, then a figure, which is rounded to about three digits.
    pub fn new(cells: impl IntoIterator<Item = impl ToString>, figure: f64) -> Self {
        let decimals = match figure.abs() {
            100.0.. => 0,
            10.0.. => 1,
            _ => 2,
        };
        let mut row = Self::text(cells);
        row.cells.push(format!("{figure:.decimals$}"));
        row
    }

    pub fn text(cells: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { cells: cells.into_iter().map(|cell| cell.to_string()).collect() }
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

    /// The tables in Markdown text, without their notes. Each begins with a title in bold.
    pub fn parse(text: &str) -> Vec<Self> {
        let mut tables: Vec<Self> = Vec::new();
        for line in text.lines() {
            let inside = |mark| line.strip_prefix(mark)?.strip_suffix(mark);
            if let Some(title) = inside("**") {
                tables.push(Self::new(title, [""; 0]));
            } else if let (Some(cells), Some(table)) = (inside("|"), tables.last_mut()) {
                let row = Row::text(cells.split('|').map(str::trim));
                if table.headings.is_empty() {
                    table.headings = row.cells;
                } else if !cells.chars().all(|it| "|-: ".contains(it)) {
                    table.push(row);
                }
            }
        }
        tables
    }

    /// The title and the figure of each row that ends in one.
    pub fn figures(&self) -> impl Iterator<Item = (&str, f64)> {
        self.rows.iter().filter_map(|row| Some((&*row.cells[0], row.cells.last()?.parse().ok()?)))
    }
}

/// The table in Markdown, aligned so that it also reads well in a terminal.
pub fn markdown(table: &Table) -> String {
    let mut lines = vec![table.headings.clone()];
    lines.extend(table.rows.iter().map(|row| row.cells.clone()));

    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths: Vec<usize> = (0..lines[0].len()).map(|i| width(i).unwrap_or(0).max(3)).collect();
    let has_figures = |cell: &String| cell.starts_with(|it: char| it.is_numeric());
    let is_number =
        |column: usize| column > 0 && table.rows.iter().any(|row| has_figures(&row.cells[column]));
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
    fn figures_are_rounded_and_aligned_to_the_right() {
        let mut table = Table::new("Title", ["", "Ratio"]);
        table.push(Row::new(["fast"], 0.254));
        table.push(Row::new(["slower"], 123.4));
        let expected = "\
**Title**

|        | Ratio |
| ------ | ----: |
| fast   |  0.25 |
| slower |   123 |
";
        assert_eq!(markdown(&table), expected);
    }
}
