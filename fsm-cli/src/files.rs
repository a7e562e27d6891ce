//! From the paths on the command line to `.fsm` files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use fsm_dsl::source::Loader;
use fsm_dsl::source::file_system::FileSystem;
use walkdir::WalkDir;

use crate::console::{Console, printable_path};
use crate::error::Error;

#[derive(clap::Args)]
pub struct Paths {
    /// Files, or folders to search for `.fsm` files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

impl Paths {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        Self { paths }
    }

    /// In the order given, each folder's sorted by name, and none twice.
    pub fn files(&self, console: &mut Console) -> Result<Vec<PathBuf>, Error> {
        // Canonical, so that links lead to no file or folder twice.
        let mut visited = HashSet::new();
        let mut is_new =
            |path: &Path| visited.insert(fs::canonicalize(path).unwrap_or_else(|_| path.into()));
        let mut files = Vec::new();
        for path in &self.paths {
            match fs::metadata(path) {
                Ok(metadata) if metadata.is_dir() => files.extend(search(path, &mut is_new)?),
                Ok(_) => files.extend(is_new(path).then(|| path.clone())),
                Err(cause) if is_missing(&cause) => return Err(Error::Missing(path.clone())),
                Err(cause) => return Err(Error::Unreadable(path.clone(), cause)),
            }
        }
        if files.is_empty() {
            for path in &self.paths {
                let path = printable_path(path);
                console.warning(&format!("there is no `.fsm` file under `{path}`"));
            }
        }
        Ok(files)
    }
}

fn search(folder: &Path, mut is_new: impl FnMut(&Path) -> bool) -> Result<Vec<PathBuf>, Error> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in
        walk.filter_entry(|it| (it.path().is_dir() || is_source(it.path())) && is_new(it.path()))
    {
        match entry {
            Ok(entry) => files.extend((!entry.path().is_dir()).then(|| entry.into_path())),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                match error.into_io_error() {
                    Some(cause) if path.is_dir() => return Err(Error::Unreadable(path, cause)),
                    // A broken link, which the compiler reports.
                    Some(_) if is_source(&path) => files.push(path),
                    _ => {}
                }
            }
        }
    }
    Ok(files)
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
