//! Doc comments, made safe for rustdoc: none becomes a doctest, a link or HTML.

mod declarations;
mod overview;

pub use overview::of_module;
use proc_macro2::TokenStream;
use quote::quote;

use crate::ir::Symbol;

/// The symbol's doc comment, or else `about`.
pub fn comment_or(symbol: &Symbol, about: &str) -> TokenStream {
    comment(symbol).unwrap_or_else(|| line(&prose(about, false)))
}

/// The symbol's doc comment, if it has one, and then `about`.
pub fn comment_and(symbol: &Symbol, about: &str) -> TokenStream {
    let comment = comment(symbol).into_iter().flat_map(|comment| [comment, line("")]);
    comment.chain([line(&prose(about, false))]).collect()
}

fn comment(symbol: &Symbol) -> Option<TokenStream> {
    let is_blank = symbol.docs.iter().all(|line| line.trim().is_empty());
    (!is_blank).then(|| inert(&symbol.docs.join("\n")).iter().map(|text| line(text)).collect())
}

pub fn line(text: &str) -> TokenStream {
    let text = if text.is_empty() { String::new() } else { format!(" {text}") };
    quote!(#[doc = #text])
}

fn inert(comment: &str) -> Vec<String> {
    // Longer than any run inside, so that only our own closing fence ends the block.
    let longest_run = comment.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(if longest_run > 3 { longest_run + 1 } else { 3 });
    let mut lines = Vec::new();
    let mut is_in_code = false;
    let mut is_in_table = false;
    let mut rest = comment.split(['\n', '\r']).peekable();
    while let Some(line) = rest.next() {
        is_in_table = !line.trim().is_empty()
            && (is_in_table || rest.peek().is_some_and(|next| is_table_rule(next)));
        if ["```", "~~~"].iter().any(|mark| line.trim_start().starts_with(mark)) {
            is_in_code = !is_in_code;
            // The blank line ends any list or quotation, whose indentation would count.
            lines.extend(match is_in_code {
                true => [String::new(), format!("{fence}text")],
                false => [fence.clone(), String::new()],
            });
        } else if is_in_code {
            lines.push(line.strip_prefix(' ').unwrap_or(line).replace('\t', "    "));
        } else {
            lines.push(prose(line, is_in_table));
        }
    }
    lines.extend(is_in_code.then_some(fence));
    lines
}

/// The line under a table's headings.
fn is_table_rule(line: &str) -> bool {
    line.contains('|')
        && line.contains('-')
        && line.chars().all(|it| it.is_whitespace() || "|-:>".contains(it))
}

/// Without the runs of spaces that would begin a block of code.
fn prose(line: &str, is_in_table: bool) -> String {
    let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
    let has_spans =
        line.matches('`').count() % 2 == 0 && !line.contains("``") && !line.contains("\\`");
    let mut text = String::new();
    let mut is_in_span = false;
    for letter in line.chars() {
        is_in_span ^= has_spans && letter == '`';
        let is_markup =
            matches!(letter, '<' | '[' | ']' | '~' | '\\') || letter == '`' && !has_spans;
        // In a table it would end the cell, and the span with it.
        let ends_span = letter == '|' && is_in_table && !text.ends_with('\\');
        let needs_escape = if is_in_span { ends_span } else { is_markup };
        if needs_escape {
            text.push('\\');
        }
        text.push(letter);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn code_is_fenced_as_text() {
        assert_eq!(inert(" ```rust\n  let x;\n ```"), ["", "```text", " let x;", "```", ""]);
        assert_eq!(inert(" ~~~\n open"), ["", "```text", "open", "```"]);
    }

    #[test]
    fn a_span_in_a_table_stays_whole() {
        let table = "`a|<b>` | c\n-|-\n`d\\|e` | `<i>||`\n\n`f || g`";
        assert_eq!(inert(table), [r"`a\|<b>` | c", "-|-", r"`d\|e` | `<i>\|\|`", "", "`f || g`"]);
    }

    #[test]
    fn nothing_else_begins_code_a_link_or_html() {
        assert_eq!(inert("     indented\n -      listed"), ["indented", "- listed"]);
        assert_eq!(inert(" > ```\n - ~~~"), [r"> \`\`\`", r"- \~\~\~"]);
        assert_eq!(inert(" <b> [x] `a < b[0]`"), [r"\<b> \[x\] `a < b[0]`"]);
    }
}
