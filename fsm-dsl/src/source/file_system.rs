//! The only I/O in this crate. Nothing here is reached unless a
//! caller passes [`FileSystem`] as its loader.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::Loader;
use crate::limits::FILE_BYTES;

/// Reads files from disk. Relative paths start at the working directory.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileSystem;

impl Loader for FileSystem {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let kind = fs::metadata(path)?.file_type();
        if kind.is_dir() {
            Err(io::ErrorKind::IsADirectory.into())
        } else if kind.is_file() {
            fs::canonicalize(path)
        } else {
            // Opening a pipe or a device could wait for ever.
            Err(io::Error::other("it is not a regular file"))
        }
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(identity)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
