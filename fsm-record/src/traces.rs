//! Traces as bytes, for `page/records.js`.
//!
//! Names are written out each time and numbers have one width. A frame then mostly matches the
//! one before it byte for byte, and only the difference is kept.

use fsm_runtime::Time;
use fsm_runtime::trace::{Kind, Value, Verdict};

use crate::bytes::Put;

/// Ends the traces of a frame that had too many.
pub const CUT_SHORT: u8 = 0;

pub fn write(kind: &Kind<'_>, bytes: &mut Vec<u8>) {
    let mut begin = |tag: u8, id: u32| {
        bytes.push(tag);
        bytes.put_number(id.into());
    };
    match *kind {
        Kind::Start { .. } => begin(1, 0),
        Kind::Step { .. } => begin(2, 0),
        Kind::Stop { .. } => begin(3, 0),
        Kind::Entered { state, .. } => begin(4, state.id),
        Kind::Exited { state, .. } => begin(5, state.id),
        Kind::Event { name, arguments, .. } | Kind::Action { name, arguments, .. } => {
            begin(if matches!(kind, Kind::Event { .. }) { 6 } else { 7 }, arguments.len() as u32);
            bytes.put_text(name);
            arguments.iter().for_each(|value| write_value(value, bytes));
        }
        Kind::Suspended { state, .. } => begin(16, state.id),
        Kind::Resumed { state, .. } => begin(17, state.id),
        Kind::PassedOver { state, .. } => begin(18, state.id),
        Kind::Deferred { name, state, .. } => {
            begin(19, state.id);
            bytes.put_text(name);
        }
        Kind::Dropped { name, .. } => {
            begin(20, 0);
            bytes.put_text(name);
        }
        Kind::Read { rule, text, value, .. } => {
            begin(8, rule.id);
            bytes.put_text(text);
            write_value(&value, bytes);
        }
        Kind::Tried { rule, verdict, .. } => match verdict {
            Verdict::Fired => begin(9, rule.id),
            Verdict::Held => begin(10, rule.id),
            Verdict::Spent => begin(11, rule.id),
            Verdict::NoWay => begin(12, rule.id),
            Verdict::Capped => begin(15, rule.id),
            Verdict::False { part, .. } => {
                begin(13, rule.id);
                bytes.put_text(part);
            }
            Verdict::Waiting { remaining, .. } => {
                begin(14, rule.id);
                write_time(remaining, bytes);
            }
            _ => {}
        },
        _ => {}
    }
}

fn write_value(value: &Value<'_>, bytes: &mut Vec<u8>) {
    let mut tagged = |tag: u8, word: [u8; 4]| {
        bytes.push(tag);
        bytes.extend_from_slice(&word);
    };
    match *value {
        Value::Bool(value) => bytes.push(value.into()),
        Value::I32(value) => tagged(2, value.to_le_bytes()),
        Value::U32(value) => tagged(3, value.to_le_bytes()),
        Value::F32(value) => tagged(4, value.to_le_bytes()),
        Value::Time(value) => {
            bytes.push(5);
            write_time(value, bytes);
        }
        _ => {
            bytes.push(6);
            bytes.put_text(&value.to_string());
        }
    }
}

fn write_time(time: Time, bytes: &mut Vec<u8>) {
    bytes.extend_from_slice(&time.as_units().to_le_bytes());
}
