use crate::format;

#[track_caller]
fn check(input: &str, expected: &str) {
    assert_eq!(format(input), expected);
    assert_eq!(format(expected), expected);
}

#[test]
fn the_style_is_restored_from_paragraphs_on_one_line_each() {
    let expected = include_str!("style.fsm").replace("\r\n", "\n");
    let paragraphs = expected.split("\n\n").map(|lines| lines.replace('\n', "\t"));
    check(&paragraphs.collect::<Vec<_>>().join("\n\n\n"), &expected);
}

#[test]
fn spaces_are_added_and_removed() {
    check(
        "machine M{# [ allow ( unused ) ]state A{when x<25 %&&! t . ready->B . C{f ( - 1,E :: V ) ;}}}",
        "machine M {\n    #[allow(unused)]\n    state A {\n        when x < 25% && !t.ready -> B.C { f(-1, E::V); }\n    }\n}\n",
    );
}

#[test]
fn blank_lines_stay_only_between_elements() {
    check(
        "\n\nmachine M {\n\nstate A;\n\n\n\nstate\n\nB;\nstate C;\n\n}\n\n",
        "machine M {\n    state A;\n\n    state B;\n    state C;\n}\n",
    );
}

#[test]
fn comments_keep_their_lines() {
    check(
        "// top\n\nmachine M {   // opens  \n\n// own\n\n/// doc  \ntick { f(); }  // trails\n\n// last\n\n}\n\n// end",
        "// top\n\nmachine M { // opens\n\n    // own\n\n    /// doc  \n    tick { f(); } // trails\n\n    // last\n}\n\n// end\n",
    );
}

#[test]
fn a_line_comment_breaks_what_it_stands_in() {
    check(
        "machine M { when a // why\n&& b { f(1, // one\n2); } state A { // empty\n} }",
        "machine M {\n    when a // why\n        && b\n    {\n        f(\n            1, // one\n            2\n        );\n    }\n    state A { // empty\n    }\n}\n",
    );
}

#[test]
fn block_comments_stay_within_their_line() {
    check(
        "machine M { tick {f(/*x*/1,/*y*/2/*z*/);} exit {/*none*/} }",
        "machine M {\n    tick { f(/*x*/ 1, /*y*/ 2 /*z*/); }\n    exit { /*none*/ }\n}\n",
    );
}

#[test]
fn only_a_margin_of_stars_is_moved() {
    check(
        "machine M {\n/**\n* doc\n*/\nstate A;\n/* a\n  drawing */\n}",
        "machine M {\n    /**\n     * doc\n     */\n    state A;\n    /* a\n  drawing */\n}\n",
    );
}

#[test]
fn a_line_may_be_a_hundred_characters_long() {
    let machine = |name: &str| format!("machine M {{\n    tick {{ {name}(); }}\n}}\n");
    let (fits, too_long) = ("é".repeat(84), "é".repeat(85));
    check(&machine(&fits), &machine(&fits));
    let broken = format!("machine M {{\n    tick {{\n        {too_long}();\n    }}\n}}\n");
    check(&machine(&too_long), &broken);
}

#[test]
fn files_with_no_items() {
    check("", "");
    check(" \n\n", "");
    check("  /* a */  ", "/* a */\n");
    check("#!/usr/bin/env fsm\n", "#!/usr/bin/env fsm\n");
}

#[test]
fn mixed_line_ends_become_the_commonest() {
    check("enum A { B }\nenum C { D }\r\n\r\n", "enum A { B }\r\nenum C { D }\r\n");
}

#[test]
fn the_mark_and_the_line_ends_are_kept_and_a_changed_file_is_utf8() {
    let format = |bytes: &[u8]| fsm_cli::format::format("a.fsm", bytes).unwrap();
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    for end in ["\n", "\r\n", "\r"] {
        // In UTF-16, each of these letters holds the byte of a line end.
        let old = "/* 🦀\nĊĊĊčččč */\nmachine M{state A;}".replace('\n', end);
        let new = "/* 🦀\nĊĊĊčččč */\nmachine M {\n    state A;\n}\n".replace('\n', end);
        assert_eq!(
            format(format!("\u{FEFF}{old}").as_bytes()),
            format!("\u{FEFF}{new}").as_bytes()
        );
        assert_eq!(format(&utf16(&old)), new.as_bytes());
        assert_eq!(format(&utf16(&new)), utf16(&new));
    }
}
