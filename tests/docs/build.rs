//! Takes the snippets out of the README and `docs/`.
//!
//! An `fsm` block is a whole file. If its first line is a comment with a path, the page's Rust
//! blocks can name it by that path.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Its examples are wrong on purpose, and the tests of `fsm explain` check them.
const DIAGNOSTICS: &str = "diagnostics";
/// Its snippets need Bevy, so `fsm-bevy` runs them.
const BEVY: &str = "bevy";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../../README.md\ncargo::rerun-if-changed=../../docs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut pages = vec![PathBuf::from("../../README.md")];
    for entry in fs::read_dir("../../docs")? {
        pages.extend(
            Some(entry?.path()).filter(|path| path.extension().is_some_and(|it| it == "md")),
        );
    }
    pages.sort();
    let mut code = String::new();
    for page in pages {
        let name =
            page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        if ![DIAGNOSTICS, BEVY].contains(&&*name) {
            let items = items(&fs::read_to_string(&page)?, &out.join(&name))?;
            writeln!(code, "pub mod {name} {{\n{items}}}")?;
        }
    }
    Ok(fs::write(out.join("pages.rs"), code)?)
}

fn items(page: &str, folder: &Path) -> Result<String, Box<dyn Error>> {
    let (mut code, mut named) = (String::new(), Vec::new());
    for (line, language, text) in blocks(page) {
        if language == "fsm" {
            let name = text
                .lines()
                .next()
                .and_then(|first| first.strip_prefix("// "))
                .filter(|it| it.ends_with(".fsm"));
            let path = folder.join(name.map_or(format!("line_{line}.fsm"), str::to_owned));
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(&path, &text)?;
            writeln!(code, "#[cfg(test)] mod line_{line} {{ fsm_lang::fsm!({path:?}); }}")?;
            named.extend(name.map(|name| (format!("{name:?}"), format!("{path:?}"))));
        } else if language == "rust" {
            let text = named.iter().fold(text, |text, (name, path)| text.replace(name, path));
            writeln!(code, "#[doc = {:?}] pub mod line_{line} {{}}", format!("```\n{text}```"))?;
        } else if language.starts_with("rust") {
            return Err(format!(
                "{}, line {line}: a Rust snippet must be whole, and run",
                folder.display()
            )
            .into());
        }
    }
    Ok(code)
}

/// The first line, the language and the text of each fenced block.
fn blocks(page: &str) -> Vec<(usize, &str, String)> {
    let mut blocks = Vec::new();
    let mut lines = page.lines().zip(1..);
    while let Some((line, number)) = lines.next() {
        if let Some(language) = line.strip_prefix("```") {
            let inside = lines.by_ref().take_while(|(line, _)| *line != "```");
            blocks.push((number, language, inside.flat_map(|(line, _)| [line, "\n"]).collect()));
        }
    }
    blocks
}
