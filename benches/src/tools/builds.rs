//! What a game pays in build time.

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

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
const REBUILD: &str = "Rebuild after editing a 50-state file, in seconds more";
const MANY: &str = "Rebuild of 96 game files after editing one number";

/// The variable that names a checkout of an earlier commit, to time the row [`MANY`] beside.
const EARLIER: &str = "FSM_EARLIER";
const MANY_FILES: usize = 96;

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let ours = Project::using(repository(), "with-fsm-lang", large_machine::MAIN)?;
    let mut table = Table::new("Build times", ["", "Beside", "fsm-lang", "Figure"]);
    if is_wanted(CLEAN) {
        table.push(clean_build(&ours, scale.pick(2, 1))?);
    }
    if is_wanted(REBUILD) {
        table.push(rebuild(&ours, scale.pick(7, 1))?);
    }
    if is_wanted(MANY) {
        table.push(rebuild_of_many(scale)?);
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

fn clean_build(ours: &Project, runs: usize) -> Result<Row> {
    let statig = Project::new("with-statig", "statig = \"0.4\"", STATIG_MAIN)?;
    ours.write_machine(Shape::Nested, 10)?;
    let (theirs, ours) =
        best_of(CLEAN, runs, |_| Ok((statig.clean()?.build("dev")?, ours.clean()?.build("dev")?)))?;
    let cells = [CLEAN, &format!("statig: {theirs:.1} s"), &format!("{ours:.1} s")];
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

/// Copies of the corpus's games, each with a call of its own.
fn rebuild_of_many(scale: Scale) -> Result<Row> {
    let earlier = env::var_os(EARLIER).map(fs::canonicalize).transpose()?;
    // Later versions read these files too.
    let corpus = earlier.as_deref().unwrap_or(repository()).join("tests/corpus/games");
    let mut games = Vec::new();
    for entry in fs::read_dir(corpus)? {
        let entry = entry?;
        games.push((entry.file_name().display().to_string(), fs::read_to_string(entry.path())?));
    }
    games.sort();
    let path =
        |index: usize| format!("copy{}/{}", index / games.len(), games[index % games.len()].0);
    let files = scale.pick(MANY_FILES, games.len());
    let call = |index| format!("mod game{index} {{ fsm_lang::fsm!({:?}); }}\n", path(index));
    let main = (0..files).map(call).collect::<String>() + "fn main() {}";
    let prepare = |checkout: &Path, name: &str| -> Result<Project> {
        let project = Project::using(checkout, name, &main)?;
        // The last copy is whole, so that its imports are there.
        for index in 0..files.next_multiple_of(games.len()) {
            project.write(&path(index), &games[index % games.len()].1)?;
        }
        project.build("dev")?;
        Ok(project)
    };
    let ours = prepare(repository(), "many-games")?;
    let theirs = earlier.map(|checkout| prepare(&checkout, "many-games-earlier")).transpose()?;

    let number = "param clip: u32 = ";
    let edited = games.iter().position(|(_, text)| text.contains(number));
    let edited = edited.ok_or(format!("no game has `{number}`"))?;
    let (before, after) = best_of(MANY, scale.pick(5, 1), |run| {
        let text = games[edited].1.replace(number, &format!("{number}{}", run + 1));
        let time = |project: &Project| {
            project.write(&path(edited), &text)?;
            project.build("dev")
        };
        Ok((theirs.as_ref().map_or(Ok(0.0), time)?, time(&ours)?))
    })?;
    let (unit, beside, figure) = match theirs {
        Some(_) => ("as a ratio", format!("an earlier commit: {before:.1} s"), after / before),
        None => ("in seconds", String::new(), after),
    };
    Ok(Row::new([format!("{MANY}, {unit}"), beside, format!("{after:.1} s")], figure))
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
    fn using(checkout: &Path, name: &str, main: &str) -> Result<Self> {
        Self::new(name, &format!("fsm-lang = {{ path = {checkout:?} }}\n{AS_IF_DOWNLOADED}"), main)
    }

    fn new(name: &str, dependency: &str, main: &str) -> Result<Self> {
        let project = Self { folder: scratch(name)? };
        let package = format!("[package]\nname = \"{name}\"\nedition = \"2024\"");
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
        let path = self.folder.join(file);
        fs::create_dir_all(path.with_file_name(""))?;
        Ok(fs::write(path, text)?)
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
