use std::hash::{Hash, Hasher};

use fsm_runtime::support::{Identity, Percent, PortableHasher};

struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn finish(&self) -> u64 {
        self.0.len() as u64
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }

    fn write_u32(&mut self, _: u32) {
        panic!("a hasher is free to take numbers in its platform's byte order");
    }
}

#[test]
fn floats_are_told_apart_by_their_bits_with_all_nans_as_one() {
    assert_ne!(0.0_f32.identity(), (-0.0_f32).identity());
    assert_eq!(f32::from_bits(0xFFC0_0123).identity(), f32::NAN.identity());
    assert_eq!(Percent::new(-f32::NAN).identity(), f32::NAN.identity());
}

#[test]
fn a_hash_is_fed_the_same_little_endian_bytes_on_every_platform() {
    let mut bytes = Bytes(Vec::new());
    (0x0102_u16, -2_i32, 3_usize, -1_isize).hash(&mut PortableHasher(&mut bytes));
    let expected = [&[2, 1][..], &[254, 255, 255, 255], &[3, 0, 0, 0, 0, 0, 0, 0], &[255; 8]];
    assert_eq!(bytes.0, expected.concat());
}
