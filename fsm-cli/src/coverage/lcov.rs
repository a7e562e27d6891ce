//! Coverage as an LCOV tracefile, whose format is in the manual page of `geninfo`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Coverage, File, Kind};
use crate::console::printable_path;

impl Coverage {
    pub fn lcov(&self) -> String {
        let files = self.0.iter().filter(|(_, file)| !file.parts.is_empty());
        let record = |(path, file): (&PathBuf, _)| {
            // Readers do not know the prefix that Windows gives a canonical path.
            let path = printable_path(path).replace(r"\\?\UNC", r"\").replace(r"\\?\", "");
            format!("TN:\nSF:{path}\n{}end_of_record\n", counts(file))
        };
        files.map(record).collect()
    }
}

/// States are the functions. All that can fire or be taken is a branch, so it shows even where its
/// line holds more.
fn counts(file: &File) -> String {
    let (mut declarations, mut functions, mut branches) = (String::new(), Vec::new(), Vec::new());
    let mut lines = BTreeMap::<usize, (u64, usize)>::new();
    for (part, count) in file.counted_parts() {
        let (line, name) = (part.line, &part.text);
        let (most, branches_before) = lines.entry(line).or_default();
        *most = count.max(*most);
        match part.kind {
            Kind::Machine | Kind::Statement => {}
            Kind::State => {
                declarations += &format!("FN:{line},{name}\n");
                functions.push((format!("FNDA:{count},{name}\n"), count));
            }
            Kind::Rule | Kind::Wait | Kind::Suspension | Kind::Deferral | Kind::Branch => {
                branches.push((format!("BRDA:{line},0,{branches_before},{count}\n"), count));
                *branches_before += 1;
            }
        }
    }
    let lines = lines.iter().map(|(line, (count, _))| (format!("DA:{line},{count}\n"), *count));
    let sections =
        [section("FN", functions), section("BR", branches), section("L", lines.collect())];
    declarations + &sections.concat()
}

/// The entries, and then how many were found and how many were hit.
fn section(prefix: &str, entries: Vec<(String, u64)>) -> String {
    let (found, hit) = (entries.len(), entries.iter().filter(|(_, count)| *count > 0).count());
    let entries: String = entries.into_iter().map(|(entry, _)| entry).collect();
    format!("{entries}{prefix}F:{found}\n{prefix}H:{hit}\n")
}
