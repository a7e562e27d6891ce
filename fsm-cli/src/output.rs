//! Writing files so that neither a slip nor a failure can destroy a source.

use std::fs;
use std::path::Path;

use crate::console::printable_path;
use crate::error::Error;
use crate::files::is_source;

/// Refuses a path that is, or links to, a `.fsm` file or one of the `inputs`, whatever their names.
pub fn check_output(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<(), Error> {
    let is_input = path.is_file()
        && inputs.iter().any(|input| same_file::is_same_file(path, input).unwrap_or(false));
    if is_input || is_source(path) || fs::canonicalize(path).is_ok_and(|path| is_source(&path)) {
        let path = printable_path(path);
        return Err(Error::WrongCall(format!(
            "the output would go to `{path}`, which is a `.fsm` file\nhelp: give it another name"
        )));
    }
    Ok(())
}

/// After a failure, an old file is as it was.
pub fn write(path: &Path, contents: &[u8]) -> Result<(), Error> {
    fsm_record::file::write(path, contents).map_err(|cause| Error::Unwritable(path.into(), cause))
}
