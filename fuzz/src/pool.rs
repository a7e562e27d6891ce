//! The files that are worth mutating.

use std::collections::BTreeSet;
use std::fs;

use fsm_random::{Knobs, Rng, source};
use fsm_test_support::{case_files, tests_folder};

use crate::Outcome;
use crate::mutate::mutate;

const MOST_MUTANTS: usize = 2000;
const LONGEST_MUTANT: usize = 16_000;

pub struct Pool {
    rng: Rng,
    corpus: Vec<String>,
    mutants: Vec<String>,
    /// Without the names in them.
    messages: BTreeSet<String>,
}

impl Pool {
    pub fn new(seed: u64) -> Self {
        let files = case_files(&tests_folder().join("corpus"));
        let corpus = files.iter().filter_map(|file| fs::read_to_string(&file.path).ok()).collect();
        Self { rng: Rng::new(seed), corpus, mutants: Vec::new(), messages: BTreeSet::new() }
    }

    pub fn next_case(&self) -> Vec<u8> {
        let rng = &self.rng;
        let any = |texts: &[String]| texts[rng.below(texts.len())].clone();
        let mut text = match rng.below(10) {
            0 => {
                source(rng.bits(), &rng.pick(&[Knobs::EVERYTHING, Knobs::GUARDS, Knobs::CLASHING]))
            }
            1..=5 if !self.mutants.is_empty() => any(&self.mutants),
            _ => any(&self.corpus),
        };
        for _ in 0..rng.pick(&[1, 1, 1, 1, 2, 3, 8]) {
            text = mutate(&text, &any(&self.corpus), rng);
        }
        let mut bytes = match rng.below(100) {
            0 => format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            1 => text.replace('\n', "\r\n").into_bytes(),
            _ => text.into_bytes(),
        };
        if rng.chance(2) {
            bytes.insert(rng.below(bytes.len()), rng.bits() as u8);
        }
        bytes
    }

    /// Keeps a case that reached the last stages, or gave a new message.
    pub fn learn(&mut self, case: Vec<u8>, outcome: &Outcome) {
        let known = self.messages.len();
        let messages = outcome.diagnostics.iter().map(|diagnostic| &diagnostic.message);
        self.messages.extend(messages.map(|message| message.split('`').step_by(2).collect()));
        let is_worth_it = outcome.compiles || self.messages.len() > known;
        if is_worth_it
            && case.len() <= LONGEST_MUTANT
            && let Ok(text) = String::from_utf8(case)
        {
            if self.mutants.len() == MOST_MUTANTS {
                self.mutants.swap_remove(self.rng.below(MOST_MUTANTS));
            }
            self.mutants.push(text);
        }
    }

    pub fn kinds_of_message(&self) -> usize {
        self.messages.len()
    }
}
