const WIDTH: usize = 680;
const TOP: usize = 44;
const ROW: usize = 28;
const LABEL_END: usize = 170;
const LONGEST_BAR: f64 = 440.0;

// The picture paints its own background: a page's theme need not be the browser's.
const STYLE: &str = "
    text { font: 14px system-ui, sans-serif; fill: #1f2328 }
    .page { fill: #ffffff } .bar { fill: #8c959f } .ours { fill: #0969da }
    @media (prefers-color-scheme: dark) {
      text { fill: #e6edf3 }
      .page { fill: #0d1117 } .bar { fill: #6e7681 } .ours { fill: #4493f8 }
    }
";

/// A bar chart for the docs.
#[derive(Clone, Debug)]
pub struct Chart {
    /// Its name in `docs/`.
    pub file: &'static str,
    pub title: String,
    pub bars: Vec<(String, f64)>,
    /// The name of the bar that stands out.
    pub highlight: &'static str,
}

impl Chart {
    /// The longest bar comes first.
    pub fn svg(&self) -> String {
        let mut bars: Vec<_> = self.bars.iter().collect();
        bars.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (title, height) = (escape(&self.title), TOP + ROW * bars.len() + 10);
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img">
  <title>{title}</title>
  <style>{STYLE}  </style>
  <rect class="page" width="{WIDTH}" height="{height}" rx="6"/>
  <text x="16" y="26" style="font-weight: 600">{title}</text>
"#
        );
        for (row, (name, value)) in bars.iter().enumerate() {
            let class = if name == self.highlight { "ours" } else { "bar" };
            let (left, top) = (LABEL_END + 10, TOP + ROW * row);
            let length = (value / bars[0].1 * LONGEST_BAR).ceil() as usize;
            let (name, right, line) = (escape(name), left + length + 8, top + 15);
            svg += &format!(
                r#"  <text x="{LABEL_END}" y="{line}" text-anchor="end">{name}</text>
  <rect class="{class}" x="{left}" y="{top}" width="{length}" height="20" rx="2"/>
  <text x="{right}" y="{line}">{value:.0}</text>
"#
            );
        }
        svg + "</svg>\n"
    }
}

fn escape(markdown: &str) -> String {
    markdown.replace('`', "").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
