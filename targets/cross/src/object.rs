//! What a back end hands to the linker.

/// The label that start-up code calls or jumps to.
pub const ENTRY: &str = "main";
/// The name of each variable that holds locals.
pub const FRAMES: &str = "frames";

#[derive(Clone, Debug, Default)]
pub struct Object {
    /// To be assembled in this order, one after another, though a table may go anywhere.
    pub pieces: Vec<Piece>,
    /// The linker places these and defines their labels.
    pub variables: Vec<Variable>,
    /// The most stack that the program can use below the entry, drivers included.
    pub stack: u16,
}

/// A function, a run-time helper or a table, as assembly source.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The name from the IR, for people to read.
    pub name: String,
    pub kind: PieceKind,
    pub assembly: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    Code,
    Table,
    /// A table that must lie within one page of 256 bytes.
    PagedTable,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// The name from the IR, or [`FRAMES`].
    pub name: String,
    pub label: String,
    pub size: u16,
    /// The 6502 code relies on finding it in the zero page. The Z80 code reaches it through IX,
    /// which drivers must leave alone, so all such variables must lie in order in one page.
    pub zero_page: bool,
}

/// What the back end must know of the machine.
#[derive(Clone, Copy, Debug)]
pub struct Environment {
    /// Zero-page bytes that the drivers leave to the program.
    pub zero_page: u16,
    /// The most stack that any driver uses, beyond its return address.
    pub driver_stack: u16,
}
