//! What to compile, and what is already known about it.

/// A program is one value of the root type and one method called on it.
#[derive(Clone, Debug)]
pub struct Request<'a> {
    /// Each module's file name, such as `text.rs`, and its text.
    pub sources: &'a [(&'a str, &'a str)],
    /// Such as `Game<Terminal<Drivers>>`. A type that the sources do not define stands for the
    /// machine: calling one of its methods calls the driver of that name.
    pub root: &'a str,
    /// A method of the root type that takes only `&mut self`.
    pub entry: &'a str,
    /// By field path, such as `world.state`. Every other field is a variable that starts as zero.
    pub bindings: Vec<(String, Binding)>,
    /// The functions to compile for speed, such as `Game::say`. Unknown names are ignored.
    pub hot: &'a [&'a str],
}

#[derive(Clone, Debug)]
pub enum Binding {
    /// The field never changes. The text is its value as `{:?}` prints it.
    Constant(String),
    /// The array needs only this many of its declared elements.
    Length(u16),
    /// The byte slice is the address space itself, so an index into it is an address.
    Memory,
    /// The byte slice is a table of these.
    Bytes(Vec<u8>),
}
