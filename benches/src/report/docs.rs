//! The option `--write-docs`.

use std::ops::Range;
use std::process::Command;
use std::{env, fs, thread};

use super::headlines::headlines;
use super::{Table, markdown};
use crate::harness::{Result, repository};

const PAGE: &str = "docs/performance.md";
const END: &str = "<!-- /bench -->";

/// Replaces what stands between `<!-- bench: GROUP -->` and `<!-- /bench -->` in the manual, and
/// brings the README's headlines up to date.
pub fn write_docs(group: &str, tables: &[Table]) -> Result<()> {
    for chart in tables.iter().filter_map(|table| table.chart.as_ref()) {
        fs::write(repository().join(PAGE).with_file_name(chart.file), chart.svg())?;
    }
    let tables: Vec<String> = tables.iter().map(markdown).collect();
    write_block(PAGE, "hardware", &hardware()?)?;
    let page = write_block(PAGE, group, &tables.join("\n"))?;
    write_block("README.md", "headlines", &headlines_of(&page)?)?;
    Ok(())
}

fn headlines_of(page: &str) -> Result<String> {
    Ok(markdown(&headlines(|name| Ok(&page[find_block(page, name)?]))?))
}

/// Returns the file's new text.
fn write_block(file: &str, name: &str, text: &str) -> Result<String> {
    let path = repository().join(file);
    let mut page = fs::read_to_string(&path).map_err(|error| format!("{file}: {error}"))?;
    let block = find_block(&page, name).map_err(|error| format!("{file}: {error}"))?;
    page.replace_range(block, &format!("\n{text}"));
    fs::write(path, &page)?;
    Ok(page)
}

/// Where the text between a block's markers lies.
fn find_block(page: &str, name: &str) -> Result<Range<usize>> {
    let marker = format!("<!-- bench: {name} -->");
    let missing = || format!("there is no `{marker}` with an `{END}` after it");
    let start = page.find(&marker).ok_or_else(missing)? + marker.len();
    let block = start..start + page[start..].find(END).ok_or_else(missing)?;
    if page[block.clone()].contains("<!-- bench:") {
        return Err(missing().into());
    }
    Ok(block)
}

fn hardware() -> Result<String> {
    let cpu_info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpu_info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let cpu = model.map_or(env::consts::ARCH, |(_, name)| name);
    let cores = thread::available_parallelism()?;
    let version = String::from_utf8(Command::new("rustc").arg("--version").output()?.stdout)?;
    let rust = version.split(' ').nth(1).unwrap_or_default();
    Ok(format!("Measured on {cores} cores of {cpu}, {}, with Rust {rust}.\n", env::consts::OS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_lies_between_its_own_markers() {
        let page = "a <!-- bench: x -->1<!-- /bench --> b <!-- bench: y -->2<!-- /bench -->";
        assert_eq!(["x", "y"].map(|name| &page[find_block(page, name).unwrap()]), ["1", "2"]);
    }

    #[test]
    fn a_block_with_no_end_does_not_swallow_the_next() {
        let page = "<!-- bench: x --> prose <!-- bench: y --><!-- /bench -->";
        assert!(find_block(page, "x").is_err());
    }

    #[test]
    fn each_group_has_its_block_and_the_readme_agrees_with_them() {
        let [page, readme] =
            [PAGE, "README.md"].map(|file| fs::read_to_string(repository().join(file)).unwrap());
        for group in crate::GROUPS.iter().chain(crate::TOOL_GROUPS) {
            find_block(&page, group.name).unwrap();
        }
        let written = readme[find_block(&readme, "headlines").unwrap()].trim().lines();
        assert!(written.eq(headlines_of(&page).unwrap().lines()), "run with `--write-docs`");
    }
}
