//! What an editor asks about a file, in spans and with no protocol.
//!
//! Names are resolved by the compiler's own references wherever it made any. Text that is half
//! typed has no tree, so each file also gets a `sketch`, which never fails. From it,
//! `expected` tells what may stand at a place and `scope` finds those things: that is
//! completion, and the meaning of the names that the compiler did not reach.

mod completion;
mod declaration;
mod expected;
mod navigation;
mod scope;
mod sketch;
mod usage;
mod words;

use std::collections::HashMap;
use std::path::Path;

pub use declaration::{Description, Heading, Kind};
pub use usage::{Occurrence, check_rename, occurrences};

use crate::compile::check;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::Reference;
use crate::load::load;
use crate::source::{FileId, Loader, Sources, Span, decode};
use sketch::Sketch;

/// The file that an [`Analysis`] was asked for, and that offsets count in.
pub const ROOT: FileId = FileId(0);

/// A file and all that it imports.
pub struct Analysis {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    sketches: Vec<Sketch>,
    /// What each file imports directly.
    imports: Vec<Vec<FileId>>,
    references: Vec<Reference>,
    /// The type of each `let` and binding, which the text does not give.
    local_types: HashMap<Span, String>,
}

impl Analysis {
    pub fn new(path: &Path, loader: &dyn Loader) -> Self {
        let loaded = load(&[path], loader);
        let sketch = |file| {
            let is_damaged = loaded.diagnostics.iter().any(|it| it.span.file == file);
            Sketch::new(file, loaded.sources.text(file), is_damaged)
        };
        let sketches = loaded.sources.files().map(sketch).collect();
        let imports = loaded.units.iter().map(|unit| unit.imports.clone()).collect();
        let (mut references, mut local_types) = (Vec::new(), HashMap::new());
        let compilation = check(loaded, |program| {
            references.clone_from(&program.references);
            let locals = program.machines.values().flat_map(|machine| machine.locals.values());
            local_types
                .extend(locals.map(|it| (it.name.span, program.type_name(it.ty).to_owned())));
        });
        let (sources, diagnostics) = (compilation.sources, compilation.diagnostics);
        Self { sources, diagnostics, sketches, imports, references, local_types }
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

    fn sketch(&self, file: FileId) -> &Sketch {
        &self.sketches[file.index()]
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}
