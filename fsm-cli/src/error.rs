//! What keeps a command from doing its work.

use std::path::PathBuf;
use std::{fmt, io};

use crate::console::{STANDARD_INPUT, printable_path};

#[derive(Debug)]
pub enum Error {
    /// A path on the command line.
    Missing(PathBuf),
    Unreadable(PathBuf, io::Error),
    Unwritable(PathBuf, io::Error),
    Output(io::Error),
    /// Arguments that do not fit what is in the files.
    WrongCall(String),
    /// The language server's connection.
    Editor(Box<dyn std::error::Error>),
}

impl Error {
    pub fn standard_input(cause: io::Error) -> Self {
        Self::Unreadable(STANDARD_INPUT.into(), cause)
    }

    pub fn exit_status(&self) -> u8 {
        if matches!(self, Self::Missing(_) | Self::WrongCall(_)) { 2 } else { 1 }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(path) => {
                write!(f, "there is no file or folder `{}`", printable_path(path))?;
                let mut meant = path.clone();
                meant.as_mut_os_string().push(".fsm");
                if meant.is_file() {
                    write!(f, "\nhelp: did you mean `{}`?", printable_path(&meant))?;
                }
                Ok(())
            }
            Self::Unreadable(path, cause) => {
                write!(f, "cannot read `{}`: {cause}", printable_path(path))
            }
            Self::Unwritable(path, cause) => {
                write!(f, "cannot write `{}`: {cause}", printable_path(path))
            }
            Self::WrongCall(message) => f.write_str(message),
            Self::Editor(cause) => write!(f, "cannot talk to the editor: {cause}"),
            Self::Output(cause) => write!(f, "cannot write to standard output: {cause}"),
        }
    }
}
