//! The open documents, laid over the files on disk.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use fsm_cli::editor::{Analysis, ROOT};
use fsm_dsl::source::file_system::FileSystem;
use fsm_dsl::source::{Loader, Span, decode, normalise};
use lsp_types::*;
use walkdir::{DirEntry, WalkDir};

use super::lines::Lines;
use super::uri;
use crate::files::is_source;

#[derive(Default)]
pub struct Workspace {
    /// As the editor spells them, and their identities.
    roots: BTreeMap<PathBuf, PathBuf>,
    /// By URI. Through links, several can be one file.
    documents: BTreeMap<String, Document>,
    /// The URI of the document that is being answered for.
    focus: RefCell<String>,
    edits: u64,
}

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    /// What the compiler knows it by.
    pub identity: PathBuf,
    /// The workspace's count of edits at this document's last one.
    last_edit: u64,
    analysis: RefCell<Option<Rc<Analysis>>>,
}

impl Workspace {
    pub fn new(roots: impl Iterator<Item = PathBuf>) -> Self {
        Self { roots: roots.map(with_identity).collect(), ..Self::default() }
    }

    pub fn change_roots(&mut self, event: &WorkspaceFoldersChangeEvent) {
        let path = |folder: &WorkspaceFolder| uri::to_path(&folder.uri.0);
        for removed in event.removed.iter().filter_map(path) {
            self.roots.remove(&removed);
        }
        self.roots.extend(event.added.iter().filter_map(path).map(with_identity));
    }

    pub fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let identity =
            uri::to_path(&uri.0).map_or_else(|| uri.0.clone().into(), |it| identity(&it));
        // A second view of an open document may announce the saved text. The unsaved one stays.
        if self.document(&uri).is_ok_and(|open| open.version >= version)
            && FileSystem.read(&identity).is_ok_and(|saved| saved == text.as_bytes())
        {
            return;
        }
        let document =
            Document { uri, version, text, identity, last_edit: 0, analysis: RefCell::default() };
        self.documents.insert(document.uri.0.clone(), document);
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        use TextDocumentContentChangeEvent as Change;
        let uri = &params.text_document.text_document_identifier.uri;
        let Some(document) = self.documents.get_mut(&uri.0) else { return };
        self.edits += 1;
        (document.version, document.last_edit) = (params.text_document.version, self.edits);
        for change in params.content_changes {
            match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => document.text = whole.text,
                Change::TextDocumentContentChangePartial(part) => {
                    let lines = Lines::new(&document.text);
                    let [start, end] =
                        [part.range.start, part.range.end].map(|it| lines.offset(it));
                    document.text.replace_range(start.min(end)..start.max(end), &part.text);
                }
            }
        }
    }

    pub fn close(&mut self, uri: &Uri) {
        self.documents.remove(&uri.0);
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values()
    }

    pub fn document(&self, uri: &Uri) -> Result<&Document, String> {
        self.documents.get(&uri.0).ok_or_else(|| format!("`{}` is not open", uri.0))
    }

    /// If the file is open twice, the document being answered for, or else the one edited last.
    fn document_at(&self, identity: &Path) -> Option<&Document> {
        let open = self.documents().filter(|document| document.identity == identity);
        open.max_by_key(|document| (document.uri.0 == *self.focus.borrow(), document.last_edit))
    }

    pub fn analysis(&self, document: &Document) -> Rc<Analysis> {
        self.focus.replace(document.uri.0.clone());
        let kept = document.analysis.take().filter(|analysis| analysis.is_current(self));
        let analysis = kept.unwrap_or_else(|| Rc::new(Analysis::new(&document.identity, self)));
        document.analysis.replace(Some(analysis.clone()));
        analysis
    }

    /// The analysis of a document, and the offset of the cursor in it.
    pub fn at(&self, at: &TextDocumentPositionParams) -> Result<(Rc<Analysis>, usize), String> {
        let analysis = self.analysis(self.document(&at.text_document.uri)?);
        let offset = Lines::new(analysis.sources.text(ROOT)).offset(at.position);
        Ok((analysis, offset))
    }

    /// The analyses of all other files that could use or join something of `own` called `name`.
    pub fn others_near(&self, own: &Analysis, name: &str) -> Vec<Analysis> {
        let mut paths: BTreeSet<_> = self.documents().map(|it| it.identity.clone()).collect();
        paths.extend(self.roots.values().flat_map(|root| sources_under(root, usize::MAX)));
        let folders = own.sources.files().filter_map(|file| own.sources.path(file)?.parent());
        paths.extend(folders.flat_map(|folder| sources_under(folder, 1)));
        let may_matter = |path: &&PathBuf| {
            let text = self.read(path).map(|bytes| decode(ROOT, &bytes).text).unwrap_or_default();
            own.sources.path(ROOT) != Some(path) && (text.contains(name) || text.contains("import"))
        };
        paths.iter().filter(may_matter).map(|path| Analysis::new(path, self)).collect()
    }

    /// The editor's own name for the file, so that it opens no second tab: the URI under which it is
    /// open, or else the way to it from a workspace folder, or from a folder of an open file.
    pub fn uri(&self, file: &Path) -> Uri {
        if let Some(document) = self.document_at(file) {
            return document.uri.clone();
        }
        let from = |(spelt, real): (&Path, &Path)| Some(spelt.join(file.strip_prefix(real).ok()?));
        let in_root = self.roots.iter().find_map(|(spelt, real)| from((spelt, real)));
        let near_open = || {
            let mut open = self.documents().filter_map(|it| uri::to_path(&it.uri.0));
            open.find_map(|path| {
                let mut folders = path.ancestors().skip(1).filter(|it| it.parent().is_some());
                folders.find_map(|folder| from((folder, &identity(folder))))
            })
        };
        uri::from_path(&in_root.or_else(near_open).unwrap_or_else(|| file.to_owned()))
    }

    pub fn location(&self, analysis: &Analysis, span: Span) -> Option<Location> {
        let uri = self.uri(analysis.sources.path(span.file)?);
        Some(Location { uri, range: range(analysis, span) })
    }
}

pub fn range(analysis: &Analysis, span: Span) -> Range {
    Lines::new(analysis.sources.text(span.file)).range(span.range())
}

impl Loader for Workspace {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let open = self.document_at(path).or_else(|| self.document_at(&identity(path)));
        open.map_or_else(|| FileSystem.identify(path), |document| Ok(document.identity.clone()))
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        match self.document_at(identity) {
            // The decoder drops one mark, and must not take the buffer's own and shift its columns.
            Some(document) => Ok(format!("\u{FEFF}{}", document.text).into_bytes()),
            None => FileSystem.read(identity),
        }
    }

    fn name(&self, path: &Path, _identity: &Path) -> String {
        let short = self.roots.values().find_map(|root| path.strip_prefix(root).ok());
        short.unwrap_or(path).display().to_string()
    }
}

fn with_identity(path: PathBuf) -> (PathBuf, PathBuf) {
    let real = identity(&path);
    (path, real)
}

/// The canonical path, also for a file that has not been saved yet.
fn identity(path: &Path) -> PathBuf {
    let resolve =
        |start: &Path| Some(fs::canonicalize(start).ok()?.join(path.strip_prefix(start).ok()?));
    normalise(&path.ancestors().find_map(resolve).unwrap_or_else(|| path.to_owned()))
}

/// Leaves out hidden folders, builds, installed packages, and links to folders.
fn sources_under(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let is_foreign = |entry: &DirEntry| {
        entry.file_type().is_dir()
            && (entry.file_name().as_encoded_bytes().starts_with(b".")
                || entry.file_name() == "node_modules"
                || entry.path().join("CACHEDIR.TAG").exists())
    };
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).into_iter();
    let entries = walk.filter_entry(move |entry| !is_foreign(entry)).flatten();
    entries.filter(|it| is_source(it.path())).filter_map(|it| FileSystem.identify(it.path()).ok())
}
