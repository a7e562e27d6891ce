//! What traces call the parts of a machine. Both back ends take it from here, and so agree.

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
    pub chart: String,
}

impl Legend {
    pub fn of(machine: &Machine, sources: &Sources) -> Self {
        let mut files = Vec::new();
        let rules = machine.sites.values().map(|&Site { state, span, is_arm }| {
            let file = files.iter().position(|&file| file == span.file).unwrap_or_else(|| {
                files.push(span.file);
                files.len() - 1
            });
            let line = sources.line_index(span.file, span.start as usize) + 1;
            let keyword = if is_arm { "if " } else { "" };
            (state.0 as u16, file as u16, line as u32, format!("{keyword}{}", text(span, sources)))
        });
        let mut legend = Self {
            states: machine.states.ids().map(|state| machine.path_name(state)).collect(),
            rules: rules.collect(),
            files: files.into_iter().map(|file| sources.name(file).to_owned()).collect(),
            first_branch: machine.rules.len() as u32,
            chart: crate::chart::of(machine, sources).pack(),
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

pub fn text(span: Span, sources: &Sources) -> String {
    on_one_line(sources.snippet(span))
}
