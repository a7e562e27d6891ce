//! Where a version's text comes from: the disk, or the copy in the program.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use fsm_dsl::source::file_system::FileSystem;
use fsm_dsl::source::{Loader, normalise};

/// The name, path and text of a file, as they were when the game was built.
type BuiltFile = (&'static str, &'static str, &'static str);
type Built = &'static [BuiltFile];

/// The paths that a compilation tried, and what was there.
#[derive(Default, PartialEq)]
pub(crate) struct Snapshot(Vec<(PathBuf, Option<Vec<u8>>)>);

impl Snapshot {
    /// The same paths, as they are now. Contents are compared because times of change can be
    /// coarse, and paths are followed afresh because editors save by renaming.
    pub fn again(&self) -> Self {
        Self(self.0.iter().map(|(path, _)| (path.clone(), contents(path))).collect())
    }
}

fn contents(path: &Path) -> Option<Vec<u8>> {
    FileSystem.read(&FileSystem.identify(path).ok()?).ok()
}

/// Reads the disk, and notes what it found.
pub(crate) struct Disk {
    built: Built,
    seen: RefCell<Snapshot>,
}

impl Disk {
    pub fn new(built: Built) -> Self {
        Self { built, seen: RefCell::default() }
    }

    pub fn into_snapshot(self) -> Snapshot {
        self.seen.into_inner()
    }
}

impl Loader for Disk {
    // Noted before it is read, so that a write in between counts as a change.
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        self.seen.borrow_mut().0.push((path.to_owned(), contents(path)));
        FileSystem.identify(path)
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        FileSystem.read(identity)
    }

    fn name(&self, path: &Path, identity: &Path) -> String {
        Embedded(self.built).name(path, identity)
    }
}

/// Reads the copy in the program.
pub(crate) struct Embedded(pub Built);

impl Embedded {
    fn find(&self, test: impl Fn(&Path) -> bool) -> io::Result<BuiltFile> {
        let found = self.0.iter().copied().find(|(_, path, _)| test(path.as_ref()));
        found.ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Loader for Embedded {
    /// The build followed symbolic links, which may not be there to follow now.
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let path = FileSystem.identify(path).unwrap_or_else(|_| normalise(path));
        let found = self.find(|built| built == path);
        let found = found.or_else(|_| self.find(|built| built.file_name() == path.file_name()));
        found.map(|(_, path, _)| path.into())
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        self.find(|built| built == identity).map(|(.., text)| text.into())
    }

    fn name(&self, path: &Path, identity: &Path) -> String {
        let found = self.find(|built| built == identity);
        found.map_or_else(|_| path.display().to_string(), |(name, ..)| name.to_owned())
    }
}
