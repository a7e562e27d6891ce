//! The option `--only`.

use std::sync::OnceLock;

static WANTED: OnceLock<String> = OnceLock::new();

/// From now on, only rows whose titles hold `text` are wanted. Only the first call counts.
pub fn want_only(text: &str) {
    WANTED.get_or_init(|| text.to_lowercase());
}

pub fn is_wanted(title: &str) -> bool {
    WANTED.get().is_none_or(|text| title.to_lowercase().contains(text))
}
