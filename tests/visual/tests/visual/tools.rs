//! Programs that a machine may lack. With `FSM_REQUIRE_TOOLS` set, a skip is a failure.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io, thread};

const BROWSERS: &[&str] = &["chromium", "chromium-browser", "google-chrome", "chrome"];

pub fn graphviz() -> Option<Command> {
    needed(on_path("dot"), "Graphviz's `dot` is not on the PATH").map(Command::new)
}

/// A command that runs one of the scripts in `browser/`.
pub fn node_script(name: &str) -> Option<Command> {
    let mut command = Command::new(needed(on_path("node"), "`node` is not on the PATH")?);
    command.arg(package().join("browser").join(name));
    Some(command)
}

/// The same, for one that drives a browser.
pub fn browser_script(name: &str) -> Option<Command> {
    let mut command = node_script(name)?;
    let browser = env::var_os("FSM_BROWSER").map(PathBuf::from);
    let browser = browser.or_else(|| BROWSERS.iter().find_map(|name| on_path(name)));
    let browser = needed(browser, "there is no Chromium on the PATH or in FSM_BROWSER")?;
    let packages = package().join("node_modules/playwright-core").exists().then_some(());
    needed(packages, "`npm ci` has not been run in tests/visual")?;
    command.env("FSM_BROWSER", browser);
    Some(command)
}

/// Its standard output. It has to succeed, and to complain of nothing.
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success() && stderr.is_empty(), "{command:?}\n{stderr}\n{stdout}");
    stdout.into_owned()
}

/// The file stays, so that a failure can be looked at.
pub fn scratch_file(name: &str, contents: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, contents).unwrap();
    path
}

fn package() -> PathBuf {
    fsm_test_support::tests_folder().join("visual")
}

fn on_path(name: &str) -> Option<PathBuf> {
    let name = format!("{name}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&name)).find(|it| it.is_file())
}

fn needed<T>(found: Option<T>, otherwise: &str) -> Option<T> {
    if found.is_none() {
        assert!(env::var_os("FSM_REQUIRE_TOOLS").is_none(), "{otherwise}");
        // The test harness would swallow an `eprintln!`.
        let test = thread::current();
        _ = writeln!(io::stderr(), "skipped {}: {otherwise}", test.name().unwrap_or("a test"));
    }
    found
}
