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

pub struct Workspace {
    roots: BTreeSet<PathBuf>,
    /// By URI.
    documents: BTreeMap<String, Document>,
}

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    /// What the compiler knows it by.
    pub identity: PathBuf,
    analysis: RefCell<Option<Rc<Analysis>>>,
}

impl Workspace {
    pub fn new(roots: impl Iterator<Item = PathBuf>) -> Self {
        Self { roots: roots.map(|root| identity(&root)).collect(), documents: BTreeMap::new() }
    }

    pub fn change_roots(&mut self, event: &WorkspaceFoldersChangeEvent) {
        let path = |folder: &WorkspaceFolder| uri::to_path(&folder.uri.0).map(|it| identity(&it));
        for removed in event.removed.iter().filter_map(path) {
            self.roots.remove(&removed);
        }
        self.roots.extend(event.added.iter().filter_map(path));
    }

    pub fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let identity =
            uri::to_path(&uri.0).map_or_else(|| uri.0.clone().into(), |it| identity(&it));
        let document = Document { uri, version, text, identity, analysis: RefCell::default() };
        self.documents.insert(document.uri.0.clone(), document);
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        use TextDocumentContentChangeEvent as Change;
        let uri = &params.text_document.text_document_identifier.uri;
        let Some(document) = self.documents.get_mut(&uri.0) else { return };
        document.version = params.text_document.version;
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

    pub fn document_at(&self, identity: &Path) -> Option<&Document> {
        self.documents().find(|document| document.identity == identity)
    }

    pub fn analysis(&self, document: &Document) -> Rc<Analysis> {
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
        paths.extend(self.roots.iter().flat_map(|root| sources_under(root, usize::MAX)));
        let folders = own.sources.files().filter_map(|file| own.sources.path(file)?.parent());
        paths.extend(folders.flat_map(|folder| sources_under(folder, 1)));
        let may_matter = |path: &&PathBuf| {
            let text = self.read(path).map(|bytes| decode(ROOT, &bytes).text).unwrap_or_default();
            own.sources.path(ROOT) != Some(path) && (text.contains(name) || text.contains("import"))
        };
        paths.iter().filter(may_matter).map(|path| Analysis::new(path, self)).collect()
    }

    /// An open file goes by the URI that the editor gave it.
    pub fn uri(&self, identity: &Path) -> Uri {
        self.document_at(identity).map_or_else(|| uri::from_path(identity), |it| it.uri.clone())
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
        let short = self.roots.iter().find_map(|root| path.strip_prefix(root).ok());
        short.unwrap_or(path).display().to_string()
    }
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
