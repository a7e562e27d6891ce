use crate::client::Client;

const PARTS: &str = "enum Weapon { Fist, Rocket }
machine Melee { param reach: f32 = 1; input close: bool; state Windup; }";

/// `MEMBER` and `ITEM` are where the cases go.
const FILE: &str = "import \"parts.fsm\";
machine M {
    param sight: f32 = 1;
    variant Sniper {}
    input health: i32;
    sensor sees: bool;
    event Hit(damage: i32, from: Weapon);
    private event Own;
    action walk();
    timer reload;
    var ammo: u32;
    state Alive {
        var inner: bool;
        MEMBER
        state Patrol { var hidden: bool; state Idle; }
        state Fight = Melee;
        choice Decide { else -> Dead; }
    }
    state Other { state Idle; }
    final Dead;
}
ITEM
";

/// Each case is what is typed, the names offered, and a keyword among them.
fn check(place: &str, cases: &[(&str, &str, Option<&str>)]) {
    let mut client = Client::new(&[("parts.fsm", PARTS)]);
    for (typed, names, keyword) in cases {
        let text = FILE.replace(place, typed).replace("MEMBER", "").replace("ITEM", "");
        let items = client.ask("completion", &text);
        let labels = |are_keywords: bool| -> Vec<&str> {
            let items = items.as_array().unwrap().iter();
            let items = items.filter(|it| (it["kind"] == 14) == are_keywords);
            items.map(|it| it["label"].as_str().unwrap()).collect()
        };
        assert_eq!(labels(false).join(" "), *names, "{typed}");
        let keywords = labels(true);
        let is_right = keyword.map_or(keywords.is_empty(), |it| keywords.contains(&it));
        assert!(is_right, "{typed}: {keywords:?}");
    }
}

const VALUES: &str = "inner sight health sees reload ammo close Weapon";

#[test]
fn members() {
    check(
        "MEMBER",
        &[
            ("$", "", Some("when")),
            ("wh$", "", Some("when")),
            ("state $", "", None),
            ("var x: $", "Weapon", Some("time")),
            ("var x: u32 = $", VALUES, Some("pick")),
            ("when $", VALUES, Some("in")),
            ("when hea$", VALUES, Some("elapsed")),
            ("when health < 3 && !$ -> Dead;", VALUES, Some("true")),
            ("when health $", "", Some("for")),
            ("when sees for $", "sight Weapon", Some("min")),
            ("when reload.$", "", Some("ready")),
            ("when Weapon::$", "Fist Rocket", None),
            ("when health as $", "", Some("f32")),
            ("on $", "Hit Own", Some("done")),
            ("on Hit(damage, $", "from", None),
            ("on Hit(a, _) if $", &format!("a {VALUES}"), Some("abs")),
            ("state S = $", "Melee", None),
            ("state S = Melee($", "reach", None),
            ("state S = Melee(reach: $", "sight Weapon", Some("far")),
            ("#[$", "", Some("was")),
            ("#[allow($", "", Some("flicker")),
            ("#[was(Old)] #[deny(unused, $", "", Some("flicker")),
            ("#[allow(unused)] #[was(Old, $", "", None),
            ("// when $", "", None),
            ("after 1$", "", None),
        ],
    );
}

#[test]
fn targets() {
    let states = "Patrol Fight Alive Other Dead Patrol.Idle Other.Idle";
    check(
        "MEMBER",
        &[
            ("when sees -> $", &states.replace("Fight", "Fight Decide"), Some("history")),
            ("when sees -> deep history $", states, None),
            ("when in($", states, None),
            ("when sees -> Fight.$", "Windup", None),
            ("initial Alive.Patrol.I$;", "Idle", None),
            ("when elapsed($", "Alive M", None),
        ],
    );
}

#[test]
fn statements() {
    let starts = "inner walk reload ammo";
    check(
        "MEMBER",
        &[
            ("tick { $ }", starts, Some("let")),
            ("tick {\n            wa$", starts, Some("raise")),
            ("tick { if sees {} $ }", starts, Some("else")),
            ("tick { reload.$ }", "", Some("start")),
            ("tick { raise $ }", "Hit Own", None),
            (
                "tick { let a = 1; if sees { let b = 2; } let c = $; let d = 3; }",
                &format!("a {VALUES}"),
                Some("dt"),
            ),
        ],
    );
}

#[test]
fn consts_and_functions() {
    let items = "const FAR: f32 = 9; fn half(x: f32) -> f32 { x / 2 } fn rest() {}";
    let within = |members| format!("{items} machine N {{ input a: bool; {members} }}");
    check(
        "ITEM",
        &[
            (&within("state S { when $ }"), "a FAR half Weapon", Some("sign")),
            (&within("state S { every 1s if $ }"), "a FAR half Weapon", Some("beats")),
            (&within("fn own() {} state S { tick { $ } }"), "rest own", Some("for")),
            (
                &within("state S { tick { for i in 0..2 { let b = $; } } }"),
                "i a FAR half Weapon",
                Some("dt"),
            ),
            (&format!("{items} fn f(y: f32) -> f32 {{ $ }}"), "y FAR half f Weapon", Some("min")),
            ("test \"a\" for M { expect Patrol.$ }", "hidden", None),
        ],
    );
}

#[test]
fn rosters() {
    check(
        "ITEM",
        &[
            ("interface Npc {} machine N: $ { final A; }", "Npc", None),
            ("machine N = M($);", "sight ammo Fight", None),
            ("machine N = M(Fight: Melee($));", "reach", None),
            ("machine N = M { variant Keen: $; }", "Sniper Keen", None),
            ("machine N = M { after 1s -> N.$; }", "Alive Other Dead", None),
        ],
    );
}

#[test]
fn items_and_tests() {
    check(
        "ITEM",
        &[
            ("$", "", Some("machine")),
            ("test \"a $\"", "", None),
            ("test \"a\" for $", "M Melee", None),
            ("test \"a\" for M::$", "Sniper", None),
            ("test \"a\" for M { $", "", Some("expect")),
            ("test \"a\" for M { set $ }", "sight health sees ammo close", None),
            ("test \"a\" for M { send $ }", "Hit", None),
            ("test \"a\" for M { expect count($) }", "sees walk", None),
            ("test \"a\" for M { expect calls { $ } }", "walk", None),
            ("test \"never closed\nmachine N { input a: bool; when $", "a Weapon", Some("in")),
            ("machine N { param p: f32 = 1; variant V { $ } }", "p", None),
            ("machine N { param p: f32 = 1; sensor s: f32 in 0..=$ }", "p Weapon", Some("max")),
            ("machine N { sensor s(a: f32): f32 $ }", "", Some("every")),
        ],
    );
}

#[test]
fn only_what_may_stand_there_is_offered() {
    let mut client = Client::new(&[]);
    for (members, offered, refused) in [
        ("event E; on $", "E", "done"),
        ("state A { on $ }", "done", "when"),
        ("state A { when $ }", "in", "chance pick dt done count"),
        ("state A { after 1s when $ }", "elapsed", "chance"),
        ("state A { every 1s if $ }", "chance pick", "dt"),
        ("state A { when true $ }", "for as within", "if when every"),
        ("state A { $ }", "state var when", "input param clock pushed machine"),
        ("parallel A { $ }", "state tick", "initial final"),
        ("final A { $ }", "enter exit", "tick when var state"),
        ("state A = Leaf { $ }", "when var", "state initial"),
        ("state A = $", "Leaf", "M User Outer"),
        ("param a: i32 = 1; param b: i32 = $", "a", "b"),
        ("pushed $", "input", "event"),
        ("tick { $ }", "if let", "else"),
        ("tick { if true {} else $ }", "if", "let else"),
        ("input a: i32; action go(x: i32, y: i32); tick { go($ }", "a dt", "go"),
        ("input a: i32; tick { if true {} else if min($ }", "a", "if"),
        ("state A { choice Inner { else -> A; } } on E -> $", "A deep", "Inner A.Inner"),
    ] {
        let text = format!(
            "machine Leaf {{ state L; }}\nmachine User {{ state U = M; }}
machine Outer {{ state O = User; }}\nmachine M {{\n    {members}\n    state Last;\n}}"
        );
        let items = client.ask("completion", &text);
        let has = |word| items.as_array().unwrap().iter().any(|it| it["label"] == word);
        assert!(offered.split(' ').all(has) && !refused.split(' ').any(has), "{members}: {items}");
    }
}

#[test]
fn claims() {
    const READABLE: &str = "sight health sees reload ammo close Weapon";
    let cases = [
        ("$", "", Some("never")),
        ("always $", READABLE, Some("since")),
        ("assume $", READABLE, Some("dt")),
        ("never held($", READABLE, Some("in")),
        ("can $", READABLE, Some("reach")),
        ("can reach $", "", Some("every")),
        ("can reach every $", "", Some("state")),
        ("after $", "", Some("stop")),
        ("on $", "Hit Own walk", None),
        ("on walk $", "", Some("always")),
        ("on Hit(damage, $", "from", None),
        ("on Hit(damage) if $", &format!("damage {READABLE}"), Some("held")),
        ("on Hit(damage) if damage > 0 $", "", Some("assume")),
        ("always since($", "Hit Own walk", None),
        ("always count($) > 0;", "Hit Own walk", None),
        ("set $", "sight", None),
    ];
    let texts = cases.map(|(line, ..)| format!("claim \"c\" for M {{\n{line}\n}}"));
    let mut cases: Vec<_> =
        texts.iter().zip(cases).map(|(text, it)| (&**text, it.1, it.2)).collect();
    cases.push(("claim \"c\" for M::$", "Sniper", None));
    check("ITEM", &cases);
}
