//! The port of a batch of random programs. It prints a line of a program's inputs and a line of
//! its outputs.

#[derive(Default)]
pub struct Recorder {
    pub state: u32,
    inputs: Vec<u8>,
    outputs: Vec<u8>,
}

impl crate::port::Port for Recorder {
    fn input(&mut self) -> u8 {
        self.state = self.state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let [.., choice, any] = self.state.to_le_bytes();
        let edges = [0, 1, 2, 3, 127, 128, 254, 255];
        let byte = edges.get(usize::from(choice >> 4)).copied().unwrap_or(any);
        self.inputs.push(byte);
        byte
    }

    fn output(&mut self, byte: u8) {
        self.outputs.push(byte);
    }
}

impl Recorder {
    pub fn print(&self) {
        for bytes in [&self.inputs, &self.outputs] {
            println!("{}", bytes.iter().map(|byte| format!("{byte} ")).collect::<String>());
        }
    }
}
