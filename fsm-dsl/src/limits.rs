//! The sizes past which a program gets a `limit` error. They keep every walk over a tree within
//! the stack, and every compilation within a second or so.

pub const FILE_BYTES: usize = 4 << 20;
pub const FILES: usize = 256;
/// In one machine, once the machines that it uses are copied in.
pub const STATES: usize = 4096;
/// Counted as [`STATES`] is.
pub const CHOICES: usize = 4096;
/// Of brackets, of operators that wrap an operand, and of states across used machines.
pub const NESTING: usize = 64;
/// The statements and operands that follow the waits of each `do`, in one compilation.
pub const UNROLLED_PARTS: usize = 1 << 19;
/// In one compilation.
pub const INTERFACES: usize = 1024;
/// By one machine or interface, with those that they include.
pub const NAMED_INTERFACES: usize = 64;
pub const QUEUED_EVENTS: usize = 256;
/// Of one event in one state.
pub const DEFERRED_EVENTS: usize = 64;
/// The text of used machines, summed over all copies in one compilation.
pub const COPIED_BYTES: usize = 8 << 20;
