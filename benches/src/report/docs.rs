//! The option `--write-docs`.

use std::process::Command;
use std::{env, fs, thread};

use super::{Table, markdown};
use crate::harness::{Result, repository};

const PAGE: &str = "docs/performance.md";
const END: &str = "<!-- /bench -->";

/// Replaces what stands between `<!-- bench: GROUP -->` and `<!-- /bench -->` in the docs.
pub fn write_docs(group: &str, tables: &[Table]) -> Result<()> {
    let path = repository().join(PAGE);
    let page = fs::read_to_string(&path).map_err(|error| format!("cannot read {PAGE}: {error}"))?;
    for chart in tables.iter().filter_map(|table| table.chart.as_ref()) {
        fs::write(path.with_file_name(chart.file), chart.svg())?;
    }
    let tables: Vec<String> = tables.iter().map(markdown).collect();
    let page = replace_block(&page, group, &tables.join("\n"))?;
    let page = replace_block(&page, "hardware", &hardware()?)?;
    Ok(fs::write(path, page)?)
}

fn replace_block(page: &str, name: &str, text: &str) -> Result<String> {
    let start = format!("<!-- bench: {name} -->");
    let missing = || format!("{PAGE} has no `{start}` with an `{END}` after it");
    let (before, rest) = page.split_once(&start).ok_or_else(missing)?;
    let (old, after) = rest.split_once(END).ok_or_else(missing)?;
    if old.contains("<!-- bench:") {
        return Err(missing().into());
    }
    Ok(format!("{before}{start}\n{text}{END}{after}"))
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
    fn only_the_named_block_is_replaced() {
        let page =
            "a <!-- bench: x -->\n1\n<!-- /bench --> b <!-- bench: y -->\n2\n<!-- /bench -->";
        assert_eq!(replace_block(page, "x", "3\n").unwrap(), page.replace('1', "3"));
    }

    #[test]
    fn a_block_with_no_end_does_not_swallow_the_next() {
        let page = "<!-- bench: x --> prose <!-- bench: y --><!-- /bench -->";
        assert!(replace_block(page, "x", "").is_err());
    }
}
