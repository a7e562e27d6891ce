//! Where a version's text comes from: the disk, or the copy in the program.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{env, io};

use fsm_dsl::source::Loader;
use fsm_dsl::source::file_system::FileSystem;
use fsm_runtime::support::BuiltFile;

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
    built: Embedded,
    seen: RefCell<Snapshot>,
}

impl Disk {
    pub fn new(built: &'static [BuiltFile]) -> Self {
        Self { built: Embedded(built), seen: RefCell::default() }
    }

    /// Where the files that the call of `fsm!` named are now.
    pub fn roots(&self, built: &[(&str, usize)]) -> Vec<PathBuf> {
        let root = |&(path, _): &(&str, _)| moved(path.as_ref()).unwrap_or_else(|| path.into());
        built.iter().map(root).collect()
    }

    pub fn into_snapshot(self) -> Snapshot {
        self.seen.into_inner()
    }
}

/// Cargo does not build a project again after it has been moved, so the path in the program can be
/// out of date. The file is then looked for around the package that cargo is running and around
/// the program, by the longest end of its old path.
fn moved(built: &Path) -> Option<PathBuf> {
    if built.parent()?.exists() {
        return None;
    }
    let anchors = [env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from), env::current_exe().ok()];
    let folders = || anchors.iter().flatten().flat_map(|anchor| anchor.ancestors());
    let mut ends: Vec<_> = built.ancestors().filter_map(|it| built.strip_prefix(it).ok()).collect();
    ends.reverse();
    let mut candidates = ends.iter().flat_map(|end| folders().map(move |folder| folder.join(end)));
    candidates.find(|path| path.is_file())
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
        self.built.name(path, identity)
    }
}

/// Reads the copy in the program. It never asks the disk, whose files and links may have changed.
pub(crate) struct Embedded(pub &'static [BuiltFile]);

impl Embedded {
    fn find(&self, identity: &Path) -> io::Result<&BuiltFile> {
        let found = self.0.iter().find(|file| Path::new(file.path) == identity);
        found.ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Loader for Embedded {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        self.find(path).map(|file| file.path.into())
    }

    fn identify_import(&self, importer: &Path, written: &str) -> io::Result<PathBuf> {
        let found = self.find(importer)?.imports.iter().find(|(import, _)| *import == written);
        found.map(|&(_, file)| self.0[file].path.into()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        self.find(identity).map(|file| file.text.into())
    }

    fn name(&self, path: &Path, identity: &Path) -> String {
        self.find(identity).map_or_else(|_| path.display().to_string(), |file| file.name.to_owned())
    }
}

#[test]
fn a_file_is_found_after_its_project_has_moved() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let found = moved("/no/such/place/fsm-live/src/bomb.fsm".as_ref());
    assert_eq!(found, Some(here.join("src/bomb.fsm")));
    assert_eq!(moved(&here.join("src/Cargo.toml")), None, "its folder has not moved");
}
