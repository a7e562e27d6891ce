//! Makes cargo build the crate again when one of its `.fsm` files changes.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, io};

use proc_macro2::TokenStream;
use quote::quote;

use crate::cache::hash;
use crate::files::crate_root;

pub fn on_change_of(files: &BTreeSet<PathBuf>) -> TokenStream {
    let root = crate_root();
    let is_blind = files.iter().any(|file| has_unwatched_link(file, &root));
    let stamp = is_blind.then(|| fresh_stamp(&root).ok()).flatten();
    let paths = files.iter().chain(&stamp).filter_map(|path| path.to_str());
    quote!(#(const _: &[::core::primitive::u8] = ::core::include_bytes!(#paths);)*)
}

/// For a link that leads to a place inside the package, cargo watches only that place. It does not
/// see the link replaced, as `sed -i` and some editors do when they save.
fn has_unwatched_link(file: &Path, root: &Path) -> bool {
    let (Ok(target), Ok(real_root)) = (file.canonicalize(), root.canonicalize()) else {
        return false;
    };
    // What cargo has downloaded never changes.
    let is_downloaded = env::var_os("CARGO_HOME").is_some_and(|home| root.starts_with(home));
    let mut below_root = file.ancestors().take_while(|path| !root.starts_with(path));
    !is_downloaded && target.starts_with(real_root) && below_root.any(Path::is_symlink)
}

/// An empty file that is newer than the start of this build, so that the next build runs too.
fn fresh_stamp(root: &Path) -> io::Result<PathBuf> {
    let path = env::temp_dir().join(format!("fsm-lang-{:016x}.stamp", hash(root)));
    let stamp = File::create_new(&path).or_else(|_| File::options().write(true).open(&path))?;
    stamp.set_modified(SystemTime::now())?;
    Ok(path)
}
