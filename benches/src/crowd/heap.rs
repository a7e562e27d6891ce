//! Measures what the heap grows by. The system's allocator does the work, and outside a
//! measurement this adds one test of a flag.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

static COUNTING: AtomicBool = AtomicBool::new(false);
static BYTES: AtomicIsize = AtomicIsize::new(0);

/// What `make` returns, and the bytes that it has allocated and not freed.
pub fn growth<T>(make: impl FnOnce() -> T) -> (T, isize) {
    COUNTING.store(true, Relaxed);
    let made = make();
    COUNTING.store(false, Relaxed);
    (made, BYTES.swap(0, Relaxed))
}

struct Counted;

#[global_allocator]
static ALLOCATOR: Counted = Counted;

#[inline]
fn count(before: usize, after: usize) {
    if COUNTING.load(Relaxed) {
        BYTES.fetch_add(after as isize - before as isize, Relaxed);
    }
}

// SAFETY: each call goes to `System` unchanged, so its contract is the caller's.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: as above.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: as above.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        // SAFETY: as above.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}
