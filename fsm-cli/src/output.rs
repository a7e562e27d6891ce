//! Files that a command makes.

use std::fs;
use std::path::Path;

use crate::console::printable;
use crate::error::Error;

/// Refuses a path that is, or links to, a `.fsm` file: a slip of the hand would destroy it.
pub fn check_output(path: &Path) -> Result<(), Error> {
    let is_source = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("fsm"));
    if is_source(path) || fs::canonicalize(path).is_ok_and(|path| is_source(&path)) {
        let path = printable(&path.to_string_lossy());
        return Err(Error::WrongCall(format!(
            "the output would go to `{path}`, which is a `.fsm` file\nhelp: give it another name"
        )));
    }
    Ok(())
}
