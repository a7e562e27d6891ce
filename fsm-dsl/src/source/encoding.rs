//! Bytes to text, as editors save it.

use std::borrow::Cow;

use super::{FileId, Span};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::FILE_BYTES;

/// A file's text, without a byte-order mark and with each lone `\r` as `\n`.
#[derive(Debug)]
pub struct Decoded {
    /// After an error, only good for showing the place.
    pub text: String,
    pub error: Option<Diagnostic>,
}

/// Reads UTF-8, or UTF-16 that has a byte-order mark. Also says whether any bytes were invalid.
pub fn as_saved(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    (text, has_errors)
}

pub fn decode(file: FileId, bytes: &[u8]) -> Decoded {
    if bytes.len() > FILE_BYTES {
        let message = format!("this file is larger than {} MiB", FILE_BYTES >> 20);
        let error = Diagnostic::new(Code::Limit, Span::new(file, 0..0), message)
            .help("split it into several files, and join them with `import`");
        return Decoded { text: String::new(), error: Some(error) };
    }
    let (text, has_errors) = as_saved(bytes);
    let error = text.find(char::REPLACEMENT_CHARACTER).filter(|_| has_errors).map(|start| {
        if let Some(start) = text.find('\0') {
            return nul_character(Span::new(file, start..start + 1));
        }
        let span = Span::new(file, start..start + char::REPLACEMENT_CHARACTER.len_utf8());
        Diagnostic::new(Code::Encoding, span, "this file is not valid UTF-8")
            .help("save the file as UTF-8")
    });
    Decoded { text: mend_line_endings(&text), error }
}

pub fn nul_character(span: Span) -> Diagnostic {
    let message =
        "this NUL character suggests that the text is UTF-32, or UTF-16 with no byte-order mark";
    Diagnostic::new(Code::Encoding, span, message).help("save the file as UTF-8")
}

/// Keeps every offset, so that `\r\n` stays as it is.
fn mend_line_endings(text: &str) -> String {
    text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
}
