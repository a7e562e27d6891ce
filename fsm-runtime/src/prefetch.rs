/// Starts to load `items[index]` into the cache. The index may be out of range.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    #[expect(unsafe_code, reason = "a sparse step is several times as fast with it")]
    // SAFETY: SSE is enabled, and a prefetch neither faults nor changes anything at any address.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}
