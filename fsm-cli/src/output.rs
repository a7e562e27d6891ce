//! Writing files so that neither a slip nor a failure can destroy a source.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::console::printable_path;
use crate::error::Error;
use crate::files::is_source;

/// Refuses a path that is, or links to, a `.fsm` file.
pub fn check_output(path: &Path) -> Result<(), Error> {
    if is_source(path) || fs::canonicalize(path).is_ok_and(|path| is_source(&path)) {
        let path = printable_path(path);
        return Err(Error::WrongCall(format!(
            "the output would go to `{path}`, which is a `.fsm` file\nhelp: give it another name"
        )));
    }
    Ok(())
}

/// Rewrites a file in one step. A link stays a link, and the file that it leads to keeps its
/// permissions.
pub fn replace(path: &Path, contents: &[u8]) -> Result<(), Error> {
    rename_over(path, contents).map_err(|cause| Error::Unwritable(path.to_owned(), cause))
}

fn rename_over(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    // Renaming needs only the folder's leave, but version control locks files this way.
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(contents)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, so each is kept where it can be.
        _ = fchown(new.as_file(), None, Some(metadata.gid()));
        _ = fchown(new.as_file(), Some(metadata.uid()), None);
    }
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_all()?;
    new.persist(&path).map(drop).map_err(|failure| failure.error)
}
