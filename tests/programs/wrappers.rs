// A user closure and helper, inlined within a chain of library frames.

fn scramble(value: u32) -> u32 {
    (value << 3) ^ (value >> 7)
}

#[no_mangle]
#[inline(never)]
pub fn process_values(values: &[u32]) -> u32 {
    values.iter().map(|value| scramble(*value) + 1).sum()
}

fn main() {
    println!("{}", process_values(&vec![1; std::env::args().count()]));
}
