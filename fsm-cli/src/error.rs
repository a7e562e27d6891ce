use std::path::PathBuf;
use std::{fmt, io};

use crate::console::printable;

/// What keeps a command from doing its work.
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

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |path: &PathBuf| printable(&path.to_string_lossy());
        match self {
            Self::Missing(path) => {
                write!(f, "there is no file or folder `{}`", show(path))?;
                let mut meant = path.clone();
                meant.as_mut_os_string().push(".fsm");
                if meant.is_file() {
                    write!(f, "\nhelp: did you mean `{}`?", show(&meant))?;
                }
                Ok(())
            }
            Self::Unreadable(path, cause) => write!(f, "cannot read `{}`: {cause}", show(path)),
            Self::Unwritable(path, cause) => write!(f, "cannot write `{}`: {cause}", show(path)),
            Self::WrongCall(message) => f.write_str(message),
            Self::Editor(cause) => write!(f, "cannot talk to the editor: {cause}"),
            Self::Output(cause) => write!(f, "cannot write to standard output: {cause}"),
        }
    }
}
