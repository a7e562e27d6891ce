//! From the paths on the command line to `.fsm` files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use fsm_dsl::source::Loader;
use fsm_dsl::source::file_system::FileSystem;

use crate::console::{Console, printable_path};
use crate::error::Error;

#[derive(clap::Args)]
pub struct Paths {
    /// Files, or folders to search for `.fsm` files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

#[derive(Default)]
struct Search {
    files: Vec<PathBuf>,
    /// Canonical, so that links lead neither in a circle nor to one file twice.
    visited: HashSet<PathBuf>,
}

impl Paths {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        Self { paths }
    }

    /// In the order given, each folder's sorted by name, and none twice.
    pub fn files(&self, console: &mut Console) -> Result<Vec<PathBuf>, Error> {
        let mut search = Search::default();
        for path in &self.paths {
            match fs::metadata(path) {
                Ok(metadata) if metadata.is_dir() => search.add_folder(path)?,
                Ok(_) => search.add_file(path),
                Err(cause) if is_missing(&cause) => return Err(Error::Missing(path.clone())),
                Err(cause) => return Err(Error::Unreadable(path.clone(), cause)),
            }
        }
        if search.files.is_empty() {
            for path in &self.paths {
                let path = printable_path(path);
                console.warning(&format!("there is no `.fsm` file under `{path}`"));
            }
        }
        Ok(search.files)
    }
}

impl Search {
    fn is_new(&mut self, path: &Path) -> bool {
        self.visited.insert(fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()))
    }

    fn add_file(&mut self, path: &Path) {
        if self.is_new(path) {
            self.files.push(path.to_owned());
        }
    }

    fn add_folder(&mut self, folder: &Path) -> Result<(), Error> {
        if !self.is_new(folder) {
            return Ok(());
        }
        let mut entries: Vec<PathBuf> = fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
            .map_err(|cause| Error::Unreadable(folder.to_owned(), cause))?;
        entries.sort();
        for entry in &entries {
            if entry.is_dir() {
                self.add_folder(entry)?;
            } else if is_source(entry) {
                self.add_file(entry);
            }
        }
        Ok(())
    }
}

/// For a command that takes no folder.
pub fn require_file(path: &Path) -> Result<(), Error> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => {
            let path = printable_path(path);
            Err(Error::WrongCall(format!("`{path}` is a folder\nhelp: name a `.fsm` file")))
        }
        Err(cause) if is_missing(&cause) => Err(Error::Missing(path.to_owned())),
        _ => Ok(()),
    }
}

/// Refuses what the compiler would, such as a pipe.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = FileSystem.identify(path).and_then(|identity| FileSystem.read(&identity));
    bytes.map_err(|cause| Error::Unreadable(path.to_owned(), cause))
}

fn is_missing(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Emacs keeps a lock `.#a.fsm` beside a file that it has open, and macOS a `._a.fsm` on a
/// foreign disk.
pub fn is_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("fsm"))
        && !name.starts_with(b".#")
        && !name.starts_with(b"._")
}
