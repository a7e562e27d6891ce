//! What traces call the parts of a machine. Both back ends take it from here, and so agree.

mod outline;

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::ir::*;
use crate::source::{Sources, Span};
use crate::syntax::on_one_line;

/// The owned form of [`fsm_runtime::support::Legend`].
#[derive(Debug, Hash)]
pub struct Legend {
    pub states: Vec<String>,
    pub files: Vec<String>,
    /// The state, file, line and text of each site.
    pub rules: Vec<(u16, u16, u32, String)>,
    pub first_branch: u32,
    /// What a recorder needs: a fingerprint of the legend in 16 digits, and then parts with a NUL
    /// between them. They are the packed chart, the outline, and the name and text of each excerpt.
    pub chart: String,
}

impl Legend {
    pub fn of(machine: &Machine, sources: &Sources, has_excerpts: bool) -> Self {
        let mut parts = vec![crate::chart::of(machine, sources).pack()];
        parts.extend(outline::parts(machine, sources, has_excerpts));
        let parts: Vec<_> = parts.iter().map(|part| part.replace('\0', " ")).collect();
        let mut files = Vec::new();
        let rules = machine.sites.values().map(|&Site { state, span, statement }| {
            let file = files.iter().position(|&file| file == span.file).unwrap_or_else(|| {
                files.push(span.file);
                files.len() - 1
            });
            let (_, line) = line_of(span, sources);
            let keyword = match statement.map(|it| sources.snippet(it).starts_with("while")) {
                Some(true) => "while ",
                Some(false) => "if ",
                None => "",
            };
            (state.0 as u16, file as u16, line, format!("{keyword}{}", text(span, sources)))
        });
        let mut legend = Self {
            states: machine.states.ids().map(|state| machine.path_name(state)).collect(),
            rules: rules.collect(),
            files: files.into_iter().map(|file| sources.name(file).to_owned()).collect(),
            first_branch: machine.rules.len() as u32,
            chart: parts.join("\0"),
        };
        let mut fingerprint = DefaultHasher::new();
        legend.hash(&mut fingerprint);
        legend.chart.insert_str(0, &format!("{:016x}", fingerprint.finish()));
        legend
    }
}

/// Whether a trace shows the value of `expr`, which lies inside the guard of `site`.
pub fn shows_value(machine: &Machine, site: Site, expr: &Expr) -> bool {
    use ExprKind::*;
    // The bound that a percentage refers to is not written in the guard or in a function.
    let mut bounds = machine.all_bounds().filter_map(|bounds| bounds.high.as_ref());
    let is_elsewhere = matches!(expr.kind, Param(_)) && !site.span.contains(expr.span);
    let is_bound = is_elsewhere && bounds.any(|bound| bound.span == expr.span);
    !(is_bound
        || expr.is_operator()
        || matches!(expr.kind, Constant(_) | In(_) | Done(_) | Chance(_)))
}

/// Whether a recorder is told that `statement` runs. One that only holds others is left out.
pub fn is_marked(statement: &Statement) -> bool {
    use StatementKind::*;
    !matches!(statement.kind, If { .. } | Breakable(_) | Tick(_))
}

/// The file and the line, from 1, on which `span` begins.
pub fn line_of(span: Span, sources: &Sources) -> (u32, u32) {
    (span.file.0, sources.line_index(span.file, span.start as usize) as u32 + 1)
}

/// If `side` is a percentage that `other` is compared with, its name and whether it is a time.
pub fn share(side: &Expr, other: &Expr, sources: &Sources) -> Option<(String, bool)> {
    let ExprKind::Hundredfold(quantity) = &other.kind else { return None };
    let [percent, name] = [side, quantity].map(|it| text(it.span, sources));
    Some((format!("{percent} of max {name}"), quantity.ty == Type::Time))
}

pub fn text(span: Span, sources: &Sources) -> String {
    on_one_line(sources.snippet(span))
}

/// The whole lines on which `span` lies.
pub fn lines(span: Span, sources: &Sources) -> &str {
    let [first, last] = [span.start, span.end].map(|offset| {
        sources.line_range(span.file, sources.line_index(span.file, offset as usize))
    });
    &sources.text(span.file)[first.start..last.end]
}
