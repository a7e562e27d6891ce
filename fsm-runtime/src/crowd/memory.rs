use alloc::vec::Vec;

/// Makes room for `more` items, growing by a thirty-second where `Vec` would double. Doubling would
/// take more memory than all of a crowd's bookkeeping.
#[inline]
pub(super) fn grow_sparingly<T>(items: &mut Vec<T>, more: usize) {
    if items.capacity() - items.len() < more {
        items.reserve_exact((items.len() / 32).max(more + 3 * more.min(64)));
    }
}
