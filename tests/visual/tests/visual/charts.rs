//! What a diagram says.

use fsm_chart::{Chart, TooLarge, dot, mermaid, svg};

use crate::{AWKWARD, chart, corpus, random_chart};

fn arrows(chart: &Chart) -> Vec<String> {
    let title = |node: usize| &chart.nodes[node].title;
    let arrows = chart.arrows.iter();
    arrows.map(|it| format!("{} [{}] {}", title(it.from), it.label, title(it.to))).collect()
}

#[test]
fn each_jump_is_one_arrow_with_all_that_leads_to_it() {
    let chart = chart(
        "machine M {
            input hurt: bool;
            input ammo: u32;
            event Hit;
            action cry();
            state Alive {
                #[allow(flicker)]
                when hurt /* badly */ for 1s -> Dead { cry(); }
                state A {
                    on Hit {
                        if !hurt { if ammo > 0 -> B; } else if ammo == 1 -> Pick;
                        -> history Alive;
                    }
                }
                state B { enter { cry(); } on Hit {} }
                random Pick { 2 if hurt -> A; 1 -> deep history Alive; }
            }
            final Dead;
        }",
    );
    let expected = [
        " [] Alive",
        " [] A",
        "Alive [when hurt for 1s\n/ cry] Dead",
        "A [(a) on Hit\nif !hurt\nif ammo > 0] B",
        "A [(b) on Hit\nif hurt\nif ammo == 1] random Pick",
        "A [(c) on Hit\nelse] history",
        "random Pick [weight 2\nif hurt] A",
        "random Pick [weight 1] deep history",
    ];
    assert_eq!(arrows(&chart), expected);
    let notes: Vec<&str> = chart.nodes[3].notes.iter().map(|note| &*note.text).collect();
    assert_eq!(notes, ["enter / cry", "on Hit"]);
}

#[test]
fn the_labels_of_a_long_chain_of_ifs_do_not_grow() {
    let arms: String = (0..100).map(|n| format!("if n == {n} -> A; else ")).collect();
    let chart =
        chart(&format!("machine M {{ input n: u32; state A {{ after 1s {{ {arms} -> A; }} }} }}"));
    let labels = [2, 100, 101].map(|arrow| &*chart.arrows[arrow].label);
    let expected = [
        "(b) after 1s\nif !(n == 0)\nif n == 1",
        "(cv) after 1s\nelse\nif n == 99",
        "(cw) after 1s\nelse",
    ];
    assert_eq!(labels, expected);
}

#[test]
fn a_jump_behind_a_break_says_when_it_is_reached() {
    let labels = |body: &str| {
        let chart = chart(&format!(
            "machine M {{ input a: bool; input b: bool; input n: u32;
                state A {{ do {{ loop {{ wait 1s; {body} }} }} }} state B; }}"
        ));
        let labels = chart.arrows.into_iter().map(|it| it.label.replace('\n', ", "));
        labels.filter(|it| !it.is_empty()).collect::<Vec<_>>()
    };
    assert_eq!(labels("if a { break; }"), ["(a) then, if !a", "(b) then, else"]);
    assert_eq!(
        labels("if a { break; } if b -> B;"),
        ["(a) then, if !a, if b", "(b) then, else, if !a", "(c) then, else"]
    );
    assert_eq!(labels("if a {} else if n > 1 { break; }")[0], "(a) then, if a || !(n > 1)");
    assert_eq!(labels(&"if a { break; }".repeat(4))[0], "(a) then, unless it breaks");
}

#[test]
fn guards_that_compete_are_numbered() {
    let chart = chart(
        "machine M {
            input n: u32;
            state A { when n > 9 -> C; after 1s -> A; when n > 5 -> A; }
            choice C { if n == 10 -> A; if n == 11 -> A; else -> A; }
        }",
    );
    let labels: Vec<&str> = chart.arrows[1..].iter().map(|arrow| &*arrow.label).collect();
    let of_state = ["(1) when n > 9", "after 1s", "(2) when n > 5"];
    assert_eq!(labels, [of_state, ["(1) if n == 10", "(2) if n == 11", "else"]].concat());
}

#[test]
fn the_rules_for_one_event_and_the_jumps_of_one_block_show_their_order() {
    let chart = chart(
        "machine M {
            event Hit(n: u32);
            event Push;
            input open: bool;
            state Outer {
                on done if open -> Die;
                on done -> XDie;
                state A {
                    on Hit(n) if n == 0 {}
                    on Push -> End;
                    on Hit(n) if n == 1 -> A;
                    on Hit(n) { if n > 9 -> XDie; if n > 5 -> Die; }
                }
                final End;
            }
            final Die;
            final XDie;
        }",
    );
    let expected = [
        "Outer [(1) on done if open] Die",
        "Outer [(2) on done] XDie",
        "A [on Push] End",
        "A [(2) on Hit(n) if n == 1] A",
        "A [(3a) on Hit(n)\nif n > 9] XDie",
        "A [(3b) on Hit(n)\nif n > 5] Die",
    ];
    assert_eq!(arrows(&chart)[2..], expected);
    assert_eq!(chart.nodes[2].notes[0].text, "(1) on Hit(n) if n == 0");
    for text in [mermaid(&chart), dot(&chart), svg(&chart).unwrap()] {
        assert!(text.contains("(1) on Hit") && text.contains("(3a) on Hit"), "{text}");
    }
}

#[test]
fn a_packed_chart_comes_back_whole() {
    for chart in corpus("games").into_iter().chain((0..20).map(random_chart)) {
        assert_eq!(Chart::unpack(&chart.pack()), Some(chart));
    }
}

#[test]
fn markup_in_a_label_or_a_doc_comment_is_escaped() {
    let mut chart = chart(AWKWARD);
    chart.nodes[0].docs += "\u{0}\u{1b}";
    let picture = svg(&chart).unwrap();
    assert!(picture.contains("&lt;/script&gt;&lt;b&gt;bold&lt;/b&gt; &quot;quoted&quot;"));
    assert!(!picture.contains("<b") && !picture.contains("-->") && !picture.contains('\u{0}'));
    assert!(dot(&chart).contains(r#"&amp;amp; \\N \\\" ends in \\"#));
    assert!(mermaid(&chart).contains("a#60;b #38;#38; b#62;a"));
}

#[test]
fn the_largest_machines_are_drawn_or_refused() {
    let ring = |extra: &str| {
        let state = |n| format!("state S{n} {{ after 1s -> S{}; {extra} }}", (n + 1) % 4000);
        chart(&format!("machine M {{ event E; {} }}", (0..4000).map(state).collect::<String>()))
    };
    assert_eq!(svg(&ring("")).unwrap().matches("class=\"arrow\"").count(), 4001);
    assert_eq!(svg(&ring("on E -> S0;")), Err(TooLarge));
}
