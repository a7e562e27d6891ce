//! The editor's answers on damaged files. These go through the library, since they ask many
//! thousands of questions.

use std::fs;
use std::path::Path;

use fsm_cli::editor::{Analysis, occurrences};
use fsm_dsl::source::MemoryLoader;
use fsm_random::{Knobs, Rng};
use fsm_test_support::{case_files, corpus_folders};

fn analyse(text: &str) -> Analysis {
    Analysis::new(Path::new("main.fsm"), &MemoryLoader::default().with("main.fsm", text))
}

fn texts() -> Vec<String> {
    let files = corpus_folders().into_iter().flat_map(|folder| case_files(&folder));
    let mut texts: Vec<_> = files.map(|file| fs::read_to_string(file.path).unwrap()).collect();
    texts.retain(|text| !text.contains("import \""));
    assert!(texts.len() > 40);
    texts.extend((0..10).map(|seed| fsm_random::source(seed, &Knobs::EVERYTHING)));
    texts
}

#[test]
fn with_a_stray_brace_each_name_still_means_what_the_compiler_says() {
    let mut wrong = Vec::new();
    for text in texts() {
        let program = fsm_dsl::compile_text(&text).program.unwrap();
        let broken = analyse(&format!("{text}\n}}"));
        for link in &program.references {
            let found = broken.definition(link.used_at.start as usize);
            // A declaration that joins another is its own definition.
            if found != Some(link.declared_at) && found != Some(link.used_at) {
                let line = text[..link.used_at.end as usize].rsplit('\n').next().unwrap();
                wrong.push(line.trim().to_owned());
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn any_damage_leaves_every_answer_inside_the_file() {
    let rng = Rng::new(1);
    let scraps = ["", "{", "}", "(", "\"", "/*", "#[", "]", ";", ".", "::", "->", "🦀", "\n", "→"];
    for text in texts().iter().cycle().take(300) {
        let mut characters: Vec<char> = text.chars().take(rng.between(0, 2500)).collect();
        for _ in 0..rng.between(1, 6) {
            let start = rng.below(characters.len());
            let end = characters.len().min(start + rng.below(12));
            characters.splice(start..end, rng.pick(&scraps).chars());
        }
        let text: String = characters.into_iter().collect();
        let (analysis, files) = (analyse(&text), MemoryLoader::default().with("main.fsm", &*text));
        for heading in analysis.outline() {
            assert!(heading.span.contains(heading.name_span), "{text}");
        }
        let offsets = text.char_indices().map(|(offset, _)| offset).filter(|_| rng.chance(2));
        for offset in offsets.chain([0, text.len()]) {
            // Each completion parses the file again.
            if offset == text.len() || rng.chance(10) {
                assert!(analysis.completions(offset, &files).iter().all(|it| !it.name.is_empty()));
            }
            if let Some((span, _)) = analysis.hover(offset) {
                assert!(span.start as usize <= offset && offset <= span.end as usize);
            }
            let found = occurrences(&[&analysis], offset);
            assert!(found.iter().all(|it| text[it.range()] == text[found[0].range()]));
        }
    }
}
