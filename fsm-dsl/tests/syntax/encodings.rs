//! Files as editors save them give the same machine.

use fsm_dsl::diagnostic::Style;
use fsm_dsl::source::MemoryLoader;
use fsm_dsl::{Compilation, compile, compile_text};

use crate::{assert_snapshot, summary};

const TEXT: &str = "/// Wächter am Tor.
machine Wächter {
    input 距離: distance; // näher
    state Ruhe {
        when 距離 within 5 -> Ende;
    }
    final Ende;
}
test \"hält\" for Wächter { expect in(Ruhe); }
";

fn compile_bytes(bytes: impl Into<Vec<u8>>) -> Compilation {
    compile(&["main.fsm"], &MemoryLoader::default().with("main.fsm", bytes))
}

/// The whole program but for its spans.
fn meaning(compilation: &Compilation) -> String {
    assert!(compilation.program.is_some(), "{}", compilation.render(Style::Plain));
    let dump = format!("{:?}", compilation.program);
    let mut pieces = dump.split("Span {");
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |all, piece| all + piece.split_once('}').unwrap().1)
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_program() {
    let marked = format!("\u{FEFF}{TEXT}");
    let windows = marked.replace('\n', "\r\n");
    let in_code = |blank| TEXT.replace("    ", blank).replace(" -> ", &format!("{blank}->{blank}"));
    let ways: [(&str, Vec<u8>); 15] = [
        ("CRLF", TEXT.replace('\n', "\r\n").into()),
        ("CR", TEXT.replace('\n', "\r").into()),
        ("CRLF converted twice", TEXT.replace('\n', "\r\r\n").into()),
        ("a mark", marked.clone().into()),
        ("two marks", format!("\u{FEFF}{marked}").into()),
        ("UTF-16LE", utf16(&windows, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&windows, u16::to_be_bytes)),
        ("tabs", in_code("\t").into()),
        ("no-break spaces", in_code("\u{A0}").into()),
        ("ideographic spaces", in_code("\u{3000}").into()),
        ("zero-width spaces", in_code(" \u{200B}").into()),
        ("no last newline", TEXT.trim_end().into()),
        ("an end-of-file mark", format!("{TEXT}\u{1A}").into()),
        ("a form feed", TEXT.replace("test", "\u{C}test").into()),
        ("decomposed names", TEXT.replace("for Wächter", "for Wa\u{308}chter").into()),
    ];
    let expected = meaning(&compile_text(TEXT));
    for (way, bytes) in ways {
        assert_eq!(meaning(&compile_bytes(bytes)), expected, "{way}");
    }
}

#[test]
fn invalid_bytes_get_one_error() {
    let files = [
        b"// caf\xE9\nmachine M { state A; }".to_vec(),
        [utf16("\u{FEFF}machine M { state A; }", u16::to_le_bytes), vec![b'\n']].concat(),
    ];
    let compilations = files.map(compile_bytes);
    for compilation in &compilations {
        assert_eq!(summary(compilation), ["1 encoding"]);
    }
    let page: String = compilations.iter().map(|each| each.render(Style::Plain)).collect();
    assert_snapshot("encodings", &page);
}

#[test]
fn a_wide_encoding_that_cannot_be_read_is_named() {
    let utf32 = |text: &str, bytes: fn(u32) -> [u8; 4]| -> Vec<u8> {
        text.chars().map(u32::from).flat_map(bytes).collect()
    };
    for text in [TEXT, "machine M { state A; }\n", "// A door.\nmachine M { state A; }"] {
        let marked = format!("\u{FEFF}{text}");
        let mut files = vec![utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)];
        for order in [u32::to_le_bytes, u32::to_be_bytes] {
            files.extend([utf32(text, order), utf32(&marked, order)]);
        }
        for compilation in files.into_iter().map(compile_bytes) {
            let page = compilation.render(Style::Plain);
            assert_eq!(summary(&compilation), ["1 encoding"], "{page}");
            assert!(page.contains("UTF-32") && !page.contains('\0'), "{page}");
        }
    }
    assert!(compile_text("machine M { state A; } // \0").program.is_some());
}

#[test]
fn columns_count_characters_and_marks_line_up() {
    let text = "machine 门 {\r\n\tstate 关闭 { after 1s -> 打开; }\r\n}";
    let compilation = compile_bytes(utf16(&format!("\u{FEFF}{text}"), u16::to_le_bytes));
    assert_eq!(compilation.sources.line_column(compilation.diagnostics[0].span), (2, 25));
    assert_snapshot("wide_characters", &compilation.render(Style::Plain));
}

#[test]
fn an_import_may_use_backslashes() {
    for path in [r#""parts\new.fsm""#, r#""parts\\new.fsm""#, r#"r".\parts\new.fsm""#] {
        let files = MemoryLoader::default()
            .with("ai/main.fsm", format!("import {path}; machine M {{ state A = Part; }}"))
            .with("ai/parts/new.fsm", "machine Part { final B; }");
        let compilation = compile(&["ai/main.fsm"], &files);
        assert!(compilation.program.is_some(), "{}", compilation.render(Style::Plain));
    }
}
