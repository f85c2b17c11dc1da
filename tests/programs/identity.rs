// Rust's counterpart of identity.cpp. See fault.h.
// std::hint::black_box is too new for Debian 12.
#[inline(always)]
fn black_box<T>(value: T) -> T {
    unsafe { std::ptr::read_volatile(&*std::mem::ManuallyDrop::new(value)) }
}

extern "C" {
    fn mmap(address: usize, length: usize, protection: i32, flags: i32, fd: i32, offset: i64) -> *mut u8;
    fn mlockall(flags: i32) -> i32;
}

#[inline(always)]
fn fault(count: usize) {
    for _ in 0..black_box(count) {
        unsafe { mmap(0, 1, 2, 0x22, -1, 0).write_volatile(1) }
    }
}

#[inline(always)]
fn everywhere(count: usize) {
    fault(count) // in everywhere
}

mod left {
    #[inline(never)]
    pub fn twin() {
        super::fault(2)
    }
}

mod right {
    #[inline(never)]
    pub fn twin() {
        super::fault(3)
    }
}

fn main() {
    unsafe { mlockall(1) }; // Brings in all the code, whose pages would fault too.
    left::twin();
    right::twin();
    everywhere(4); // inlined copy
    black_box(everywhere as fn(usize))(5); // real copy
    let first = || fault(6);
    let second = || fault(7);
    first();
    black_box(&second as &dyn Fn())();
    black_box(());
}
