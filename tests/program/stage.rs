//! A story built once for the host and both 16K machines, to be played many times from its start.

use std::fs;
use std::path::Path;

use rushlight_emulator::{Machine as Emulator, Model};
use rushlight_engine::{Console, Game};
use rushlight_machines::disk::GameDisk;
use rushlight_machines::{Baud, Footprint, Format, Machine, Target, build, export};
use rushlight_media::Image;
use rushlight_story::{Dice, Packed, Packing, Quirks, pack};

use crate::support::assert_same;

const DICE: Dice = Dice::Fixed(49);

pub struct Stage {
    pub packed: Packed,
    /// Each waits at the first prompt.
    pub machines: [Emulator; 2],
    /// What both tapes load.
    pub dump: Vec<u8>,
}

/// Keeps what the host prints, and the last save.
#[derive(Default)]
pub struct Paper {
    pub text: String,
    pub saved: Vec<u8>,
    status_from: usize,
}

pub fn source(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

pub fn compile(source: &str) -> rushlight_story::Model {
    rushlight_story::read(Path::new("test.story"), source.as_bytes(), Quirks::default())
        .unwrap_or_else(|error| panic!("{error}"))
}

pub fn pack_for_host(source: &str) -> Packed {
    pack(&compile(source), Packing::for_host(DICE)).unwrap()
}

pub fn start(packed: &Packed) -> Game<'_, Paper> {
    let mut game = Game::new(packed.story(), Paper::default());
    game.start();
    game
}

pub fn host_transcript(packed: &Packed, script: &str) -> String {
    let mut game = start(packed);
    for line in script.lines() {
        game.console().text += &format!("> {line}\n");
        game.submit(line.as_bytes());
    }
    std::mem::take(&mut game.console().text)
}

impl Stage {
    pub fn new(path: &str) -> Stage {
        let source = source(path);
        let story = compile(&source);
        let mut dump = Vec::new();
        let boot = |(machine, model)| {
            let image = build(&story, Target::smallest(machine), DICE).unwrap();
            let tape = export(&image, Format::Wav(Baud::Low), "test").unwrap();
            let tape = Image::read(&tape).unwrap();
            dump.extend(tape.program().blocks.iter().flat_map(|block| &block.bytes));
            let mut emulator = Emulator::new(model, 16, None).unwrap();
            emulator.load(&tape).unwrap();
            emulator.run_script("").unwrap();
            emulator
        };
        let models = [(Machine::Trs80, Model::Trs80Model1), (Machine::Apple2, Model::Apple2Plus)];
        Stage { packed: pack_for_host(&source), machines: models.map(boot), dump }
    }

    /// The host's transcript, which both machines must give too.
    pub fn agreed(&self, script: &str) -> String {
        let expected = host_transcript(&self.packed, script);
        for mut machine in self.machines.clone() {
            let label = machine.model().to_string();
            let found = machine.run_script(script);
            let found = found.unwrap_or_else(|error| panic!("{label}: {error}\n{script}"));
            assert_same(&expected, &found.text, &label);
        }
        expected
    }
}

/// A story booted from its disk, and waiting at the first prompt.
pub struct DiskStage {
    pub emulator: Emulator,
    pub game: GameDisk,
    pub footprint: Footprint,
}

impl DiskStage {
    pub fn new(source: &str, target: Target) -> DiskStage {
        DiskStage::with_dice(source, target, DICE)
    }

    pub fn with_dice(source: &str, target: Target, dice: Dice) -> DiskStage {
        let image = build(&compile(source), target, dice).unwrap();
        let game = GameDisk::new(&image).unwrap();
        let model = Model::ALL[target.machine as usize];
        let mut emulator = Emulator::new(model, target.ram_k.into(), None).unwrap();
        emulator.boot(game.disk.clone(), Some(image.entry)).unwrap();
        emulator.run_script("").unwrap();
        DiskStage { emulator, game, footprint: image.footprint }
    }
}

impl Console for Paper {
    fn print(&mut self, character: u8) {
        self.text.push(character.into());
    }

    fn space(&mut self) {
        self.text.push(' ');
    }

    fn new_line(&mut self) {
        self.text.push('\n');
    }

    fn begin_panel(&mut self) {
        unreachable!("a story has a status line and no panel");
    }

    fn begin_status(&mut self) {
        self.status_from = self.text.len();
    }

    fn end_panel(&mut self) {
        self.text.truncate(self.status_from);
    }

    fn pause(&mut self) {}

    fn save(&mut self, _slot: u8, block: &[u8]) -> bool {
        self.saved = block.to_vec();
        true
    }

    fn restore(&mut self, _slot: u8, block: &mut [u8]) {
        block.iter_mut().zip(&self.saved).for_each(|(byte, saved)| *byte = *saved);
    }
}
