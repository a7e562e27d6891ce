//! Keeps each call's expansion, so that an edit compiles only the calls that it touches.
//!
//! Cargo builds a macro without optimisation, and rustc runs every call again on each build. The
//! entries lie in the folder of rustc's incremental builds, so they exist only where those are on,
//! and `cargo clean` removes them. Whatever fails here only costs the time to compile.
//!
//! An expansion depends on the compiler, the call, and the answers that the disk gave. An entry
//! has a fingerprint of all three, and the paths that were asked for, which are asked for again.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, process};

use fsm_dsl::source::Loader;

use crate::files::Files;
use crate::rustc::BUILD;

/// Stands between the fields of an entry. No path has it, and printed tokens escape it.
const SEPARATOR: char = '\0';

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The file in which one call keeps its expansion.
pub struct Entry {
    path: PathBuf,
    key: u64,
}

impl Entry {
    /// `name` stays the same while the machines are edited, so that entries do not pile up. `key` is
    /// all else that the expansion takes from the call.
    pub fn of(name: impl Hash, key: impl Hash) -> Option<Self> {
        let build = BUILD.as_ref()?;
        let name = hash((name, build.has_tests, build.dependency_paths));
        let path = build.folder.join("fsm-lang").join(format!("{name:016x}"));
        Some(Self { path, key: hash((name, key, build.dependency_stamps)) })
    }

    /// The expansion, if it is still right. `files` must be unused, and then knows what it needs.
    pub fn load(&self, files: &Files) -> Option<String> {
        let entry = fs::read_to_string(&self.path).ok()?;
        let fields: Vec<&str> = entry.split(SEPARATOR).collect();
        let [fingerprint, paths @ .., expansion] = &*fields else { return None };
        for path in paths {
            drop(files.identify(Path::new(path)).and_then(|identity| files.read(&identity)));
        }
        (*fingerprint == self.fingerprint(files, expansion)).then(|| (*expansion).to_owned())
    }

    /// `files` is the loader with which it was compiled.
    pub fn store(&self, files: &Files, expansion: &str) -> Option<()> {
        let (fingerprint, log) = (self.fingerprint(files, expansion), files.log.borrow());
        let paths: Vec<&str> =
            log.identities.iter().map(|(path, _)| path.to_str()).collect::<Option<_>>()?;
        let fields = [&[&*fingerprint][..], &paths, &[expansion]].concat();
        // Another rustc may be reading the entry, or writing it.
        let draft = self.path.with_extension(process::id().to_string());
        fs::create_dir_all(self.path.parent()?).ok()?;
        let written = fs::write(&draft, fields.join(&SEPARATOR.to_string()));
        written
            .and_then(|()| fs::rename(&draft, &self.path))
            .or_else(|_| fs::remove_file(draft))
            .ok()
    }

    /// The length shows an entry that was cut short.
    fn fingerprint(&self, files: &Files, expansion: &str) -> String {
        hash((self.key, &*files.log.borrow(), expansion.len())).to_string()
    }
}
