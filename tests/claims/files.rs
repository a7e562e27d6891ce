//! The claims of the cases and of the games.

use std::io;
use std::path::{Path, PathBuf};

use fsm_dsl::codegen::{Options, generate};
use fsm_dsl::diagnostic::Style;
use fsm_dsl::ir::{Claim, LineKind, Program};
use fsm_dsl::source::file_system::FileSystem;
use fsm_dsl::source::{Loader, Sources};
use fsm_prover::{Verdict, prove};
use fsm_random::Rng;
use fsm_test_support::{case_files, compile_file, compile_text, tests_folder};

use crate::monitor::watch;
use crate::player::Player;
use crate::refutation;

/// The files on disk, and one more that imports one of them and holds a test.
struct WithTest<'a> {
    claims: &'a Path,
    test: &'a str,
}

const TEST: &str = "<test>";

impl Loader for WithTest<'_> {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        match path.to_str() {
            Some(TEST) => Ok(path.to_owned()),
            Some("<claims>") => FileSystem.identify(self.claims),
            _ => FileSystem.identify(path),
        }
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        match identity.to_str() {
            Some(TEST) => Ok(format!("import \"<claims>\";\n{}", self.test).into_bytes()),
            _ => FileSystem.read(identity),
        }
    }
}

/// A claim's line ends in a mark such as `//~ refuted`, and one with no mark must be proved. After
/// a `?`, `undecided` will do too.
fn check(path: &Path, program: &Program, sources: &Sources, index: usize) -> Result<(), String> {
    let claim: &Claim = &program.claims[index];
    let line = sources.text(claim.span.file)[claim.span.end as usize..].lines().next().unwrap();
    let mark = line.split_once("//~").map_or("proved", |it| it.1.trim());
    let report = prove(program, sources, claim, 1.0);
    if report.verdict.to_string() != mark.trim_matches(['?', ' '])
        && !(mark.contains('?') && report.verdict == Verdict::Undecided)
    {
        return Err(format!("is {}, not {mark}: {}", report.verdict, report.message));
    }
    if report.verdict == Verdict::Proved {
        let (players, rng) = (Player::all(program, claim), Rng::new(0));
        let mut runs = players.iter().cycle().take(20).filter_map(|it| it.run(50, &rng));
        if let Some(run) =
            runs.find(|run| watch(claim, run).looks.iter().any(|it| it.breaks(claim)))
        {
            return Err(format!("is proved, but this run breaks it: {:?}", run.moves));
        }
    }
    let Some(test) = &report.test else {
        let line = claim.lines.iter().find(|line| line.span.contains(report.span));
        let needs_run =
            line.is_some_and(|it| matches!(it.kind, LineKind::Always(_) | LineKind::Never(_)));
        let is_missing = needs_run && report.verdict == Verdict::Refuted;
        return if is_missing { Err("has no test".to_owned()) } else { Ok(()) };
    };
    let compilation = fsm_dsl::compile(&[path, Path::new(TEST)], &WithTest { claims: path, test });
    let program = compilation.program.as_ref().ok_or_else(|| compilation.render(Style::Plain))?;
    refutation::check(program, &program.claims[index], program.tests.last().unwrap())
        .map_err(|why| format!("is refuted, but {why}\n{test}"))
}

fn check_folder(folder: &str) {
    let (mut checked, mut faults) = (0, String::new());
    for file in case_files(&tests_folder().join(folder)) {
        let (program, sources) = compile_file(&file.path);
        for (index, claim) in program.claims.iter().enumerate() {
            checked += 1;
            if let Err(why) = check(&file.path, &program, &sources, index) {
                faults += &format!("{}: {:?} {why}\n", file.path.display(), claim.name);
            }
        }
    }
    assert!(faults.is_empty() && checked > 0, "{checked} claims in {folder}\n{faults}");
}

#[test]
fn each_case_gets_its_marked_verdict() {
    check_folder("claims/cases");
}

#[test]
fn each_game_has_claims_and_they_are_proved() {
    for game in ["doom", "platformer", "quake", "stealth"] {
        check_folder(&format!("../examples/{game}"));
    }
}

#[test]
fn a_claim_adds_no_code() {
    let expand = |text: &str| {
        let (program, sources) = compile_text(text);
        generate(&program, &sources, &quote::quote!(::fsm_lang), Options::default()).to_string()
    };
    let machine = "machine M {
        event Hit(amount: i32); action fall();
        state A { on Hit(amount) { let twice = amount * 2; if twice > 4 { fall(); } } }
    }";
    let claim = "claim \"c\" for M { on Hit(amount) assume amount < 3; always count(fall) == 0; }";
    assert_eq!(expand(&format!("{machine}\n{claim}")), expand(machine));
}
