//! What a game pays in build time.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use super::large_machine::{self, Shape};
use super::scratch;
use crate::harness::{Result, Scale, cargo, is_wanted, output, repository};
use crate::report::{Row, Table, thousands};

const STATIG_MAIN: &str = r#"
use statig::prelude::*;

struct Door;

#[state_machine(initial = "State::shut()")]
impl Door {
    #[state]
    fn shut() -> Outcome<State> { Transition(State::open()) }
    #[state]
    fn open() -> Outcome<State> { Transition(State::shut()) }
}

fn main() {
    Door.state_machine().step();
}
"#;

/// Cargo builds a dependency incrementally only if it comes from a path, and a first build is then
/// slower. This gives the checkout the flags that it would get from git or, like statig, a registry.
const AS_IF_DOWNLOADED: &str = "[profile.dev.package.\"*\"]\nincremental = false";

const CLEAN: &str = "Clean debug build of a one-machine crate, as a ratio";
const CLEAN_FROM_PATH: &str = "The same with fsm-lang as a path dependency";
const REBUILD: &str = "Rebuild after editing a 50-state file, in seconds more";

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let fsm_lang = format!("fsm-lang = {{ path = {:?} }}", repository());
    let ours = Project::new("with-fsm-lang", &fsm_lang, large_machine::MAIN)?;
    let mut table = Table::new("Build times", ["", "Beside", "fsm-lang", "Figure"]);
    let downloaded = format!("{fsm_lang}\n{AS_IF_DOWNLOADED}");
    let downloaded = Project::new("with-downloaded-fsm-lang", &downloaded, large_machine::MAIN)?;
    for (title, project) in [(CLEAN, &downloaded), (CLEAN_FROM_PATH, &ours)] {
        if is_wanted(title) {
            table.push(clean_build(title, project, scale.pick(3, 1))?);
        }
    }
    if is_wanted(REBUILD) {
        table.push(rebuild(&ours, scale.pick(7, 1))?);
    }
    for shape in Shape::ALL {
        let states = scale.pick(4_000, 40);
        let title = format!("Release build of {} states, {shape}, in seconds", thousands(states));
        if is_wanted(&title) {
            eprintln!("{title}");
            let secs = release_build(&ours, shape, states)?;
            table.push(Row::new([&title, "", &format!("{secs:.1} s")], secs));
        }
    }
    Ok(vec![table])
}

fn clean_build(title: &str, ours: &Project, runs: usize) -> Result<Row> {
    let statig = Project::new("with-statig", "statig = \"0.4\"", STATIG_MAIN)?;
    ours.write_machine(Shape::Nested, 10)?;
    let (theirs, ours) =
        best_of(title, runs, |_| Ok((statig.clean()?.build("dev")?, ours.clean()?.build("dev")?)))?;
    let cells = [title, &format!("statig: {theirs:.1} s"), &format!("{ours:.1} s")];
    Ok(Row::new(cells, ours / theirs))
}

fn rebuild(ours: &Project, runs: usize) -> Result<Row> {
    let empty = Project::new("empty", "", "fn main() {}")?;
    let text = large_machine::text(Shape::Nested, 50);
    ours.write("machine.fsm", &text)?;
    ours.build("dev")?;
    empty.build("dev")?;
    let (theirs, ours) = best_of("Rebuild", runs, |run| {
        empty.write("src/main.rs", &format!("fn main() {{ println!(\"{run}\"); }}"))?;
        // A new rule, so that rustc has more to redo than a constant.
        let rule = format!("every {}s {{ play(0); }} enter", run + 1);
        ours.write("machine.fsm", &text.replacen("enter", &rule, run + 1))?;
        Ok((empty.build("dev")?, ours.build("dev")?))
    })?;
    let cells = [REBUILD, &format!("an empty crate: {theirs:.2} s"), &format!("{ours:.2} s")];
    Ok(Row::new(cells, ours - theirs))
}

/// The first build is for the dependencies.
fn release_build(ours: &Project, shape: Shape, states: usize) -> Result<f64> {
    ours.write_machine(shape, 10)?;
    ours.build("release")?;
    ours.write_machine(shape, states)?;
    ours.build("release")
}

/// The least of each of two times that are taken in turn.
fn best_of(
    title: &str,
    runs: usize,
    measure: impl Fn(usize) -> Result<(f64, f64)>,
) -> Result<(f64, f64)> {
    (0..runs).try_fold((f64::INFINITY, f64::INFINITY), |best, run| {
        eprintln!("{title}, {} of {runs}", run + 1);
        let times = measure(run)?;
        Ok((best.0.min(times.0), best.1.min(times.1)))
    })
}

/// A user's crate, with cargo's default profiles and the benchmark's versions of dependencies.
struct Project {
    folder: PathBuf,
}

impl Project {
    fn new(name: &str, dependency: &str, main: &str) -> Result<Self> {
        let project = Self { folder: scratch(name)? };
        let package = format!("[package]\nname = \"{name}\"\nedition = \"2024\"");
        fs::create_dir_all(project.folder.join("src"))?;
        fs::copy(repository().join("benches/Cargo.lock"), project.folder.join("Cargo.lock"))?;
        project.write(
            "Cargo.toml",
            &format!("{package}\n[workspace]\n[dependencies]\n{dependency}"),
        )?;
        project.write("src/main.rs", main)?;
        output(cargo(&project.folder).arg("fetch"))?;
        Ok(project)
    }

    fn write(&self, file: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.folder.join(file), text)?)
    }

    fn write_machine(&self, shape: Shape, states: usize) -> Result<()> {
        self.write("machine.fsm", &large_machine::text(shape, states))
    }

    fn clean(&self) -> Result<&Self> {
        let target = self.folder.join("target");
        if target.exists() {
            fs::remove_dir_all(target)?;
        }
        Ok(self)
    }

    /// The seconds that it takes, with no compiler cache to help.
    fn build(&self, profile: &str) -> Result<f64> {
        let mut command = cargo(&self.folder);
        command.args(["build", "--offline", "--target-dir", "target", "--profile", profile]);
        let start = Instant::now();
        output(command.env("RUSTC_WRAPPER", ""))?;
        Ok(start.elapsed().as_secs_f64())
    }
}
