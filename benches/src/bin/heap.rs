//! `heap LIGHTS` prints the bytes that a crowd of so many sleeping lights has allocated.
//!
//! It is a program of its own because the counting allocator would slow the timed rows that
//! allocate: `Box<dyn State>` and Lua.

use std::env;

fn main() -> fsm_bench::harness::Result<()> {
    let lights = env::args().nth(1).ok_or("expected a number of lights")?.parse()?;
    let mut crowd = None;
    let heap = allocation_counter::measure(|| crowd = Some(fsm_bench::sleeping_lights(lights)));
    println!("{}", heap.bytes_current);
    Ok(())
}
