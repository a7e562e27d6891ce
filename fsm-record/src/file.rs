//! Writes a file so that a failure leaves the old one whole. The `fsm` command uses this too.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use tempfile::{NamedTempFile, SpooledTempFile};

/// Writes all of a file's contents. It may be asked twice.
type Contents<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// Old contents beyond this size are set aside on disk.
const MOST_IN_MEMORY: usize = 4 << 20;

/// A file that exists keeps its owner, its permissions and its links of both kinds.
pub fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    write_with(path, &|output| output.write_all(contents))
}

/// The same for contents that are too large to hold in memory.
pub(crate) fn write_with(path: &Path, contents: Contents<'_>) -> io::Result<()> {
    let old = match fs::metadata(path) {
        Ok(old) if old.is_file() => old,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return create(path, contents),
        // A device or a pipe has no contents to lose.
        _ => return fill(&File::create(path)?, contents),
    };
    // Root could write it all the same, but version control locks files this way.
    if old.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // Renaming would ask only for leave to write the folder.
    let mut file = File::options().read(true).write(true).open(path)?;
    let path = fs::canonicalize(path)?;
    let new = match beside(&path, contents, Some(old.permissions())) {
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => None,
        new => Some(new?),
    };
    match new {
        Some(new) if can_replace(new.as_file(), &old) => {
            drop(file);
            new.as_file().set_permissions(old.permissions())?;
            Ok(new.persist(path).map(drop)?)
        }
        _ => overwrite(&mut file, contents),
    }
}

fn create(path: &Path, contents: Contents<'_>) -> io::Result<()> {
    match fs::read_link(path) {
        Ok(target) => create(&path.with_file_name(target), contents),
        Err(_) => Ok(beside(path, contents, None)?.persist(path).map(drop)?),
    }
}

/// A temporary file in the same folder, from where it can be renamed in one step.
fn beside(
    path: &Path,
    contents: Contents<'_>,
    permissions: Option<fs::Permissions>,
) -> io::Result<NamedTempFile> {
    let folder = std::path::absolute(path)?.with_file_name("");
    let new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    permissions.map(|it| new.as_file().set_permissions(it)).transpose()?;
    fill(new.as_file(), contents)?;
    new.as_file().sync_all()?;
    Ok(new)
}

/// Gives the new file the old one's owner, if it may, and if no hard link would be left behind.
#[cfg(unix)]
fn can_replace(new: &File, old: &fs::Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    old.nlink() == 1 && fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
}

/// Here the standard library can neither count links nor set an owner.
#[cfg(not(unix))]
fn can_replace(_: &File, _: &fs::Metadata) -> bool {
    false
}

/// Writes in place, and puts the old contents back after a failure.
fn overwrite(file: &mut File, contents: Contents<'_>) -> io::Result<()> {
    let mut old = SpooledTempFile::new(MOST_IN_MEMORY);
    io::copy(file, &mut old)?;
    let mut replace = |write: &mut dyn FnMut(&mut File) -> io::Result<()>| {
        file.rewind()?;
        write(file)?;
        let length = file.stream_position()?;
        file.set_len(length)?;
        file.sync_all()
    };
    replace(&mut |file| fill(file, contents)).inspect_err(|_| {
        _ = replace(&mut |file| old.rewind().and_then(|()| io::copy(&mut old, file)).map(drop));
    })
}

fn fill(file: &File, contents: Contents<'_>) -> io::Result<()> {
    let mut output = BufWriter::new(file);
    contents(&mut output)?;
    output.flush()
}
