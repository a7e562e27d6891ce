//! The expansions that the macro keeps between builds.

use std::fs;
use std::path::PathBuf;

use crate::project::{Project, target};
use crate::{FUSE, MAIN, WICK, game};

/// The entry of the game's one call.
fn entry(game: &Project) -> PathBuf {
    let root = game.path("ai");
    let folder = root.parent().unwrap().file_name().unwrap().to_str().unwrap();
    let entries = fs::read_dir(target().join("debug/incremental/fsm-lang")).unwrap();
    let is_ours = |path: &PathBuf| fs::read_to_string(path).is_ok_and(|it| it.contains(folder));
    let ours: Vec<_> = entries.map(|it| it.unwrap().path()).filter(is_ours).collect();
    <[_; 1]>::try_from(ours).unwrap()[0].clone()
}

/// Makes the kept machine burn for seven seconds, so that a run shows whether it was used.
fn mark(game: &Project) {
    let text = fs::read_to_string(entry(game)).unwrap();
    assert!(text.contains("(2000)"));
    fs::write(entry(game), text.replace("(2000)", "(7000)")).unwrap();
}

/// Makes rustc run, and gives the seconds and cargo's messages.
fn run_again(game: &Project) -> (String, String) {
    game.write("src/main.rs", &fs::read_to_string(game.path("src/main.rs")).unwrap());
    game.succeeds(&["run"])
}

#[test]
fn an_expansion_is_used_for_as_long_as_it_is_right() {
    let game = game("cached", 2024, "fsm_lang");
    game.write("ai/fuse.fsm", &FUSE.replace("final Spent;", "final Spent; timer spare;"));
    assert_eq!(game.succeeds(&["run"]).0, "2");

    mark(&game);
    game.write("src/main.rs", &format!("\n\n{MAIN}"));
    let (seconds, messages) = game.succeeds(&["run"]);
    assert_eq!(seconds, "7", "the entry is used");
    for place in ["main.rs:3:16", "fuse.fsm:4:24"] {
        assert!(messages.contains(place), "the warning follows the call: {messages}");
    }

    // Neither the size of the imported file nor its time shows this edit.
    let wick = game.path("ai/parts/wick.fsm");
    let modified = wick.metadata().unwrap().modified().unwrap();
    game.write("ai/parts/wick.fsm", &WICK.replace("2s", "3s"));
    fs::File::options().write(true).open(&wick).unwrap().set_modified(modified).unwrap();
    assert_eq!(run_again(&game).0, "3");

    game.write("ai/parts/wick.fsm", WICK);
    assert_eq!(game.succeeds(&["run"]).0, "2", "cargo watches the files of a kept expansion");
    let whole = fs::read(entry(&game)).unwrap();
    fs::write(entry(&game), &whole[..whole.len() - 1]).unwrap();
    assert_eq!(run_again(&game).0, "2", "an entry that was cut short is not used");
}

#[test]
fn an_expansion_is_not_used_after_a_dependency_is_built_again() {
    let game = game("relayed", 2024, "fsm_lang");
    game.write("src/lib.rs", "");
    assert_eq!(game.succeeds(&["run"]).0, "2");
    mark(&game);
    game.write("src/lib.rs", "pub use fsm_lang::fsm;");
    assert_eq!(game.succeeds(&["run"]).0, "2");
}

#[test]
fn inline_text_follows_its_edits_and_its_imports() {
    let game = game("inlined", 2024, "fsm_lang");
    let text = FUSE.replace("parts/", "ai/parts/");
    let main = MAIN.replace("\"ai/fuse.fsm\"", &text);
    game.write("src/main.rs", &main);
    assert_eq!(game.succeeds(&["run"]).0, "2");
    mark(&game);
    assert_eq!(run_again(&game).0, "7");

    // A file beside the call comes before one that is found from the crate's root.
    game.write("src/ai/parts/wick.fsm", &WICK.replace("2s", "3s"));
    assert_eq!(run_again(&game).0, "3");
    game.write("src/main.rs", &main.replace("on done", "after 5s"));
    assert_eq!(game.succeeds(&["run"]).0, "5");
}
