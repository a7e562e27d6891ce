//! What the tests reach of each file.
//!
//! Counts are kept by place in the text. So the copies that lowering makes add up, and so do the
//! tests of several files that import the same one.

mod lcov;
mod parts;
mod report;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use fsm_dsl::ir::{Program, Test};
use fsm_dsl::source::{FileId, Sources, Span};
use fsm_interpreter::Point;
use fsm_interpreter::testing::Counts;
use parts::{Kind, Part};
pub use report::of_test;

/// By the identity of each file.
#[derive(Default)]
pub struct Coverage(BTreeMap<PathBuf, File>);

/// Its points are all [`local`].
#[derive(Default)]
struct File {
    name: String,
    parts: HashMap<Point, Part>,
    counts: Counts,
}

impl Coverage {
    /// Adds all that a test could reach, in imported files too.
    pub fn add_program(&mut self, program: &Program, sources: &Sources) {
        for (point, part) in parts::of(program, sources) {
            let (file, point) = self.file_of(point, sources);
            file.parts.insert(point, part);
        }
    }

    pub fn add_test(&mut self, test: &Test, counts: &Counts, program: &Program, sources: &Sources) {
        // A machine is run by a state that uses it, too.
        let uses = program.machines[test.machine].states.values().filter_map(|state| {
            let used = Point::Part(program.machines[state.uses?].name.span);
            Some((used, *counts.get(&Point::Part(state.name.span))?))
        });
        let uses: Counts = uses.collect();
        for (&point, count) in counts.iter().chain(&uses) {
            let (file, point) = self.file_of(point, sources);
            *file.counts.entry(point).or_default() += count;
        }
    }

    /// Whether no test has reached the [`Point::Part`], or with an origin the [`Point::Way`].
    pub fn is_missed(&self, span: Span, origin: Option<Span>, sources: &Sources) -> bool {
        let (file, point) =
            local(origin.map_or(Point::Part(span), |it| Point::Way(span, it.start)));
        self.0.get(identity(file, sources)).is_none_or(|file| !file.counts.contains_key(&point))
    }

    fn file_of(&mut self, point: Point, sources: &Sources) -> (&mut File, Point) {
        let (id, point) = local(point);
        let new = || File { name: sources.name(id).to_owned(), ..File::default() };
        (self.0.entry(identity(id, sources).to_owned()).or_insert_with(new), point)
    }
}

impl File {
    /// Each part with its count, in the order written.
    fn counted_parts(&self) -> Vec<(&Part, u64)> {
        let count = |point| self.counts.get(point).copied().unwrap_or(0);
        let mut parts: Vec<_> = self.parts.iter().map(|(point, it)| (it, count(point))).collect();
        parts.sort_by_key(|(part, _)| (part.span.start, part.kind));
        // A base is run by the machines that are derived from it, which enter its states.
        for index in 0..parts.len() {
            if let (&Part { kind: Kind::Machine, span, .. }, 0) = parts[index] {
                let inside = parts[index..].iter().take_while(|(it, _)| it.span.start < span.end);
                parts[index].1 = inside.map(|(_, count)| *count).max().unwrap_or(0).min(1);
            }
        }
        parts
    }
}

/// The file of a point, and the point without it, since each compilation numbers its files anew.
fn local(mut point: Point) -> (FileId, Point) {
    let (Point::Part(span) | Point::Arm(span, _) | Point::Statement(span) | Point::Way(span, _)) =
        &mut point;
    (std::mem::take(&mut span.file), point)
}

fn identity(file: FileId, sources: &Sources) -> &Path {
    sources.path(file).unwrap_or(Path::new(sources.name(file)))
}
