//! `fsm-lang` as a dependency of crates outside the checkout.

mod cache;
mod project;

use std::fs;

use project::Project;

const FUSE: &str = "import \"parts/wick.fsm\";
machine Fuse {
    state Lit = Wick { on done -> Spent; }
    final Spent;
}
test \"starts lit\" for Fuse { expect in(Lit); }";

const WICK: &str = "machine Wick {
    state Burning { after 2s -> Out; }
    final Out;
}";

/// Prints how many seconds the fuse burns.
const MAIN: &str = "fsm_lang::fsm!(\"ai/fuse.fsm\");
struct Bomb;
impl fuse::Host for Bomb {}
fn main() {
    let (mut fuse, mut seconds) = (fuse::Fuse::start(&mut Bomb, 0), 0);
    while !fuse.is_done() {
        fuse.step(&mut Bomb, std::time::Duration::from_secs(1));
        seconds += 1;
    }
    print!(\"{seconds}\");
}";

fn game(name: &str, edition: u32, dependency: &str) -> Project {
    let project = Project::new(name, edition, dependency);
    project.write("ai/fuse.fsm", FUSE);
    project.write("ai/parts/wick.fsm", WICK);
    project.write("src/main.rs", &MAIN.replace("fsm_lang", dependency));
    project
}

#[test]
fn a_game_runs_and_is_rebuilt_after_any_edit() {
    let game = game("edited", 2024, "fsm_lang");
    let (seconds, messages) = game.succeeds(&["run"]);
    assert_eq!(seconds, "2");
    assert!(!messages.contains("warning"), "{messages}");
    assert!(!game.succeeds(&["build"]).1.contains("Compiling"), "nothing has changed");

    game.write("ai/parts/wick.fsm", &WICK.replace("2s", "3s"));
    assert_eq!(game.succeeds(&["run"]).0, "3");
    game.write("ai/fuse.fsm", &FUSE.replace("on done", "after 5s"));
    assert_eq!(game.succeeds(&["run"]).0, "5");

    game.write("ai/parts/wick.fsm", &WICK.replace("-> Out", "-> Otu"));
    let messages = game.fails_to_build();
    for expected in [
        "--> ai/parts/wick.fsm:2:33",
        "after 2s -> Otu;",
        "did you mean `Out`?",
        "due to 1 previous error",
    ] {
        assert!(messages.contains(expected), "{messages}");
    }
    fs::remove_file(game.path("ai/parts/wick.fsm")).unwrap();
    assert!(game.fails_to_build().contains("cannot find the file `parts/wick.fsm`"));
    game.write("ai/parts/wick.fsm", WICK);
    assert_eq!(game.succeeds(&["run"]).0, "5");
}

#[cfg(unix)]
#[test]
fn a_game_is_rebuilt_after_a_link_is_replaced() {
    let game = game("linked", 2024, "fsm_lang");
    let link = game.path("ai/parts/wick.fsm");
    fs::rename(&link, game.path("ai/parts/short.fsm")).unwrap();
    std::os::unix::fs::symlink("short.fsm", &link).unwrap();
    assert_eq!(game.succeeds(&["run"]).0, "2");
    fs::remove_file(link).unwrap();
    game.write("ai/parts/wick.fsm", &WICK.replace("2s", "3s"));
    assert_eq!(game.succeeds(&["run"]).0, "3");
    assert!(!game.succeeds(&["build"]).1.contains("Compiling"), "no link is left");
}

#[test]
fn dollar_crate_means_the_crate_of_the_macro_that_wrote_it() {
    let game = game("exporting", 2024, "fsm_lang");
    let library = "#[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct Target(pub u8);
        #[macro_export]
        macro_rules! hunter {
            () => { fsm_lang::fsm! {
                type Pair = ($crate::Target, Option<$crate::Target>);
                #[allow(unused)]
                machine Hunter { var prey: Pair; final Over; }
            } };
        }";
    game.write("src/lib.rs", library);
    let main = "exporting::hunter!();
        impl hunter::Host for () {}
        fn main() { print!(\"{:?}\", hunter::Hunter::start(&mut (), 0).vars().prey); }";
    game.write("src/main.rs", main);
    assert_eq!(game.succeeds(&["run"]).0, "(Target(0), None)");
}

#[test]
fn a_warning_stops_no_build() {
    let game = game("warned", 2024, "fsm_lang");
    game.write("ai/fuse.fsm", &FUSE.replace("final Spent;", "final Spent; timer spare;"));
    let (seconds, messages) = game.succeeds(&["run"]);
    assert_eq!(seconds, "2");
    assert!(
        messages.contains("generated 1 warning") && messages.contains("fuse.fsm:4:24"),
        "{messages}"
    );
}

#[test]
fn a_claim_that_is_not_proved_stops_a_build_that_asks_for_proof() {
    let game = game("proving", 2024, "fsm_lang");
    let claim = "\nclaim \"gives time to run\" for Fuse {\n    never done && elapsed < 3s;\n}";
    game.write("ai/fuse.fsm", &format!("{FUSE}{claim}"));
    assert_eq!(game.succeeds(&["run"]).0, "2");
    assert!(!game.succeeds(&["tree"]).0.contains("fsm-prover"));

    game.write("src/main.rs", &MAIN.replace("fsm!(", "fsm!(#[prove] "));
    assert!(game.fails_to_build().contains("needs the cargo feature `prove`"));
    let manifest = fs::read_to_string(game.path("Cargo.toml")).unwrap();
    game.write("Cargo.toml", &manifest.replace("git =", "features = ['prove'], git ="));
    let messages = game.fails_to_build();
    for expected in ["\"gives time to run\" is refuted", "ai/fuse.fsm:8:", "1 previous error"] {
        assert!(messages.contains(expected), "{messages}");
    }
    game.write("ai/parts/wick.fsm", &WICK.replace("2s", "3s"));
    assert_eq!(game.succeeds(&["run"]).0, "3");

    let inline = format!("fsm_lang::fsm! {{ #[prove] {WICK}{} }}", claim.replace("Fuse", "Wick"));
    game.write("src/main.rs", &format!("{inline}\nfn main() {{}}"));
    let messages = game.fails_to_build();
    assert!(messages.contains("is refuted") && messages.contains("src/main.rs:6:"), "{messages}");
}

#[test]
fn the_dependency_may_be_renamed_and_the_edition_older() {
    let game = game("renamed", 2021, "brains");
    assert_eq!(game.succeeds(&["run"]).0, "2");
    assert!(game.succeeds(&["test"]).0.contains("1 passed"));
}

#[test]
fn a_crate_without_std_runs_a_machine() {
    let game = game("bare", 2024, "fsm_lang");
    // This handler would clash with that of std, if anything linked it.
    let library = "#![no_std]
        fsm_lang::fsm!(\"ai/fuse.fsm\");
        struct Bomb;
        impl fuse::Host for Bomb {}
        pub fn is_spent_after(millis: u32) -> bool {
            let mut fuse = fuse::Fuse::start(&mut Bomb, 0);
            fuse.step(&mut Bomb, fsm_lang::Time::from_millis(millis.into()));
            fuse.is_done()
        }";
    let handler = "#[panic_handler] fn halt(_: &core::panic::PanicInfo) -> ! { loop {} }";
    game.write("src/lib.rs", &format!("{library}\n{handler}"));
    game.succeeds(&["build", "--lib"]);
    game.write("src/lib.rs", library);
    game.write(
        "src/main.rs",
        "fn main() { print!(\"{:?}\", [1999, 2000].map(bare::is_spent_after)); }",
    );
    assert_eq!(game.succeeds(&["run"]).0, "[false, true]");
}

#[test]
fn a_game_builds_none_of_the_tools() {
    let (tree, _) = game("light", 2024, "fsm_lang")
        .succeeds(&["tree", "--prefix", "none", "--format", "{lib}"]);
    let mut crates: Vec<&str> = tree.split_whitespace().filter(|name| *name != "(*)").collect();
    crates.sort_unstable();
    crates.dedup();
    let expected = "cfg_if codespan_reporting core_detect encoding_rs fsm_chart fsm_dsl \
                    fsm_grammar fsm_lang fsm_macros fsm_runtime multiversion_no_op pest proc_macro2 \
                    quote rustversion scopeguard simdutf8 strsim syn tinyvec ucd_trie unicode_ident \
                    unicode_normalization unicode_width";
    assert_eq!(crates.join(" "), expected, "each crate here lengthens every game's build");
}
