//! The files of a machine as they were at one moment.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use fsm_dsl::Compilation;
use fsm_dsl::diagnostic::{Style, render};
use fsm_dsl::source::Loader;
use fsm_dsl::source::file_system::FileSystem;

use crate::console::printable_path;

/// What the text that is typed is called.
pub const TYPED: &str = "<input>";
/// Imports the file under a name of its own, since not every path can be written in a string.
pub const IMPORT: &str = "import \"<file>\";\n";
const IMPORTED: &str = "<file>";

/// Further text is compiled with these, so the IR's ids stay the same whatever happens on disk.
#[derive(Clone, Default)]
pub struct Snapshot {
    file: PathBuf,
    /// Also of the paths that led nowhere, since a missing import may turn up.
    identities: BTreeMap<PathBuf, Option<PathBuf>>,
    contents: BTreeMap<PathBuf, Option<Vec<u8>>>,
}

/// Reads from disk, and keeps what it finds.
struct RecordingLoader(RefCell<Snapshot>);

impl Snapshot {
    pub fn take(file: &Path) -> (Self, Compilation) {
        let loader =
            RecordingLoader(RefCell::new(Self { file: file.to_owned(), ..Self::default() }));
        let compilation = fsm_dsl::compile(&[file], &loader);
        (loader.0.into_inner(), compilation)
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn name(&self) -> String {
        printable_path(&self.file)
    }

    /// Compares contents, since an edit may leave a file's size and time as they were.
    pub fn is_stale(&self) -> bool {
        self.identities.iter().any(|(path, was)| FileSystem.identify(path).ok() != *was)
            || self.contents.iter().any(|(path, was)| FileSystem.read(path).ok() != *was)
    }

    /// Compiles the files and, as the last of them, `text`, which begins with [`IMPORT`].
    pub fn compile_with(&mut self, text: String) -> Compilation {
        self.identities.insert(IMPORTED.into(), self.identify(&self.file).ok());
        self.identities.insert(TYPED.into(), Some(TYPED.into()));
        self.contents.insert(TYPED.into(), Some(text.into_bytes()));
        fsm_dsl::compile(&[self.file(), Path::new(TYPED)], self)
    }
}

impl Loader for Snapshot {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        self.identities.get(path).cloned().flatten().ok_or(io::ErrorKind::NotFound.into())
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        self.contents.get(identity).cloned().flatten().ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Loader for RecordingLoader {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let identity = FileSystem.identify(path);
        self.0.borrow_mut().identities.insert(path.to_owned(), identity.as_ref().ok().cloned());
        identity
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        let bytes = FileSystem.read(identity);
        self.0.borrow_mut().contents.insert(identity.to_owned(), bytes.as_ref().ok().cloned());
        bytes
    }
}

pub fn errors(compilation: &Compilation) -> String {
    let errors = compilation.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    errors.map(|error| render(error, &compilation.sources, Style::Coloured)).collect()
}
