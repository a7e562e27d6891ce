//! The text of the files, with its lines and columns.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{FileId, Span};

/// Characters are counted ahead in blocks of this many bytes, so a column is quick to find on a
/// line of any length.
const BLOCK: usize = 512;

/// The decoded text of every file of a compilation.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<Source>,
    /// How each file was reached, so that the same files can be found again without a disk.
    pub links: Vec<Link>,
}

/// An import, or the naming of a file by the user.
#[derive(Clone, Debug)]
pub struct Link {
    pub importer: Option<FileId>,
    pub written: String,
    pub file: FileId,
}

#[derive(Clone, Debug)]
struct Source {
    name: String,
    path: Option<PathBuf>,
    text: String,
    line_starts: Vec<u32>,
    characters_before_block: Vec<u32>,
}

impl Sources {
    pub fn add(&mut self, name: String, path: Option<PathBuf>, text: String) -> FileId {
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(offset, _)| offset as u32 + 1));
        let mut characters_before_block = vec![0];
        characters_before_block.extend(text.as_bytes().chunks(BLOCK).scan(0, |total, block| {
            *total += count_characters(block) as u32;
            Some(*total)
        }));
        self.files.push(Source { name, path, text, line_starts, characters_before_block });
        FileId(self.files.len() as u32 - 1)
    }

    pub fn files(&self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    /// What messages call the file.
    pub fn name(&self, file: FileId) -> &str {
        &self.files[file.index()].name
    }

    /// The file's identity as the loader gave it, unless it could not be read.
    pub fn path(&self, file: FileId) -> Option<&Path> {
        self.files[file.index()].path.as_deref()
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.index()].text
    }

    pub fn snippet(&self, span: Span) -> &str {
        &self.text(span.file)[span.range()]
    }

    /// Where the span starts, from 1. Columns count characters, as rustc's do.
    pub fn line_column(&self, span: Span) -> (usize, usize) {
        let source = &self.files[span.file.index()];
        let line = self.line_index(span.file, span.start as usize);
        let before_line = source.characters_before(source.line_starts[line] as usize);
        (line + 1, source.characters_before(span.start as usize) - before_line + 1)
    }

    /// The line that holds the byte, from 0.
    pub fn line_index(&self, file: FileId, offset: usize) -> usize {
        self.files[file.index()].line_starts.partition_point(|&start| start as usize <= offset) - 1
    }

    /// The bytes of a line, without its ending.
    pub fn line_range(&self, file: FileId, line_index: usize) -> Range<usize> {
        let Source { text, line_starts, .. } = &self.files[file.index()];
        let start = line_starts[line_index] as usize;
        let end = line_starts.get(line_index + 1).map_or(text.len(), |&next| next as usize - 1);
        start..end - usize::from(text[start..end].ends_with('\r'))
    }
}

impl Source {
    fn characters_before(&self, offset: usize) -> usize {
        let block = offset / BLOCK;
        self.characters_before_block[block] as usize
            + count_characters(&self.text.as_bytes()[block * BLOCK..offset])
    }
}

fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}
