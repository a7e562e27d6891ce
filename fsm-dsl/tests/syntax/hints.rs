//! What newcomers type. Each slip gives one error with its own help, and a fix that works.

use fsm_dsl::compile_text;
use fsm_dsl::diagnostic::Style;

use crate::{apply, assert_snapshot, errors};

/// A slip takes the place of one of the `@` lines.
const FRAME: &str = "@item
enum Weapon { Sword, Bow }
machine Guard {
    param sight: f32 = 12;
    input near: bool;
    input health: i32 in 0..=100;
    input player: distance;
    event Hit(damage: i32);
    action shoot();
    action walk(speed: f32);
    timer cooldown;
    var ammo: i32;
    @member
    state Idle {
        @rule
        tick {
            @statement
            shoot();
        }
    }
    state Flee { state Run; }
}
test \"flees\" for Guard {
    @step
    expect in(Idle);
}
claim \"stays\" for Guard {
    @line
    can in(Idle);
}
";

fn framed(place: &str, slip: &str) -> String {
    let text = FRAME.replace(place, slip);
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('@'));
    lines.flat_map(|line| [line, "\n"]).collect()
}

fn check(snapshot: &str, place: &str, slips: &[&str]) {
    let (mut page, mut faults) = (String::new(), Vec::new());
    for slip in slips {
        let text = framed(place, slip);
        let compilation = compile_text(&text);
        page += &compilation.render(Style::Plain);
        match errors(&compilation)[..] {
            [error] if error.help.is_some() => {
                let mended = error.fix.as_ref().map(|fix| compile_text(&apply(fix, &text)));
                if mended.is_some_and(|mended| mended.program.is_none()) {
                    faults.push(format!("the fix does not mend `{slip}`"));
                }
            }
            _ => faults.push(format!("`{slip}` does not give one error with help")),
        }
    }
    assert_snapshot(snapshot, &page);
    assert!(faults.is_empty(), "{faults:#?}");
}

/// A fix that merely checks is not enough: it must say what was meant.
#[test]
fn a_fix_keeps_the_meaning() {
    for (place, slip, meant) in [
        ("@rule", "when not health < 5 -> Flee;", "when !(health < 5) -> Flee;"),
        ("@rule", "when health is not 0 -> Flee;", "when health != 0 -> Flee;"),
        ("@statement", "ammo =+ 1;", "ammo += 1;"),
        ("@rule", "defer Hit;", "defer Hit up to 4;"),
        ("@rule", "postpone Hit;", "defer Hit up to 4;"),
        ("@rule", "postpone Hit up to 2;", "defer Hit up to 2;"),
        ("@rule", "on Hit defer;", "defer Hit up to 4;"),
        ("@rule", "on Hit / postpone;", "defer Hit up to 4;"),
        ("@rule", "Hit / defer;", "defer Hit up to 4;"),
        ("@rule", "suspend when near;", "suspend while near;"),
        ("@rule", "pause while near;", "suspend while near;"),
        ("@rule", "do { await near; }", "do { wait until near; }"),
        ("@rule", "do { await Hit; }", "do { wait on Hit; }"),
        ("@rule", "do { sleep 1s; }", "do { wait 1s; }"),
        ("@rule", "do { yield; }", "do { wait 0s; }"),
        ("@item", "enum Sfx { Jump = 30, Land }", "enum Sfx { Jump , Land }"),
    ] {
        let text = framed(place, slip);
        let mended = apply(errors(&compile_text(&text))[0].fix.as_ref().expect(slip), &text);
        assert_eq!(mended, framed(place, meant));
        assert!(compile_text(&mended).program.is_some(), "{meant}");
    }
}

/// Where no edit is sure to be right there is no fix, and following the help gives text that checks.
#[test]
fn advice_leads_to_text_that_checks() {
    for (place, slip, advice, followed) in [
        ("@rule", "when ammo & 2 != 0 {}", "no bit operators", "when near && ammo != 0 {}"),
        ("@rule", "when (ammo | 2) > 0 {}", "no bit operators", "when near || ammo > 0 {}"),
        ("@rule", "when ammo ^ 2 > 0 {}", "no bit operators", "when ammo * ammo > 0 {}"),
        ("@rule", "when ~ammo > 0 {}", "no bit operators", "when !near {}"),
        ("@rule", "when 1 << ammo > 0 {}", "no bit operators", "when near {}"),
        ("@statement", "ammo = ammo >> 1;", "no bit operators", "shoot();"),
        ("@statement", "ammo |= 1;", "no bit operators", "shoot();"),
        ("@statement", "ammo <<= 1;", "no bit operators", "shoot();"),
        ("@rule", "when 8 % ammo == 0 {}", "`rem(a, b)`", "when rem(8, ammo) == 0 {}"),
        ("@rule", "when 8%(ammo) == 0 {}", "`rem(a, b)`", "when rem(8, ammo) == 0 {}"),
        ("@statement", "ammo %= 2;", "`rem(a, b)`", "ammo = rem(ammo, 2);"),
        ("@statement", "ammo++;", "`x += 1;`", "ammo += 1;"),
        ("@statement", "ammo *= 2;", "`x = x * y;`", "ammo = ammo * 2;"),
        (
            "@member",
            "let close = near; when close {}",
            "`fn close() -> bool { near }`",
            "fn close() -> bool { near } when close() {}",
        ),
        ("@item", "let REACH = 2;", "`const REACH: f32 = 2;`", "const REACH: f32 = 2;"),
        (
            "@statement",
            "ammo = near ? 1 : 2;",
            "`if condition { a } else { b }`",
            "ammo = if near { 1 } else { 2 };",
        ),
        ("@statement", "let x: f32 = 1; walk(x);", "1 as f32", "let x = 1 as f32; walk(x);"),
        ("@statement", "let mut x = 1; x += 1;", "`var`", "ammo += 1;"),
        ("@rule", "when health !< 5 {}", "for example", "when health < 20 -> Flee;"),
        ("@rule", "when near || near if near {}", "for example", "when health < 20 -> Flee;"),
        ("@rule", "Hit / defer", "`defer Hit up to 4;`", "defer Hit up to 4;"),
        ("@rule", "on Hit defer", "`defer Hit up to 4;`", "defer Hit up to 4;"),
        ("@rule", "defer Hit, Stun;", "`defer Hit up to 4;`", "defer Hit up to 4;"),
        ("@rule", "on Hit { postpone; }", "`defer Event up to 4;`", "defer Hit up to 4;"),
        ("@rule", "suspend until near;", "`suspend while`", "suspend while !near;"),
        ("@rule", "on Hit { suspend; }", "`suspend while ...;`", "suspend while near;"),
        ("@rule", "on Hit { pop; }", "`-> history Name;`", "on Hit { -> history Flee; }"),
        ("@rule", "after 1s pop;", "`-> history Name;`", "after 1s -> history Flee;"),
        ("@rule", "on Hit push Flee;", "`suspend while ...;`", "suspend while near;"),
        ("@rule", "enter -> Flee;", "`after 0s -> Target;`", "after 0s -> Flee;"),
    ] {
        let compilation = compile_text(&framed(place, slip));
        let [error] = errors(&compilation)[..] else {
            panic!("{}", compilation.render(Style::Plain))
        };
        let is_advice = error.help.as_ref().is_some_and(|help| help.contains(advice));
        assert!(is_advice && error.fix.is_none(), "{}", compilation.render(Style::Plain));
        assert!(compile_text(&framed(place, followed)).program.is_some(), "{followed}");
    }
}

#[test]
fn conditions() {
    check(
        "conditions",
        "@rule",
        &[
            "when near and health < 5 -> Flee;",
            "when near OR health < 5 -> Flee;",
            "when not near -> Flee;",
            "when not (near) -> Flee;",
            "when near && not in(Flee) -> Flee;",
            "when near & health < 5 -> Flee;",
            "when health = 0 -> Flee;",
            "when health=0 -> Flee;",
            "when health === 0 -> Flee;",
            "when health is 0 -> Flee;",
            "when health <> 0 -> Flee;",
            "when health =< 5 -> Flee;",
            "when health => 5 -> Flee;",
            "when health > = 5 -> Flee;",
            "when health ≤ 5 -> Flee;",
            "when 10 < health < 20 -> Flee;",
            "when health % 2 == 0 -> Flee;",
            "when health < -> Flee;",
            "when (near && health < 5 -> Flee;",
            "when near) -> Flee;",
            "when player withn sight -> Flee;",
            "when helth < 5 -> Flee;",
            "when near == True -> Flee;",
        ],
    );
}

#[test]
fn numbers() {
    check(
        "numbers",
        "@rule",
        &[
            "after 2sec -> Flee;",
            "after 2 s -> Flee;",
            "after 2 seconds -> Flee;",
            "after 2S -> Flee;",
            "after 2m -> Flee;",
            "after 1,5s -> Flee;",
            "after 1,500ms -> Flee;",
            "after .5s -> Flee;",
            "after 1.s -> Flee;",
            "after 1s..=2s -> Flee;",
            "after 1s to 2s -> Flee;",
            "when player < 2.5f -> Flee;",
            "enter { cooldown.start(1,5s); }",
            "enter { walk(1,5); }",
        ],
    );
}

#[test]
fn rules() {
    check(
        "rules",
        "@rule",
        &[
            "on Hit | Noise -> Flee;",
            "on Hit(5) -> Flee;",
            "state Legs = Walk::Fast;",
            "on Hit(_, -1) -> Flee;",
            "when state == 1 -> Flee;",
            "when near => Flee;",
            "when near → Flee;",
            "when near –> Flee;",
            "when near - > Flee;",
            "when near goto Flee;",
            "when near then -> Flee;",
            "when near Flee;",
            "when near -> Flee",
            "when near -> Flee,",
            "when near -> Flee;;",
            "when near -> Flee::Run;",
            "when near -> Flea;",
            "when near -> ;",
            "when near;",
            "when near shoot();",
            "when near { shoot(); };",
            "When near -> Flee;",
            "wehn near -> Flee;",
            "if near -> Flee;",
            "after 1s if near -> Flee;",
            "on Hit when near -> Flee;",
            "on Hit(damage: i32) -> Flee;",
            "on enter { shoot(); }",
            "entry { shoot(); }",
            "update { shoot(); }",
            "enter() { shoot(); }",
            "enter -> Flee;",
            "-> Flee;",
            "Idle -> Flee;",
            "shoot();",
            "when near -> Flee; else -> Idle;",
            "# wait a moment",
            "-- wait a moment",
            "/* wait a moment",
            "<<<<<<< HEAD",
            "#[allow(flickr)] when near -> Flee;",
        ],
    );
}

#[test]
fn statements() {
    check(
        "statements",
        "@statement",
        &[
            "shoot()",
            "shoot;",
            "walk(2;",
            "ammo++;",
            "ammo--;",
            "ammo *= 2;",
            "ammo := 2;",
            "ammo == 2;",
            "ammo = near ? 1 : 2;",
            "let mut half = 2;",
            "let half: i32 = 2;",
            "var half = 2;",
            "emit Hit(1);",
            "if near shoot();",
            "if near { shoot(); } elif ammo > 0 { shoot(); }",
            "if near { shoot(); } else if ammo = 0 { shoot(); }",
            "if near { shoot(); } else shoot();",
            "else { shoot(); }",
            "when near { shoot(); }",
            "after 1s { shoot(); }",
            "while near { shoot(); }",
            "return;",
            "if near { shoot();",
        ],
    );
}

#[test]
fn sequences() {
    check(
        "sequences",
        "@rule",
        &[
            "wait 1s;",
            "wait 1s -> Flee;",
            "loop { shoot(); wait 1s; }",
            "while near { shoot(); wait 1s; }",
            "do { sleep 1s; }",
            "do { wait for 1s; }",
            "do { wait for Hit; }",
            "do { wait when near; }",
            "do { wait while near; }",
            "do { wait until on Hit; }",
            "do { wait until near for 1s; }",
            "do { wait on Hit timeout 2s; }",
            "do { await near; }",
            "do { await Hit(damage); }",
            "do { loop { shoot(); yield; } }",
            "do { yield return null; }",
            "do { loop { wait 1s; continue; } }",
        ],
    );
}

#[test]
fn blocks_before_targets() {
    check(
        "blocks_before_targets",
        "@rule",
        &[
            "when near { shoot(); } -> Flee;",
            "#[allow(flicker)] on Hit(damage) { if damage > 1 { shoot(); } } -> history Flee;",
            "after 1s {\n            shoot(); // once\n        }\n        -> Flee.Run;",
            "every 1s { shoot(); } -> Flee { shoot(); }",
            "when near -> Flee { shoot(); } -> Idle;",
            "choice Plan { if near { shoot(); } -> Flee; else -> Idle; }",
            "random Plan { 3 { shoot(); } -> Flee; 1 -> Idle; }",
        ],
    );
}

#[test]
fn timers() {
    check(
        "timers",
        "@statement",
        &[
            "if cooldown.ready() { shoot(); }",
            "if near && cooldown.remaining() < 1s { shoot(); }",
            "if cooldown.is_ready() { shoot(); }",
            "if cooldown.stop() { shoot(); }",
            "if cooldown.finished { shoot(); }",
            "walk(player.abs());",
            "cooldown.ready();",
            "cooldown.reset();",
            "cooldown.stop;",
            "cooldown.start;",
            "cooldown.start = 2s;",
            "cooldown.remaining = 2s;",
        ],
    );
}

#[test]
fn tests_in_machines() {
    check(
        "tests_in_machines",
        "@member",
        &[
            "test \"waits\" for Guard { expect in(Idle); }",
            "test \"waits\" { step 1s; expect in(Idle); }",
            "test waits { expect in(Idle); }",
            "state Rest { test { expect in(Idle); } }",
        ],
    );
}

#[test]
fn declarations() {
    check(
        "declarations",
        "@member",
        &[
            "State Rest;",
            "stat Rest;",
            "Rest { after 1s -> Idle; }",
            "final state Dead;",
            "initial state Rest;",
            "initial = Idle;",
            "state Look Around;",
            "state 2ndPhase;",
            "state Rest, Sleep;",
            "input max-speed: f32;",
            "input speed;",
            "input speed f32;",
            "input f32 speed;",
            "input speed: float;",
            "input speed: f32 = 2;",
            "input slot: i32 in 0..4;",
            "input target: Option<u32>;",
            "param speed = 2;",
            "param speed: f32;",
            "const speed: f32 = 2;",
            "sensor sees() -> bool;",
            "event Heal(amount);",
            "event Heal(amount: i32 source: i32);",
            "action jump() { }",
            "action jump() -> bool;",
            "fn jump();",
            "fn half(x: i32): i32 { x / 2 }",
            "fn half(x) -> i32 { x / 2 }",
            "fn half(x: i32) -> i32 { return x / 2; }",
            "fn half(x: i32) -> i32 { x / 2; }",
            "func jump() { shoot(); }",
            "timer reload = 2s;",
            "clock 60;",
            "variant Sniper { sight: 40; }",
            "variant Sniper { sight = 40, }",
            "choice Plan { if near -> Flee; else if ammo > 0 -> Idle; else -> Flee; }",
            "enum Mood { Calm }",
            "state Rest {\n        after 1s -> Idle;",
            "state Rest\n        after 1s -> Idle;\n    }",
            "state Rest {\n        after 1s -> Idle;\n    }\n    }",
        ],
    );
}

#[test]
fn items() {
    check(
        "items",
        "@item",
        &[
            "Machine Door { state Shut; }",
            "pub machine Door { state Shut; }",
            "statemachine Door { state Shut; }",
            "machine Sniper extends Guard;",
            "interface Npc {} machine Door implements Npc { state Shut; }",
            "trait Npc { input life: i32; }",
            "state Shut;",
            "\u{1B}[1mmachine\u{1B}[0m Door { state Shut; }",
            "enum Mood { Calm; Angry }",
            "enum Mood { Calm Angry }",
            "enum Mood { Calm = 1 }",
            "enum Mood { }",
            "type Target = Option<u32;",
            "type Target = Option<u32>",
            "import melee.fsm;",
            "test “waits” for Guard { expect in(Idle); }",
            "test 'waits' for Guard { expect in(Idle); }",
            "test waits for Guard { expect in(Idle); }",
            "test \"waits\" { expect in(Idle); }",
            "test \"waits for Guard { expect in(Idle); }",
        ],
    );
}

#[test]
fn steps() {
    check(
        "steps",
        "@step",
        &["set near true;", "near = true;", "run 2s;", "assert in(Idle);", "raise Hit(1);"],
    );
}

#[test]
fn claims() {
    check(
        "claim_lines",
        "@line",
        &[
            "health > 0;",
            "in(Idle);",
            "expect health > 0;",
            "assert health > 0;",
            "given health > 0;",
            "sometimes in(Flee);",
            "allways health > 0;",
            "on shoot nevre in(Flee);",
            "on shoot health > 0;",
            "on shoot never;",
            "Always health > 0;",
            "always health > 0",
            "eventually in(Flee);",
            "on Hit eventually in(Flee);",
            "send Hit(1);",
            "if near always in(Flee);",
            "always near -> in(Flee);",
            "always near => in(Flee);",
            "always near implies in(Flee);",
            "always on shoot near;",
            "after 2s always in(Flee);",
            "on enter Flee always near;",
            "on shoot { always near; }",
            "can reach Flee;",
            "can reach all states;",
            "can reach every;",
            "on Hit(2.0) always near;",
        ],
    );
    check("claim_in_a_machine", "@member", &["claim \"c\" { can near; }", "never near;"]);
    check("claim_in_a_test", "@step", &["always in(Idle);"]);
    check(
        "claim_headings",
        "@item",
        &[
            "claim \"c\" { can near; }",
            "claim stays for Guard { can near; }",
            "property \"c\" for Guard { can near; }",
        ],
    );
}

#[test]
fn a_number_for_a_host_type_gets_the_remedy() {
    let machine = "type Who = u32; machine M { event Hit(by: Who); state A { on Hit {} } }";
    let compilation =
        compile_text(&format!("{machine} test \"t\" for M {{ send Hit(5); expect in(A); }}"));
    let helps: Vec<_> = errors(&compilation).iter().map(|error| error.help.as_deref()).collect();
    assert_eq!(
        helps,
        [Some("pass on a `Who` that the host gave; in a test, a string stands for one")]
    );
}
