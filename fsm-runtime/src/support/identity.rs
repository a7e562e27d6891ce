use core::hash::Hasher;

use crate::Percent;

/// The bits by which a float in a brain is compared and hashed: all NaNs are one.
pub trait Identity: Copy {
    fn identity(self) -> u32;
}

impl Identity for f32 {
    #[inline]
    fn identity(self) -> u32 {
        if self.is_nan() { 0x7FC0_0000 } else { self.to_bits() }
    }
}

impl Identity for Percent {
    #[inline]
    fn identity(self) -> u32 {
        self.get().identity()
    }
}

/// Feeds a hasher the same bytes on every platform: little-endian, and 64 bits for a `usize`.
pub struct PortableHasher<'a, H>(pub &'a mut H);

macro_rules! little_endian {
    ($($method:ident: $from:ty as $to:ty),*) => {$(
        #[inline]
        fn $method(&mut self, number: $from) {
            self.0.write(&(number as $to).to_le_bytes());
        }
    )*};
}

impl<H: Hasher> Hasher for PortableHasher<'_, H> {
    fn finish(&self) -> u64 {
        self.0.finish()
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    // The other signed methods default to these.
    little_endian!(
        write_u16: u16 as u16,
        write_u32: u32 as u32,
        write_u64: u64 as u64,
        write_u128: u128 as u128,
        write_usize: usize as u64,
        write_isize: isize as i64
    );
}
