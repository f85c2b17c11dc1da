// One call for each of an inliner's decisions. A line's tag is the function that runs beneath it.
use std::hint::black_box;

macro_rules! mix {
    ($x:ident: $($k:literal)*) => { $( $x = ($x ^ ($x >> ($k % 11 + 2))).wrapping_mul(4 * $k + 3) ^ ($x / ($k + 3)); )* };
}

fn bulky(mut x: u32) -> u32 {
    mix!(x: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36);
    x
}

#[inline(never)]
fn barred(x: u32) -> u32 { x / 5 + x % 13 }

fn middling(x: u32) -> u32 { (0..x & 3).fold(x, |x, k| (x ^ (x >> 9)).wrapping_mul(0x85eb_ca6b) ^ k) }

fn pointee(x: u32) -> u32 { x ^ (x >> 4) }

#[inline(never)]
fn hot(n: u32, text: &[u8]) -> u32 {
    let pointer: fn(u32) -> u32 = black_box(pointee);
    let mut x = 1;
    for i in 0..n {
        x ^= middling(x ^ i); // middling
        if i % 8 == 0 { x ^= bulky(x); } // bulky
        x ^= barred(x); // barred
        x ^= pointer(x); // pointee
        x ^= std::str::from_utf8(black_box(text)).is_ok() as u32; // from_utf8
    }
    x
}

fn main() {
    black_box(bulky(hot(black_box(10_000_000), black_box(b"some text"))));
}
