//! Reads and parses the named files and all that they import.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic};
use crate::limits::FILES;
use crate::source::{FileId, Link, Loader, Sources, Span, decode, normalise};
use crate::syntax;
use crate::syntax::tree::{File, ItemKind};

#[derive(Default)]
pub struct Loaded {
    pub sources: Sources,
    /// In the order of their ids.
    pub units: Vec<Unit>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A file of a compilation, with its imports found.
pub struct Unit {
    pub file: File,
    /// The files that it imports directly. They never form a circle.
    pub imports: Vec<FileId>,
    /// Whether the user named this file, rather than only importing it.
    pub is_named: bool,
}

pub fn load(paths: &[&Path], loader: &dyn Loader) -> Loaded {
    let mut walk = Walk {
        loader,
        loaded: Loaded::default(),
        known: HashMap::new(),
        trail: Vec::new(),
        is_full: false,
    };
    for path in paths {
        walk.named(path);
    }
    walk.loaded
}

struct Walk<'a> {
    loader: &'a dyn Loader,
    loaded: Loaded,
    known: HashMap<PathBuf, FileId>,
    /// The imports that led to the file being read.
    trail: Vec<Span>,
    is_full: bool,
}

enum Failure {
    Unreadable(io::Error),
    TooManyFiles,
}

impl Walk<'_> {
    fn named(&mut self, path: &Path) {
        let id = self.visit(self.loader.identify(path), path).unwrap_or_else(|failure| {
            let name = path.display().to_string();
            let id = self.loaded.sources.add(name.clone(), None, String::new());
            self.add_unit(File::default());
            let has_twin = self.loader.identify(&path.with_extension("fsm")).is_ok();
            self.fail(failure, Span::new(id, 0..0), &name, has_twin);
            id
        });
        self.loaded.units[id.index()].is_named = true;
        self.loaded.sources.links.push(Link {
            importer: None,
            written: path.display().to_string(),
            file: id,
        });
    }

    /// `shown` is the way to the file from where the user stands.
    fn visit(&mut self, identity: io::Result<PathBuf>, shown: &Path) -> Result<FileId, Failure> {
        let identity = identity.map_err(Failure::Unreadable)?;
        if let Some(&id) = self.known.get(&identity) {
            return Ok(id);
        }
        if self.known.len() == FILES {
            return Err(Failure::TooManyFiles);
        }
        let id = self.read(shown, &identity).map_err(Failure::Unreadable)?;
        let items = &self.loaded.units[id.index()].file.items;
        let imports: Vec<(String, Span)> = items
            .iter()
            .filter_map(|item| match &item.kind {
                ItemKind::Import(path) => Some((path.value.clone(), path.span)),
                _ => None,
            })
            .collect();
        for (written, span) in imports {
            self.import(
                &written,
                span,
                &identity,
                &normalise(&shown.with_file_name("").join(&written)),
            );
        }
        Ok(id)
    }

    fn read(&mut self, shown: &Path, identity: &Path) -> io::Result<FileId> {
        let id = FileId(self.loaded.units.len() as u32);
        let decoded = decode(id, &self.loader.read(identity)?);
        let (file, diagnostics) = match decoded.error {
            None => syntax::parse(id, &decoded.text),
            Some(error) => (File::unusable(), vec![error]),
        };
        let name = self.loader.name(shown, identity);
        self.loaded.sources.add(name, Some(identity.to_owned()), decoded.text);
        self.loaded.diagnostics.extend(diagnostics);
        self.known.insert(identity.to_owned(), id);
        self.add_unit(file);
        Ok(id)
    }

    fn add_unit(&mut self, file: File) {
        self.loaded.units.push(Unit { file, imports: Vec::new(), is_named: false });
    }

    fn import(&mut self, written: &str, span: Span, importer: &Path, shown: &Path) {
        self.trail.push(span);
        match self.visit(self.loader.identify_import(importer, written), shown) {
            Err(failure) => {
                let twin = Path::new(written).with_extension("fsm");
                let has_twin =
                    self.loader.identify_import(importer, &twin.to_string_lossy()).is_ok();
                self.fail(failure, span, written, has_twin);
            }
            Ok(id) => match self.trail.iter().position(|link| link.file == id) {
                Some(first) => self.report_cycle(first),
                None => {
                    let link =
                        Link { importer: Some(span.file), written: written.to_owned(), file: id };
                    self.loaded.sources.links.push(link);
                    let imports = &mut self.loaded.units[span.file.index()].imports;
                    if !imports.contains(&id) {
                        imports.push(id);
                    }
                }
            },
        }
        self.trail.pop();
    }

    fn report_cycle(&mut self, first: usize) {
        let circle = &self.trail[first..];
        let name = |link: &Span| format!("`{}`", self.loaded.sources.name(link.file));
        let names: Vec<String> = circle.iter().chain(&circle[..1]).map(name).collect();
        let mut error =
            Diagnostic::new(Code::Cycle, circle[0], format!("{} imports itself", names[0]))
                .note(format!("the circle is {}", names.join(" -> ")));
        error = match circle {
            [_, .., last] => error
                .label("the circle starts here")
                .related(*last, "and closes here")
                .help("move what these files share into a file of its own"),
            _ => error.help("remove this import"),
        };
        self.report(error);
    }

    fn fail(&mut self, failure: Failure, span: Span, written: &str, has_twin: bool) {
        match failure {
            Failure::Unreadable(cause) => self.report(unreadable(&cause, span, written, has_twin)),
            Failure::TooManyFiles if self.is_full => {
                self.loaded.units[span.file.index()].file.damage.is_total = true;
            }
            Failure::TooManyFiles => {
                self.is_full = true;
                let message = format!("more than {FILES} files are read together");
                let error = Diagnostic::new(Code::Limit, span, message)
                    .label("this file is one too many")
                    .help("merge small files, or compile unrelated machines separately");
                self.report(error);
            }
        }
    }

    fn report(&mut self, error: Diagnostic) {
        self.loaded.units[error.span.file.index()].file.damage.is_total = true;
        self.loaded.diagnostics.push(error);
    }
}

/// `has_twin` says whether the path would be found if it ended in `.fsm`.
fn unreadable(cause: &io::Error, span: Span, written: &str, has_twin: bool) -> Diagnostic {
    let error = |message| Diagnostic::new(Code::Import, span, message);
    let is_import = span.start < span.end;
    let error = match cause.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
            error(format!("cannot find the file `{written}`")).help(if is_import {
                "the path of an import starts at the folder of the file that it stands in"
            } else {
                "check the path"
            })
        }
        io::ErrorKind::IsADirectory => {
            error(format!("`{written}` is a folder")).help("name each `.fsm` file in it")
        }
        _ => return error(format!("cannot read `{written}`: {cause}")),
    };
    if !has_twin {
        return error;
    }
    let twin = Path::new(written).with_extension("fsm");
    let error = error.help(format!("write the whole name of the file: `{}`", twin.display()));
    if is_import { error.fix(span, format!("\"{}\"", twin.display())) } else { error }
}
