//! Statements from a pipe or a file. Each is echoed, so that the output reads as a transcript.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;
use fsm_dsl::limits::FILE_BYTES;
use fsm_dsl::source::{FileId, decode};

use super::{Simulator, typed};
use crate::Verdict;
use crate::console::{Console, STRONG, printable};
use crate::error::Error;

pub fn follow(mut simulator: Simulator, console: &mut Console) -> Result<Verdict, Error> {
    let mut pending = String::new();
    let mut input = BufReader::new(DecodeReaderBytes::new(io::stdin()));
    while !simulator.is_over && !console.is_closed() {
        let Some(lines) = read(&mut input)? else { break };
        for line in lines.lines() {
            pending += line;
            pending.push('\n');
            if !simulator.is_over && !typed::goes_on(&pending) {
                answer(&mut simulator, &std::mem::take(&mut pending), console);
            }
        }
    }
    if !simulator.is_over {
        answer(&mut simulator, &pending, console);
    }
    Ok(if simulator.has_failed { Verdict::Faulty } else { Verdict::Fine })
}

/// One line as soon as it is there, since a program may be waiting for the answer.
fn read(input: &mut impl BufRead) -> Result<Option<String>, Error> {
    let (mut bytes, mut input) = (Vec::new(), input.take(FILE_BYTES as u64 + 1));
    input.read_until(b'\n', &mut bytes).map_err(Error::standard_input)?;
    let decoded = decode(FileId::default(), &bytes);
    match decoded.error {
        Some(error) => Err(Error::standard_input(io::Error::other(error.message))),
        None => Ok((!bytes.is_empty()).then_some(decoded.text)),
    }
}

fn answer(simulator: &mut Simulator, text: &str, console: &mut Console) {
    if text.trim().is_empty() {
        return;
    }
    console.print(&simulator.reload().unwrap_or_default());
    for line in text.trim().lines() {
        let line = printable(&line.replace('\t', " "));
        console.print(&format!("{STRONG}> {line}{STRONG:#}\n"));
    }
    console.print(&simulator.answer(text));
}
