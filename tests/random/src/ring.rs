use crate::MACHINE;

/// A machine of exactly `states` states, itself included, that soon visits them all.
///
/// Generated code changes its layout at certain sizes, which a random tree seldom hits and whose
/// last states it seldom reaches. Each state has its own threshold, and so its own quiet bounds.
pub fn ring(states: usize, is_timed: bool) -> String {
    let count = states - 3;
    let link = |index: usize| {
        let (next, across) = ((index + 1) % count, (index * 7 + 3) % count);
        let onward = if is_timed { "after 16ms" } else { "on Next" };
        format!(
            "        state S{index} {{ {onward} -> S{next}; when level > {index} -> S{across}; }}\n"
        )
    };
    let (links, last) = ((0..count).map(link).collect::<String>(), count - 1);
    format!(
        "machine {MACHINE} {{
    pushed input level: i32;
    event Next;
    event Pause;
    action rest;

    state Paused {{ on Pause -> history Ring; on Next -> S{last}; }}
    state Ring {{
        on Pause -> Paused {{ rest(); }}
{links}    }}
}}
"
    )
}
