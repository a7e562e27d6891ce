//! Messages on standard input and output. `lsp_server`'s own transport ends the session at the
//! first message that it cannot read.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::{iter, thread};

use serde_json::Value;

/// The text of each message. After an error there is no telling where the next one begins.
pub fn listen() -> Receiver<io::Result<String>> {
    let (sender, receiver) = channel();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        iter::from_fn(|| read(&mut input).transpose()).try_for_each(|text| sender.send(text))
    });
    receiver
}

pub fn send(mut message: Value) -> io::Result<()> {
    message["jsonrpc"] = "2.0".into();
    let (text, mut output) = (message.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    output.flush()
}

fn read(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let malformed = |line: &str| io::Error::other(format!("malformed header: {line:?}"));
    let mut length = None;
    for line in input.by_ref().lines() {
        let line = line?;
        if let ("", Some(length)) = (&*line, length) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body)?;
            return Ok(Some(without_lone_surrogates(&String::from_utf8_lossy(&body))));
        }
        let (name, value) = line.split_once(':').ok_or_else(|| malformed(&line))?;
        if name.eq_ignore_ascii_case("Content-Length") {
            length = Some(value.trim().parse().map_err(|_| malformed(&line))?);
        }
    }
    Ok(None)
}

/// An editor's buffer can hold half of a character, and a Rust string cannot. U+FFFD is as wide, so
/// with it our copy of the text stays in step, which it would not if the change were dropped.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |at| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut escape_end) = (json.to_owned(), 0);
    for (at, _) in json.match_indices('\\') {
        if at < escape_end {
            continue;
        }
        escape_end = at + 2;
        match (unit(at), unit(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => escape_end = at + 12,
            (Some(0xD800..=0xDFFF), _) => mended.replace_range(at..at + 6, "\\uFFFD"),
            _ => {}
        }
    }
    mended
}
