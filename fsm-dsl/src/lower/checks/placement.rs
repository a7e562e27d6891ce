//! Which members each kind of state may contain.

use crate::lower::report::Report;
use crate::source::Span;
use crate::syntax::tree::{self, Member, MemberKind, StateKeyword};

/// A member that is misplaced is lowered all the same, so that its name is known.
pub fn check(whole: &Member, state: &tree::State, report: &mut Report) {
    let is_parallel = state.keyword == StateKeyword::Parallel;
    // In `state A = { … }` the name of the machine is only a guess of the parser.
    let is_use = state.uses.as_ref().is_some_and(|it| !it.machine.span.range().is_empty());
    let mut has_state = false;
    for member in &state.members {
        let child = if let MemberKind::State(child) = &member.kind { Some(child) } else { None };
        has_state |= child.is_some();
        let is_initial = matches!(member.kind, MemberKind::Initial(_));
        let is_block = matches!(member.kind, MemberKind::Enter(_) | MemberKind::Exit(_));
        let (message, help) = if state.keyword == StateKeyword::Final && !is_block {
            (
                "a `final` holds only `enter` and `exit`",
                "make it a `state`, or go on from it with `on done` in its parent",
            )
        } else if is_use && (child.is_some() || is_initial) {
            (
                "the body of a use holds no states and no `initial`",
                "they come from the used machine; add it there",
            )
        } else if is_parallel && is_initial {
            (
                "a `parallel` has no `initial`",
                "all of its regions are entered; put `initial` inside one",
            )
        } else if is_parallel && child.is_some_and(|child| child.keyword == StateKeyword::Final) {
            (
                "a `final` cannot be a region",
                "put it inside a region; a `parallel` is done when all its regions are",
            )
        } else {
            continue;
        };
        report.misplaced(heading(member), message, help);
    }
    if is_parallel && !has_state && !report.is_damaged(whole.span) {
        let message = format!("the `parallel` `{}` has no region", state.name.text);
        report.misplaced(state.name.span, message, "put a state inside it, or make it a `state`");
    }
}

/// The part of a member to point at. Errors about where it stands all use this, so that only the
/// first is kept.
pub fn heading(member: &Member) -> Span {
    match &member.kind {
        MemberKind::State(tree::State { name, .. })
        | MemberKind::Choice(tree::Choice { name, .. }) => member.span.to(name.span),
        MemberKind::Rule(rule) => rule.trigger_span,
        _ => member.span,
    }
}
