//! Bytes to text, as editors save it.

use super::{FileId, Span};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::FILE_BYTES;

const SAVE_AS_UTF8: &str = "save the file as UTF-8";

/// A file's text, without a byte-order mark and with each lone `\r` as `\n`.
#[derive(Debug)]
pub struct Decoded {
    /// After an error, only good for showing the place.
    pub text: String,
    pub error: Option<Diagnostic>,
}

/// Reads UTF-8, and UTF-16 or UTF-32 that has a byte-order mark.
pub fn decode(file: FileId, bytes: &[u8]) -> Decoded {
    if bytes.len() > FILE_BYTES {
        let message = format!("this file is larger than {} MiB", FILE_BYTES >> 20);
        let error = Diagnostic::new(Code::Limit, Span::new(file, 0..0), message)
            .help("split it into several files, and join them with `import`");
        return Decoded { text: String::new(), error: Some(error) };
    }
    let (text, error) = match bytes {
        [0xFF, 0xFE, 0, 0, rest @ ..] => utf32(file, rest, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, rest @ ..] => utf32(file, rest, u32::from_be_bytes),
        [0xFF, 0xFE, rest @ ..] => utf16(file, rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(file, rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => utf8(file, rest),
    };
    Decoded { text: mend_line_endings(text), error }
}

fn utf8(file: FileId, bytes: &[u8]) -> (String, Option<Diagnostic>) {
    let text = String::from_utf8_lossy(bytes).into_owned();
    let error = if let Some(offset) = text.find('\0') {
        let is_wide = bytes.iter().take(64).filter(|&&byte| byte == 0).count() * 4
            >= bytes.len().clamp(8, 64);
        let cause = if is_wide {
            "it looks like UTF-16 with no byte-order mark"
        } else {
            "it may be a binary file, or damaged"
        };
        Some(
            Diagnostic::new(
                Code::Encoding,
                Span::new(file, offset..offset + 1),
                "this file is not UTF-8 text",
            )
            .label("a zero byte")
            .note(cause)
            .help(SAVE_AS_UTF8),
        )
    } else if text.starts_with("{\\rtf") {
        let error =
            Diagnostic::new(Code::Encoding, Span::new(file, 0..5), "this file is rich text (RTF)");
        Some(error.help("save it as plain text, in UTF-8"))
    } else {
        str::from_utf8(bytes).err().map(|error| {
            let offset = error.valid_up_to();
            invalid(file, offset, "UTF-8").label(format!("the byte 0x{:02X}", bytes[offset])).note(
                "it was probably saved as Windows-1252 (\"ANSI\") or in another legacy encoding",
            )
        })
    };
    (text, error)
}

fn utf16(file: FileId, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, Option<Diagnostic>) {
    let (units, rest) = bytes.as_chunks();
    let characters = char::decode_utf16(units.iter().copied().map(unit)).map(Result::ok);
    collect(file, characters, rest, "UTF-16")
}

fn utf32(file: FileId, bytes: &[u8], unit: fn([u8; 4]) -> u32) -> (String, Option<Diagnostic>) {
    let (units, rest) = bytes.as_chunks();
    collect(file, units.iter().copied().map(unit).map(char::from_u32), rest, "UTF-32")
}

fn collect(
    file: FileId,
    characters: impl Iterator<Item = Option<char>>,
    left_over: &[u8],
    encoding: &str,
) -> (String, Option<Diagnostic>) {
    let mut text = String::new();
    let mut error = None;
    for character in characters.chain(left_over.first().map(|_| None)) {
        if character.is_none() && error.is_none() {
            error = Some(invalid(file, text.len(), encoding).label("half of a character"));
        }
        text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    (text, error)
}

fn invalid(file: FileId, offset: usize, encoding: &str) -> Diagnostic {
    let span = Span::new(file, offset..offset + char::REPLACEMENT_CHARACTER.len_utf8());
    Diagnostic::new(Code::Encoding, span, format!("this file is not valid {encoding}"))
        .help(SAVE_AS_UTF8)
}

/// Keeps every offset, so that `\r\n` stays as it is.
fn mend_line_endings(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    let mut pieces = text.split('\r');
    let mut mended = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        mended.push(if piece.starts_with('\n') { '\r' } else { '\n' });
        mended.push_str(piece);
    }
    mended
}
