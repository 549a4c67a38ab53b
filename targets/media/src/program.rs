//! Machine code, with where it goes and where it starts.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub address: u16,
    pub bytes: Vec<u8>,
}

impl Block {
    /// The address after the last byte.
    pub fn end(&self) -> usize {
        usize::from(self.address) + self.bytes.len()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// In the order of loading.
    pub blocks: Vec<Block>,
    pub entry: u16,
}

impl Program {
    pub fn new(address: u16, bytes: &[u8], entry: u16) -> Program {
        Program { blocks: vec![Block { address, bytes: bytes.to_vec() }], entry }
    }

    /// Adds bytes to load, as part of the last block if they follow on from it.
    pub fn push(&mut self, address: u16, bytes: &[u8]) {
        match self.blocks.last_mut() {
            Some(last) if last.end() == usize::from(address) => last.bytes.extend(bytes),
            _ => self.blocks.push(Block { address, bytes: bytes.to_vec() }),
        }
    }

    /// The address after the highest byte.
    pub fn end(&self) -> usize {
        self.blocks.iter().map(Block::end).max().unwrap_or(0)
    }

    /// The blocks cut to the 256 bytes that a TRS-80 record holds.
    pub(crate) fn records(&self) -> impl Iterator<Item = (u16, &[u8])> {
        self.blocks
            .iter()
            .flat_map(|block| (block.address..=u16::MAX).step_by(256).zip(block.bytes.chunks(256)))
    }
}
