//! Rewriting a user's file so that no failure can leave half of it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// A link stays a link, and the file that it leads to keeps its permissions.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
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
