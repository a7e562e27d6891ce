//! How a compilation reaches files.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};

/// Where a compilation gets its files.
pub trait Loader {
    /// The one path that stands for the file, however `path` reaches it.
    fn identify(&self, path: &Path) -> io::Result<PathBuf>;

    /// Identifies what the identified file `importer` imports as `written`.
    fn identify_import(&self, importer: &Path, written: &str) -> io::Result<PathBuf> {
        self.identify(&importer.with_file_name("").join(written))
    }

    /// The bytes of an identified file. It may stop once it has more than
    /// [`FILE_BYTES`](crate::limits::FILE_BYTES).
    fn read(&self, identity: &Path) -> io::Result<Vec<u8>>;

    /// What messages call the file that the user reached as `path`.
    fn name(&self, path: &Path, _identity: &Path) -> String {
        path.display().to_string()
    }
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryLoader {
    files: HashMap<PathBuf, Vec<u8>>,
}

impl MemoryLoader {
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        self.files.insert(normalise(path.as_ref()), contents.into());
        self
    }
}

impl Loader for MemoryLoader {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let path = normalise(path);
        if self.files.contains_key(&path) {
            Ok(path)
        } else if self.files.keys().any(|file| file.starts_with(&path)) {
            Err(io::ErrorKind::IsADirectory.into())
        } else {
            Err(io::ErrorKind::NotFound.into())
        }
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        self.files.get(identity).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// Resolves `.` and `..` by the letters of the path alone.
pub fn normalise(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            _ => result.push(component),
        }
    }
    result
}
