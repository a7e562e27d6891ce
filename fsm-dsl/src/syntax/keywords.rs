//! The one list of keywords. Recovery, hints and completion read it, and tests hold the grammar,
//! the editor's glossary and the editors' highlighting against it.
//!
//! A keyword that starts an element is listed as an example of that element, which helps show.

use super::grammar::List;

const ITEMS: &[&str] = &[
    "machine Guard { state Idle; }",
    "enum Weapon { Sword, Bow }",
    "type Target = Option<Entity>;",
    "const REACH: f32 = 2;",
    "fn half(x: i32) -> i32 { x / 2 }",
    "interface Npc { input health: i32; }",
    "import \"parts/melee.fsm\";",
    "test \"wakes up\" for Guard { expect in(Idle); }",
    "claim \"stays down\" for Guard { on shoot never in(Dead); }",
];

const MEMBERS: &[&str] = &[
    "state Idle { after 1s -> Patrol; }",
    "parallel Alive { state Legs; state Gun; }",
    "final Dead;",
    "initial Idle;",
    "choice Plan { if hurt -> Flee; else -> Attack; }",
    "random Mood { 3 -> Idle; 1 -> Patrol; }",
    "best Plan { 2 if armed -> Shoot; 1 -> Wander; }",
    "enter { draw(); }",
    "exit { holster(); }",
    "tick { walk(2); }",
    "when health < 20 -> Flee;",
    "after 2s -> Patrol;",
    "every 500ms { shoot(); }",
    "on Hit(damage) if damage > 5 -> Stagger;",
    "do { aim(); wait 500ms; shoot(); }",
    "suspend while stunned;",
    "defer Order up to 4;",
    "fn near(reach: f32) -> bool { player within reach }",
    "clock 60hz;",
    "param sight: f32 = 12;",
    "pub param radius: f32 = 1;",
    "variant Sniper { sight = 40; }",
    "input health: i32 in 0..=100;",
    "pushed input alarm: bool;",
    "sensor sees_player: bool every 100ms;",
    "event Hit(damage: i32);",
    "private event Reloaded;",
    "action walk(speed: f32);",
    "timer cooldown;",
    "var ammo: u32 = 6;",
];

const STATEMENTS: &[&str] = &[
    "if ammo == 0 { reload(); }",
    "let half = health / 2;",
    "raise Hit(5);",
    "for i in 0..3 { fire(i); }",
    "wait 500ms;",
    "while ammo > 0 { fire(); wait 100ms; }",
    "loop { fire(); wait 100ms; }",
    "break;",
];

const BRANCHES: &[&str] = &["if hurt -> Flee;", "else -> Attack;"];

const STEPS: &[&str] = &[
    "set health = 100;",
    "seed 7;",
    "roll 0.25;",
    "start;",
    "stop;",
    "step 16ms;",
    "run 2s by 100ms;",
    "send Hit(5);",
    "expect in(Idle);",
    "forget calls;",
];

const CLAIM_LINES: &[&str] = &[
    "always health <= 100;",
    "never held(in(Pain)) > 2s;",
    "can in(Flee);",
    "assume dt <= 100ms;",
    "on shoot always since(shoot) >= 400ms;",
    "after stop always count(take) == count(release);",
    "set reload = 2s;",
];

/// Keywords that stand inside an element.
pub const INNER: &[&str] = &[
    "within", "beyond", "for", "when", "every", "if", "in", "as", "by", "calls", "input", "event",
    "param", "history", "deep", "else", "while", "up", "to", "until", "on", "at", "least",
    "always", "never", "can", "assume", "stop", "reach", "state",
];

/// Every keyword, some of them twice.
pub fn all() -> impl Iterator<Item = &'static str> {
    let examples = [ITEMS, MEMBERS, STATEMENTS, BRANCHES, STEPS, CLAIM_LINES].into_iter().flatten();
    examples.map(|example| first_word(example)).chain(INNER.iter().copied())
}

fn first_word(example: &str) -> &str {
    example.split([' ', ';']).next().unwrap_or(example)
}

impl List {
    fn examples(self) -> impl Iterator<Item = &'static str> {
        let examples = match self {
            Self::Items => ITEMS,
            Self::Members => MEMBERS,
            Self::Statements => STATEMENTS,
            Self::Branches => BRANCHES,
            Self::Steps => STEPS,
            Self::ClaimLines => CLAIM_LINES,
            Self::Settings | Self::WeightedBranches | Self::Calls => &[],
        };
        examples.iter().copied()
    }

    /// The words that start its elements.
    pub fn keywords(self) -> impl Iterator<Item = &'static str> {
        self.examples().map(first_word)
    }

    pub fn has_keyword(self, word: &str) -> bool {
        self.example(word).is_some()
    }

    /// A whole element that starts with the keyword.
    pub fn example(self, keyword: &str) -> Option<&'static str> {
        self.examples().find(|example| first_word(example) == keyword)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_grammar_has_exactly_these_keywords() {
        let is_word =
            |text: &&str| text.len() > 1 && text.bytes().all(|it| it.is_ascii_lowercase());
        let words =
            include_str!("../../../fsm-grammar/src/grammar.pest").split('"').filter(is_word);
        assert_eq!(words.collect::<BTreeSet<_>>(), all().collect());
    }

    #[test]
    fn each_example_parses() {
        use List::*;
        for list in [Items, Members, Statements, Branches, Steps, ClaimLines] {
            list.examples().for_each(|example| assert!(list.accepts(example), "{example}"));
        }
    }
}
