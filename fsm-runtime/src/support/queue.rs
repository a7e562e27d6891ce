/// Raised events, first in, first out. The compiler proves that `N` is enough.
#[derive(Clone, Copy)]
pub struct Queue<T, const N: usize> {
    slots: [Option<T>; N],
    front: usize,
    length: usize,
}

impl<T: Copy, const N: usize> Queue<T, N> {
    pub const EMPTY: Self = Self { slots: [None; N], front: 0, length: 0 };

    #[inline]
    pub fn push(&mut self, item: T) {
        // Only `stop` can raise more than fits, and nothing that it raises is handled.
        if self.length < N {
            self.slots[(self.front + self.length) % N] = Some(item);
            self.length += 1;
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.length = self.length.checked_sub(1)?;
        let item = self.slots[self.front % N];
        self.front = (self.front + 1) % N;
        item
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }
}
