//! Mistakes in the shape of rules and statements, and text that is no code at all.

use super::{Failure, Kind, List, Mistake, Rule, advise, error, quoted};
use crate::diagnostic::Fix;
use crate::source::Span;
use crate::syntax::tokens::Tokens;

/// Gives the span from the element's start to the end of its line, if it starts with one of `marks`.
fn line_behind(failure: &Failure, marks: &[&str]) -> Option<(Span, usize)> {
    let start = failure.first().span;
    let line = failure.tokens.source[start.start as usize..].lines().next()?;
    let mark = marks.iter().find(|mark| line.starts_with(**mark))?;
    Some((Span { end: start.start + line.len() as u32, ..start }, mark.len()))
}

pub fn merge_conflict(failure: &Failure) -> Option<Mistake> {
    let (line, _) = line_behind(failure, &["<<<<<<<", "=======", ">>>>>>>", "|||||||"])?;
    advise(line, "this is the marker of a merge conflict", "keep one side, and remove the markers")
}

pub fn foreign_comment(failure: &Failure) -> Option<Mistake> {
    let (line, length) = line_behind(failure, &["-- ", "/ ", "% ", "\\\\ "])?;
    let mark = Span { end: line.start + length as u32 - 1, ..line };
    let message = format!("`{}` does not start a comment", &failure.tokens.source[mark.range()]);
    Some(Mistake {
        error: error(mark, message).help("a comment starts with `//`").fix(mark, "//"),
        repair: Some(Fix { span: line, replacement: String::new() }),
    })
}

pub fn stray_semicolon(failure: &Failure) -> Option<Mistake> {
    let first = failure.first();
    let message = match (failure.tokens.before(failure.keyword).text, first.text) {
        ("}", ";" | ",") => format!("no `{}` follows a `}}`", first.text),
        (_, ";") => "this `;` ends nothing".to_owned(),
        _ => return None,
    };
    Some(Mistake::sure(error(first.span, message).help("remove it").fix(first.span, "")))
}

/// `when near { shoot(); } -> Flee;`
pub fn block_before_target(failure: &Failure) -> Option<Mistake> {
    let tokens = failure.tokens;
    let (open, arrow) = match failure.list {
        // A rule is whole with its block, so the arrow is what does not fit.
        List::Members if failure.first().text == "->" => {
            (block_of_rule_before(tokens, failure.keyword)?, failure.keyword)
        }
        List::Branches | List::WeightedBranches if failure.at(0).text == "{" => {
            (failure.found, tokens.closing_brace(failure.found) + 1)
        }
        _ => return None,
    };
    let end = (arrow..tokens.len()).find(|&index| ends_heading(tokens, index))?;
    if tokens.get(arrow).text != "->" {
        return None;
    }
    let mut error = error(tokens.get(arrow).span, "the target must stand before the block");
    let mut target = "-> Target";
    if List::Statements.accepts(tokens.text_of(arrow..end + 1)) {
        target = tokens.text_of(arrow..end);
        let block = &tokens.source[tokens.span(open..arrow).range()];
        error = error.fix(tokens.span(open..end + 1), format!("{target} {block}"));
    }
    let help = format!("write {}, with no `;` behind it", quoted(&format!("{target} {{ ... }}")));
    // A repair must not move the block.
    Some(Mistake::unsure(error.help(help)))
}

fn ends_heading(tokens: &Tokens, index: usize) -> bool {
    matches!(tokens.get(index).text, "{" | "}" | ";")
}

/// The `{` of the rule with no target that ends right before this token.
fn block_of_rule_before(tokens: &Tokens, index: usize) -> Option<usize> {
    let open = (tokens.before(index).text == "}").then(|| tokens.opening_brace(index - 1))??;
    let is_before_rule =
        |&index: &usize| ends_heading(tokens, index) || tokens.get(index).text == "]";
    let start = (0..open).rfind(is_before_rule)? + 1;
    let is_rule = matches!(tokens.get(start).text, "when" | "after" | "every" | "on");
    (is_rule && (start..open).all(|index| tokens.get(index).text != "->")).then_some(open)
}

pub fn rule(failure: &Failure) -> Option<Mistake> {
    let (first, found, here) = (failure.first(), failure.at(0), failure.found);
    let is_at_start = here == failure.keyword;
    let is_rule = matches!(first.text, "when" | "after" | "every" | "on" | "if");
    let lacks_effect = is_rule
        && (failure.expects(Rule::jump)
            || failure.expects(Rule::arrow)
            || failure.expects(Rule::operator)
            || failure.expects(Rule::bindings));
    let (span, message, help) = match (failure.list, first.text, failure.nth(1).text) {
        _ if lacks_effect
            && found.kind == Kind::Word
            && failure.at(1).text == "("
            && failure.at(-1).kind != Kind::Symbol
            && failure.is_mended_by(here..here, "{} ")
            && !failure.is_mended_by(here..here, "&&") =>
        {
            (found.span, "statements stand in braces", "put `{` and `}` around them")
        }
        _ if is_rule
            && matches!(found.text, "then" | "do" | ":")
            && failure.is_mended_by(here..here + 1, "") =>
        {
            return failure.rewrite(
                here..here + 1,
                "",
                &format!("no `{}` follows a condition", found.text),
            );
        }
        _ if lacks_effect && found.text == ";" && failure.is_mended_by(here..here, "-> X") => (
            found.span,
            "this says when, but not what happens then",
            "add a target, as in `-> Flee;`, or a block, as in `{ shoot(); }`",
        ),
        (List::Members, "on", _)
            if here == failure.keyword + 2 && matches!(found.text, "|" | "||" | "," | "or") =>
        {
            (found.span, "a rule waits for one event", "write a rule for each")
        }
        (List::Members, "enter" | "exit" | "tick", "->") => (
            failure.nth(1).span,
            "only a rule can have a target",
            "write `after 0s -> Target;` to leave on the next step",
        ),
        (List::Members, "enter" | "exit" | "tick", "(") if failure.nth(2).text == ")" => {
            return failure.rewrite(
                here..here + 2,
                "",
                &format!("`{}` takes no brackets", first.text),
            );
        }
        (List::Members, "->", _) => (
            first.span,
            "a transition needs a trigger",
            "put `when`, `after`, `every` or `on` before it, as in `after 1s -> Idle;`",
        ),
        (List::Members, "else", _) => {
            (first.span, "a rule has no `else`", "write a second rule, or lead to a `choice`")
        }
        (List::Members, _, "->") if is_at_start && first.kind == Kind::Word => (
            first.span,
            "a transition stands in the state that it leaves, behind its trigger",
            "for example: `state Idle { on Noise -> Search; }`",
        ),
        (List::Members, _, "{") if is_at_start && first.kind == Kind::Word => {
            let right = format!("state {}", first.text);
            let error =
                failure.unexpected().help(format!("if this is a state, write {}", quoted(&right)));
            return Some(Mistake::unsure(error.fix(first.span, right)));
        }
        (List::Members, ..) if is_at_start && failure.belongs_in(List::Statements) => (
            first.span,
            "a statement cannot stand directly in a state",
            "put it in `enter { ... }`, in `tick { ... }` or in the block of a rule",
        ),
        _ => return None,
    };
    advise(span, message, help)
}

pub fn statement(failure: &Failure) -> Option<Mistake> {
    let (first, start) = (failure.first(), failure.keyword);
    let help = match (failure.list, first.text) {
        (List::Statements | List::Calls, word)
            if first.kind == Kind::Word
                && failure.nth(1).text == ";"
                && !matches!(word, "return" | "continue" | "raise" | "let" | "if" | "else") =>
        {
            let right = format!("{word}()");
            let mistake = failure.rewrite(
                start..start + 1,
                &right,
                "the call of an action needs brackets",
            )?;
            return Some(Mistake::unsure(mistake.error));
        }
        (List::Steps, word) if first.kind == Kind::Word && failure.nth(1).text == "=" => {
            let message = "a test changes a value with `set`";
            return failure.rewrite(start..start + 1, &format!("set {word}"), message);
        }
        (List::Statements, "else") if matches!(failure.nth(1).text, "{" | "->" | "if") => {
            return advise(
                first.span,
                "this `else` follows no `if`",
                "put it right behind the block of an `if`",
            );
        }
        (List::Statements, "else") => {
            return advise(
                failure.nth(1).span,
                "`else` takes a block, a jump or an `if`",
                "for example: `else { walk(2); }`",
            );
        }
        (List::Statements, "elif" | "elseif" | "elsif") => {
            let error = error(first.span, format!("there is no `{}` statement", first.text));
            return Some(Mistake::unsure(error.help("write `else if`").fix(first.span, "else if")));
        }
        (List::Statements, "match" | "switch") => "use `if` and `else if`",
        (List::Statements, "return") => {
            "a function gives its last expression; to skip the rest of a block, put it under an `if`"
        }
        (List::Statements, "continue") => "put the rest of the block under an `if`",
        _ => return None,
    };
    advise(first.span, format!("there is no `{}` statement", first.text), help)
}
