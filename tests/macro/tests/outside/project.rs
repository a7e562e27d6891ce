//! A user's crate in a temporary folder, which gets `fsm-lang` from a git repository.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use tempfile::TempDir;

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// The URL of a repository that holds the working tree, whether or not that is committed. Its
/// commit depends on the files alone, so an unchanged tree is not built again.
static REPOSITORY: LazyLock<String> = LazyLock::new(|| {
    let repository = Path::new(SCRATCH).join("fsm-lang.git");
    drop(fs::remove_dir_all(&repository));
    fs::create_dir_all(&repository).unwrap();
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.current_dir(checkout()).env("GIT_DIR", &repository).env("GIT_WORK_TREE", checkout());
        git.env_remove("GIT_INDEX_FILE").args([
            "-c",
            "commit.gpgsign=false",
            "-c",
            "core.hooksPath=",
        ]);
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "tests")
                .env(format!("GIT_{role}_EMAIL"), "tests@example.invalid");
            git.env(format!("GIT_{role}_DATE"), "2020-01-01T00:00:00Z");
        }
        let output = git.args(arguments).output().expect("git is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    git(&["init"]);
    git(&["add", "--", "*Cargo.toml", "*.rs", "*.md", "fsm-*", "src"]);
    git(&["commit", "--message", "The working tree"]);
    format!("file:///{}", repository.to_str().unwrap().replace('\\', "/").trim_start_matches('/'))
});

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// All the crates share one build of the compiler.
pub fn target() -> PathBuf {
    Path::new(SCRATCH).join("outside")
}

pub struct Project {
    folder: TempDir,
}

impl Project {
    /// The crate knows `fsm-lang` as `dependency`.
    pub fn new(name: &str, edition: u32, dependency: &str) -> Self {
        let project = Self { folder: TempDir::new().unwrap() };
        let manifest = format!(
            "[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '{edition}'\n[workspace]\n\
             [dependencies]\n{dependency} = {{ package = 'fsm-lang', git = '{}' }}\n",
            *REPOSITORY
        );
        project.write("Cargo.toml", &manifest);
        // The same versions as the workspace's, which are already downloaded.
        fs::copy(checkout().join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    /// Gives what it printed: its output, then cargo's messages.
    #[track_caller]
    pub fn succeeds(&self, arguments: &[&str]) -> (String, String) {
        let Output { status, stdout, stderr } = self.cargo(arguments);
        let messages = String::from_utf8(stderr).unwrap();
        assert!(status.success(), "{messages}");
        (String::from_utf8(stdout).unwrap(), messages)
    }

    /// Gives cargo's messages.
    #[track_caller]
    pub fn fails_to_build(&self) -> String {
        let Output { status, stderr, .. } = self.cargo(&["build"]);
        assert!(!status.success());
        String::from_utf8(stderr).unwrap().replace('\\', "/")
    }

    fn cargo(&self, arguments: &[&str]) -> Output {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(self.folder.path()).args(arguments).env("CARGO_TERM_COLOR", "never");
        cargo.env("CARGO_TARGET_DIR", target()).env_remove("RUSTFLAGS");
        cargo.env_remove("CARGO_INCREMENTAL").env_remove("CI");
        cargo.output().unwrap()
    }
}
