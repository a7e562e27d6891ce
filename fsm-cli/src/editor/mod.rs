//! What an editor asks about a file, in spans and with no protocol.
//!
//! All answers come from the compiler's own tree and names, which cover half-typed text too.

mod completion;
mod declaration;
mod glossary;
mod navigation;
mod usage;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

pub use declaration::{Declaration, Description, Kind};
use fsm_dsl::diagnostic::{Code, Diagnostic};
use fsm_dsl::load::{Loaded, Unit, load};
use fsm_dsl::source::{FileId, Loader, Sources, decode};
use fsm_dsl::syntax::tokens::Tokens;
use fsm_dsl::{Resolution, check, resolve};
pub use usage::{Occurrence, check_rename, occurrences};

/// The file that an [`Analysis`] was asked for, and that offsets count in.
pub const ROOT: FileId = FileId(0);

/// A file and all that it imports.
pub struct Analysis {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    units: Vec<Unit>,
    // Most keystrokes need only the diagnostics.
    resolution: OnceCell<Resolution>,
    declarations: OnceCell<Vec<Vec<Declaration>>>,
}

impl Analysis {
    pub fn new(path: &Path, loader: &dyn Loader) -> Self {
        let parsed = Self::parsed(path, loader);
        let checked = check(parsed.sources, &parsed.units, parsed.diagnostics);
        Self { sources: checked.sources, diagnostics: checked.diagnostics, ..parsed }
    }

    /// Has only the diagnostics of loading and parsing.
    fn parsed(path: &Path, loader: &dyn Loader) -> Self {
        let Loaded { sources, units, diagnostics } = load(&[path], loader);
        let (resolution, declarations) = Default::default();
        Self { sources, diagnostics, units, resolution, declarations }
    }

    /// Whether a new analysis would read the same text.
    pub fn is_current(&self, loader: &dyn Loader) -> bool {
        let is_same = |file| {
            let bytes = self.sources.path(file).and_then(|path| loader.read(path).ok());
            bytes.is_some_and(|bytes| decode(file, &bytes).text == self.sources.text(file))
        };
        let missed_a_file = self.diagnostics.iter().any(|it| it.code == Code::Import);
        !missed_a_file && self.sources.files().all(is_same)
    }

    fn tokens(&self, file: FileId) -> &Tokens {
        &self.units[file.index()].file.tokens
    }

    fn resolution(&self) -> &Resolution {
        self.resolution.get_or_init(|| resolve(&self.units, &self.sources))
    }
}

/// A loader with some files' text replaced.
struct Edited<'a> {
    loader: &'a dyn Loader,
    texts: BTreeMap<&'a Path, String>,
}

impl Loader for Edited<'_> {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        self.loader.identify(path)
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        // The decoder drops one byte-order mark, which must not be the text's own.
        let edited =
            self.texts.get(identity).map(|text| Ok(format!("\u{FEFF}{text}").into_bytes()));
        edited.unwrap_or_else(|| self.loader.read(identity))
    }
}
