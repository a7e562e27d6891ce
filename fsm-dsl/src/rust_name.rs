//! The names that things get in generated Rust.

use unicode_normalization::UnicodeNormalization;

/// Keywords of any edition that can be raw identifiers.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

pub(crate) fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word)
}

/// `name` as Rust accepts it: raw if it is a keyword, or with a trailing `_` if it cannot be raw.
/// It is in Unicode's composed form, in which rustc compares names.
pub fn escaped(name: &str) -> String {
    match name {
        "crate" | "self" | "Self" | "super" => format!("{name}_"),
        _ if is_keyword(name) => format!("r#{name}"),
        _ if name.is_ascii() => name.to_owned(),
        _ => name.nfc().collect(),
    }
}

/// What the module of each machine declares.
pub const MODULE_TYPES: &[&str] = &["State", "Group", "Event", "Vars", "Params", "Host", "tests"];

/// A machine's struct, with a trailing `_` if its module has another type of that name.
pub fn brain(machine: &str) -> String {
    if MODULE_TYPES.contains(&machine) { format!("{machine}_") } else { escaped(machine) }
}

pub fn module(machine: &str) -> String {
    escaped(&snake_case(machine))
}

/// The private module around all that one call of `fsm!` makes, named after its first machine.
pub fn wrapper(machine: &str) -> String {
    format!("fsm_call_{}", snake_case(machine))
}

pub fn variant_constant(variant: &str) -> String {
    escaped(&snake_case(variant).to_uppercase())
}

/// The module that a machine's tests run in, where they cannot use the machine's own.
pub fn test_copy(machine: &str) -> String {
    format!("fsm_tested_{machine}")
}

/// With a trailing `_` if it would hide a function that `Params` has, such as `Params::default()`.
pub fn getter(param: &str) -> String {
    match param {
        "clone" | "default" | "deserialize" | "serialize" => format!("{param}_"),
        _ => escaped(param),
    }
}

pub fn setter(param: &str) -> String {
    format!("with_{param}")
}

/// `NightGuard` is `night_guard`, and `NPCGuard` is `npc_guard`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        if index > 0 && letter.is_uppercase() {
            let previous = letters[index - 1];
            let begins_word = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
            if previous != '_' && (!previous.is_uppercase() || begins_word) {
                snake.push('_');
            }
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modules_are_in_snake_case() {
        for (machine, expected) in [
            ("NightGuard", "night_guard"),
            ("NPCGuard", "npc_guard"),
            ("GuardAI", "guard_ai"),
            ("Boss2Phase", "boss2_phase"),
            ("Night_Guard", "night_guard"),
            ("ÜberWächter", "über_wächter"),
            ("Crate", "crate_"),
            ("Loop", "r#loop"),
        ] {
            assert_eq!(module(machine), expected);
        }
    }
}
