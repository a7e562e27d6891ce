//! The limits of `fsm expand`, whose memory grows with the text that it turns into Rust.

use fsm_dsl::diagnostic::{Code, Diagnostic};
use fsm_dsl::ir::Program;
use fsm_dsl::source::{Sources, Span};
use fsm_dsl::syntax::without_comments;

const MACHINE_BYTES: usize = 256 << 10;
const TOTAL_BYTES: usize = 1 << 20;
/// What even the smallest machine costs, in bytes of text that would cost as much.
const OVERHEAD_BYTES: usize = 256;

pub fn check(program: &Program, sources: &Sources) -> Option<Diagnostic> {
    let size = |span: Span| {
        let text = without_comments(sources.snippet(span)).unwrap_or_default();
        text.split_whitespace().map(str::len).sum::<usize>()
    };
    let own: Vec<usize> = program.machines.values().map(|machine| size(machine.span)).collect();
    let mut tested = vec![0; own.len()];
    for test in &program.tests {
        tested[test.machine.0 as usize] += test.steps.iter().map(|it| size(it.span)).sum::<usize>();
    }
    let enums = program.enums.values().map(|it| {
        (it.name.span, it.variants.iter().map(|variant| variant.text.len() + 1).sum::<usize>())
    });
    let machines = program.machines.values().zip(&own).zip(tested);
    let machines = machines.filter(|((it, _), tests)| it.is_named || *tests > 0);
    let machines = machines.map(|((machine, text), tests)| {
        let copies = machine.states.values().filter_map(|state| Some(own[state.uses?.0 as usize]));
        (machine.name.span, OVERHEAD_BYTES + text + tests + copies.sum::<usize>())
    });
    let mut total = 0;
    enums.chain(machines).find_map(|(span, bytes)| {
        total += bytes;
        let (message, help) = if bytes > MACHINE_BYTES {
            let limit = MACHINE_BYTES >> 10;
            (format!("this is too large to expand: more than {limit} KiB"), "split it into several")
        } else if total > TOTAL_BYTES {
            let limit = TOTAL_BYTES >> 20;
            (format!("more than {limit} MiB is expanded together"), "expand fewer machines at once")
        } else {
            return None;
        };
        let note = "a machine counts with its tests, and with each copy of a machine that it uses";
        Some(Diagnostic::new(Code::Limit, span, message).note(note).help(help))
    })
}
