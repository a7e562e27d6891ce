//! The checker's memory grows with the machine, and no faster.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(bytes: isize) {
    let (now, most) = HELD.get();
    HELD.set((now + bytes, most.max(now + bytes)));
}

// SAFETY: each call is passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(block, layout) }
    }
}

#[test]
fn each_of_2000_rules_in_one_state_takes_a_few_kilobytes() {
    const RULES: isize = 2000;
    for target in ["Away", "Inner"] {
        let rules: String = (0..RULES).map(|n| format!("when x == {n} -> {target};")).collect();
        let text =
            format!("machine M {{ input x: i32; state A {{ {rules} state Inner; }} final Away; }}");
        HELD.set((0, 0));
        assert!(fsm_dsl::compile_text(&text).program.is_some());
        let per_rule = HELD.get().1 / RULES;
        assert!(per_rule < 8_000, "{per_rule} bytes for each rule that leads to `{target}`");
    }
}
