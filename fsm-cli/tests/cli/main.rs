//! Runs the real binary on real files.

mod check;
mod completions;
mod coverage;
mod expand;
mod explain;
mod fmt;
mod graph;
mod paths;
mod prove;
mod replay;
mod sim;
mod streams;
#[cfg(unix)]
mod terminal;
mod test;
#[cfg(unix)]
mod writing;

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

const FINE: &str = "\
machine Door {
    event Push;
    state Shut { on Push -> Open; }
    final Open;
}
test \"opens\" for Door { send Push; expect done; }
";

const MISSPELT: &str = "\
machine Door {
    state Shut { after 1s -> Opne; }
    final Open;
}
";

/// A folder of its own, in which `fsm` is run.
struct Project(TempDir);

#[derive(Debug)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (name, text) in files {
            let path = project.path(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsm"));
        command.args(arguments).current_dir(self.0.path());
        for setting in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            command.env_remove(setting);
        }
        command
    }

    fn fsm(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    fn fsm_with_input(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
        Run::of(self.command(arguments).stdin(file))
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().expect("no signal ends it"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn parts(&self) -> (i32, &str, &str) {
        (self.status, &self.stdout, &self.stderr)
    }

    fn last_line(&self) -> &str {
        self.stdout.lines().last().unwrap_or_default()
    }

    fn json(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
