//! Traces and details as records, for `page/records.js`.
//!
//! A record is a tag, an id, a text and values. Names are written out each time and values have
//! one width. A frame then mostly matches the one before it byte for byte, and only the difference
//! is kept.

use fsm_runtime::support::Detail;
use fsm_runtime::trace::{Kind, Value, Verdict};

use crate::bytes::Put;

/// In the order of `page/records.js`.
#[derive(Clone, Copy)]
pub enum Tag {
    Start,
    Step,
    Stop,
    Entered,
    Exited,
    Event,
    Action,
    Suspended,
    Resumed,
    PassedOver,
    Deferred,
    Dropped,
    Read,
    Share,
    Ran,
    Fired,
    Held,
    Spent,
    NoWay,
    False,
    Waiting,
    Capped,
    Weighed,
    /// A call has ended.
    End,
    /// The brain was exchanged for another between two calls of one frame.
    Gap,
    /// Ends the traces of a frame that had too many.
    CutShort,
    // The parts of a snapshot.
    Var,
    Timer,
    Kept,
    Wake,
    Age,
}

impl Tag {
    pub fn write(self, id: u32, text: &str, values: &[Value<'_>], bytes: &mut Vec<u8>) {
        bytes.push(self as u8);
        bytes.put_number(id.into());
        bytes.put_text(text);
        bytes.put_number(values.len() as u64);
        values.iter().for_each(|value| write_value(value, bytes));
    }
}

pub fn write(kind: &Kind<'_>, bytes: &mut Vec<u8>) {
    let mut put = |tag: Tag, id, text, values: &[Value<'_>]| tag.write(id, text, values, bytes);
    match *kind {
        Kind::Start { .. } => put(Tag::Start, 0, "", &[]),
        Kind::Step { .. } => put(Tag::Step, 0, "", &[]),
        Kind::Stop { .. } => put(Tag::Stop, 0, "", &[]),
        Kind::Entered { state, .. } => put(Tag::Entered, state.id, "", &[]),
        Kind::Exited { state, .. } => put(Tag::Exited, state.id, "", &[]),
        Kind::Event { name, arguments, .. } => put(Tag::Event, 0, name, arguments),
        Kind::Action { name, arguments, .. } => put(Tag::Action, 0, name, arguments),
        Kind::Suspended { state, .. } => put(Tag::Suspended, state.id, "", &[]),
        Kind::Resumed { state, .. } => put(Tag::Resumed, state.id, "", &[]),
        Kind::PassedOver { state, .. } => put(Tag::PassedOver, state.id, "", &[]),
        Kind::Deferred { name, state, .. } => put(Tag::Deferred, state.id, name, &[]),
        Kind::Dropped { name, .. } => put(Tag::Dropped, 0, name, &[]),
        Kind::Read { rule, text, value, .. } => put(Tag::Read, rule.id, text, &[value]),
        Kind::Tried { rule, verdict, .. } => match verdict {
            Verdict::Fired => put(Tag::Fired, rule.id, "", &[]),
            Verdict::Held => put(Tag::Held, rule.id, "", &[]),
            Verdict::Spent => put(Tag::Spent, rule.id, "", &[]),
            Verdict::NoWay => put(Tag::NoWay, rule.id, "", &[]),
            Verdict::Capped => put(Tag::Capped, rule.id, "", &[]),
            Verdict::Weighed => put(Tag::Weighed, rule.id, "", &[]),
            Verdict::False { part, .. } => put(Tag::False, rule.id, part, &[]),
            Verdict::Waiting { remaining, .. } => {
                put(Tag::Waiting, rule.id, "", &[remaining.into()]);
            }
            _ => {}
        },
        _ => {}
    }
}

pub fn write_detail(detail: Detail<'_>, bytes: &mut Vec<u8>) {
    let mut put = |tag: Tag, id, text, values: &[Value<'_>]| tag.write(id, text, values, bytes);
    match detail {
        Detail::Ran(file, line) => put(Tag::Ran, file, "", &[line.into()]),
        Detail::Share(rule, text, value) => put(Tag::Share, rule, text, &[value]),
        // A chunk keeps the states apart.
        Detail::Active(..) => {}
        Detail::Var(state, name, value) => put(Tag::Var, state.into(), name, &[value]),
        Detail::Timer(state, name, timer) => {
            let values = [timer.remaining().into(), timer.is_paused().into()];
            put(Tag::Timer, state.into(), name, &values);
        }
        Detail::Deferred(state, name, values) => put(Tag::Kept, state.into(), name, values),
        Detail::End(wake) => put(Tag::Wake, 0, "", wake.map(Value::Time).as_slice()),
    }
}

fn write_value(value: &Value<'_>, bytes: &mut Vec<u8>) {
    let mut tagged = |tag: u8, word: &[u8]| {
        bytes.push(tag);
        bytes.extend_from_slice(word);
    };
    match *value {
        Value::Bool(value) => tagged(value.into(), &[]),
        Value::I32(value) => tagged(2, &value.to_le_bytes()),
        Value::U32(value) => tagged(3, &value.to_le_bytes()),
        Value::F32(value) => tagged(4, &value.to_le_bytes()),
        Value::Time(value) => tagged(5, &value.as_units().to_le_bytes()),
        _ => {
            tagged(6, &[]);
            bytes.put_text(&value.to_string());
        }
    }
}
