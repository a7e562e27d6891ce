//! Finds the files that a call names.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use fsm_dsl::diagnostic::closest;
use fsm_dsl::source::Loader;
use fsm_dsl::source::file_system::FileSystem;
use proc_macro::Span;

use crate::cache::hash;
use crate::input::{PathLiteral, error};

/// The two folders that a path may start at. Either can be wrong or missing: the root under
/// trybuild, and the caller in a doctest or under rust-analyzer.
pub fn crate_root() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

fn calling_file(span: Span) -> Option<PathBuf> {
    std::path::absolute(span.local_file()?).ok()
}

pub fn find(literal: &PathLiteral) -> syn::Result<PathBuf> {
    let beside_caller = calling_file(literal.span).map(|file| file.with_file_name(""));
    let folders = [Some(crate_root()), beside_caller].into_iter().flatten();
    let candidates: Vec<PathBuf> = folders.map(|folder| folder.join(&literal.path)).collect();
    if let Some(file) = candidates.iter().find(|path| FileSystem.identify(path).is_ok()) {
        return Ok(file.clone());
    }
    let path = &literal.path;
    let (message, help) = if candidates.iter().any(|path| path.is_dir()) {
        (format!("`{path}` is a folder"), "name each `.fsm` file in it".to_owned())
    } else if let Some(Err(cause)) =
        candidates.iter().find(|path| path.exists()).map(|path| FileSystem.identify(path))
    {
        (format!("cannot read `{path}`: {cause}"), "name a `.fsm` file".to_owned())
    } else {
        let help = match candidates.iter().find_map(|path| similar_name(path)) {
            Some(name) => {
                format!("did you mean `{}`?", Path::new(path).with_file_name(name).display())
            }
            None => "a path starts at the crate's root, or else beside the calling file".to_owned(),
        };
        (format!("cannot find the file `{path}`"), help)
    };
    Err(error(literal.span.into(), &format!("{message} [import]"), &help))
}

fn similar_name(missing: &Path) -> Option<String> {
    let entries = fs::read_dir(missing.parent()?).ok()?.flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let names: Vec<String> = names.filter(|name| name.ends_with(".fsm")).collect();
    let typed = missing.file_stem()?.to_str()?;
    let stems = names.iter().map(|name| name.trim_end_matches(".fsm"));
    let stem = stems.clone().find(|stem| *stem == typed).or_else(|| closest(typed, stems))?;
    Some(format!("{stem}.fsm"))
}

/// The disk, and the inline text as if it were a file beside the calling one.
#[derive(Default)]
pub struct Files<'a> {
    pub inline: Option<InlineFile<'a>>,
    /// The files on disk, each by the path that led to it, with its links unresolved.
    pub found: RefCell<BTreeSet<PathBuf>>,
    pub log: RefCell<Log>,
}

/// Each question to the disk, with its answer. A file that changed meanwhile is here twice.
#[derive(Default, Hash)]
pub struct Log {
    pub identities: BTreeSet<(PathBuf, Option<PathBuf>)>,
    contents: BTreeSet<(PathBuf, Option<u64>)>,
}

#[derive(Hash)]
pub struct InlineFile<'a> {
    path: PathBuf,
    name: String,
    text: &'a str,
}

impl<'a> Files<'a> {
    /// Also gives the path under which the text is found.
    pub fn with_inline(text: &'a str, span: Span) -> (Self, PathBuf) {
        let path = calling_file(span).unwrap_or_else(|| crate_root().join(span.file()));
        // No import can name this, not even one of the calling file.
        let path = path.with_file_name("\0");
        let inline = Some(InlineFile { path: path.clone(), name: span.file(), text });
        (Self { inline, ..Self::default() }, path)
    }

    fn inline_at(&self, path: &Path) -> Option<&InlineFile<'a>> {
        self.inline.as_ref().filter(|inline| inline.path == path)
    }
}

impl Loader for Files<'_> {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        if self.inline_at(path).is_some() {
            return Ok(path.to_owned());
        }
        let identity = FileSystem.identify(path);
        self.log.borrow_mut().identities.insert((path.into(), identity.as_ref().ok().cloned()));
        let identity = identity?;
        self.found.borrow_mut().insert(std::path::absolute(path)?);
        Ok(identity)
    }

    fn identify_import(&self, importer: &Path, written: &str) -> io::Result<PathBuf> {
        self.identify(&importer.with_file_name("").join(written)).or_else(|cause| {
            match self.inline_at(importer) {
                Some(_) => self.identify(&crate_root().join(written)).map_err(|_| cause),
                None => Err(cause),
            }
        })
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        if let Some(inline) = self.inline_at(identity) {
            return Ok(inline.text.into());
        }
        let bytes = FileSystem.read(identity);
        self.log.borrow_mut().contents.insert((identity.into(), bytes.as_ref().ok().map(hash)));
        bytes
    }

    /// As rustc names files: from the working directory, so that an editor can follow the name.
    fn name(&self, _: &Path, identity: &Path) -> String {
        if let Some(inline) = self.inline_at(identity) {
            return inline.name.clone();
        }
        let working_directory = fs::canonicalize(".").unwrap_or_default();
        identity.strip_prefix(working_directory).unwrap_or(identity).display().to_string()
    }
}
