//! The tests inside the corpus, on both back ends.

use std::path::Path;
use std::process::Command;

use fsm_interpreter::testing::run_test;
use fsm_test_support::{case_files, compile_file, corpus_folders};

/// A module for each file, in which `fsm!` makes a `#[test]` of each of its tests.
// A machine's warnings arrive as uses of deprecated items, and these files may have some.
#[allow(deprecated)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/corpus.rs"));
}

#[test]
fn every_test_passes_on_the_interpreter() {
    let (mut passed, mut failures) = (0, String::new());
    for (_, path) in generated::FILES {
        let (program, _) = compile_file(Path::new(path));
        for test in &program.tests {
            match run_test(&program, test) {
                Ok(()) => passed += 1,
                Err(failure) => failures += &format!("{path}: {}: {failure:?}\n", test.name),
            }
        }
    }
    println!("{passed} tests of {} files passed", generated::FILES.len());
    assert!(failures.is_empty() && passed > 0, "{failures}");
}

#[test]
fn no_file_or_test_is_left_out() {
    for file in corpus_folders().iter().flat_map(|folder| case_files(folder)) {
        let is_listed = generated::FILES.iter().any(|(module, _)| *module == file.module);
        assert!(is_listed, "{} is not compiled", file.path.display());
    }
    let listing = Command::new(std::env::current_exe().unwrap()).arg("--list").output().unwrap();
    let listing = String::from_utf8(listing.stdout).unwrap();
    for (module, path) in generated::FILES {
        let prefix = format!("generated::{module}::");
        let generated = listing.lines().filter(|line| line.starts_with(&prefix)).count();
        assert_eq!(generated, compile_file(Path::new(path)).0.tests.len(), "{path}");
    }
}
