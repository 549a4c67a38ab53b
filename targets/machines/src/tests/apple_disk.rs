//! Tries the Apple's disk drivers with a program that calls one of them at each key.

use crate::disk::{Contents, GameDisk, address};
use crate::link::{Linker, Payload};
use crate::{Image, Machine, Medium, Target};
use rushlight_cross::object::{Object, Piece, PieceKind, Variable};
use rushlight_emulator::{Machine as Emulator, Model};
use rushlight_engine::Outcome;
use rushlight_media::disk::{Disk, Flaw, Kind, Sector};

/// R reads the first sector and W writes what it holds to the second. F counts the frames.
const PROGRAM: &str = "
main:   jsr key
        cmp #'W'
        beq .write
        cmp #'F'
        bne .read
        jsr cache_frames
        jmp .tell
.read:  lda #<FROM
        ldx #>FROM
        jsr .select
        jsr read_sector
        jmp .tell
.write: lda #<TO
        ldx #>TO
        jsr .select
        jsr write_sector
.tell:  sta answer
        jmp main
.select:
        sta driver_word0
        stx driver_word0 + 1
        jsr select_sector
        lda #<buffer
        sta driver_word0
        lda #>buffer
        sta driver_word0 + 1
        rts";
const FROM: u16 = 25;
const TO: u16 = 38;

/// The story's size moves the drivers and the buffer.
fn image(ram_k: u8, story_size: usize) -> Image {
    let target = Target { ram_k, medium: Medium::Disk, ..Target::smallest(Machine::Apple2) };
    let assembly = format!("FROM = {FROM}\nTO = {TO}\n{PROGRAM}\nbuffer: ds 256");
    let variable = |name: &str, label: &str, size| Variable {
        name: name.into(),
        label: label.into(),
        size,
        zero_page: false,
    };
    let object = Object {
        pieces: vec![Piece { name: "main".into(), kind: PieceKind::Code, assembly }],
        variables: vec![
            variable("answer", "answer", 1),
            variable("pager.cache", "cache", 150 * 256),
        ],
        stack: 16,
    };
    let contents = Contents {
        title: String::new(),
        stamp: [1; 4],
        save_size: 256,
        copies: [528, 512],
        first_page: FROM,
        pages: Vec::from_iter((0..=255_u8).map(|index| index.wrapping_mul(37))),
    };
    let payload =
        Payload { bytes: vec![7; story_size], disk: Some(contents), ..Payload::default() };
    Linker::new(target).unwrap().lay_out(payload, &object).unwrap().link().unwrap()
}

struct Bench {
    image: Image,
    emulator: Emulator,
}

impl Bench {
    fn new(image: Image, ram_k: usize) -> Bench {
        let mut emulator = Emulator::new(Model::Apple2Plus, ram_k, None).unwrap();
        emulator.boot(GameDisk::new(&image).unwrap().disk, Some(image.entry)).unwrap();
        Bench { image, emulator }
    }

    fn press(&mut self, key: char) -> u8 {
        self.emulator.type_character(key).unwrap();
        self.emulator.run_until_waiting().unwrap();
        assert_eq!(self.emulator.disk_warnings(), &[] as &[String]);
        self.emulator.peek(self.image.symbols["answer"])
    }

    fn sector(&self, number: u16) -> &Sector {
        self.emulator.disk().unwrap().sector(address(Kind::Apple, number)).unwrap()
    }

    fn change(&mut self, change: impl Fn(&mut Disk)) {
        let mut disk = self.emulator.change_disk(None).unwrap();
        change(&mut disk);
        self.emulator.change_disk(Some(disk));
    }
}

#[test]
fn a_sector_is_copied_wherever_the_drivers_and_the_buffer_lie() {
    for story_size in (0..256).step_by(13) {
        let mut bench = Bench::new(image(16, story_size), 16);
        let loaded = bench.emulator.sectors_read().len();
        assert_eq!([bench.press('R'), bench.press('W')], [Outcome::Done as u8; 2], "{story_size}");
        assert_eq!(bench.sector(TO), bench.sector(FROM), "{story_size}");
        assert_eq!(bench.emulator.sectors_read()[loaded..], [address(Kind::Apple, FROM)]);
    }
}

#[test]
fn a_write_waits_for_a_motor_that_has_stopped() {
    let mut bench = Bench::new(image(16, 0), 16);
    for rest in [900_000, 1_500_000] {
        assert_eq!(
            [bench.press('R'), bench.press('W'), bench.press('R')],
            [Outcome::Done as u8; 3]
        );
        bench.emulator.run(rest).unwrap();
        assert_eq!(bench.press('W'), Outcome::Done as u8);
        assert_eq!(bench.sector(TO), bench.sector(FROM));
    }
}

#[test]
fn each_failure_is_told_apart_and_the_drive_works_afterwards() {
    let mut bench = Bench::new(image(16, 0), 16);
    let sound = bench.emulator.change_disk(None);
    bench.emulator.run(1_500_000).unwrap();
    assert_eq!([bench.press('R'), bench.press('W')], [Outcome::NoDisk as u8; 2]);

    bench.emulator.change_disk(sound.clone());
    bench.change(|disk| disk.is_protected = true);
    assert_eq!(bench.press('W'), Outcome::Protected as u8);

    for (flaw, written) in [(Flaw::BadData, Outcome::Done), (Flaw::Missing, Outcome::BadSector)] {
        bench.emulator.change_disk(sound.clone());
        for number in [FROM, TO] {
            bench.change(|it| it.sector_mut(address(it.kind, number)).unwrap().flaw = Some(flaw));
        }
        assert_eq!([bench.press('R'), bench.press('W')], [Outcome::BadSector as u8, written as u8]);
    }
    bench.emulator.change_disk(sound);
    assert_eq!(bench.press('R'), Outcome::Done as u8);
}

#[test]
fn a_disk_that_is_pulled_out_at_any_moment_ends_the_call() {
    let mut bench = Bench::new(image(16, 0), 16);
    assert_eq!(bench.press('R'), Outcome::Done as u8);
    for key in ['R', 'W'] {
        let mut busy = bench.emulator.clone();
        busy.type_character(key).unwrap();
        while !busy.is_waiting_for_key() {
            let mut pulled = busy.clone();
            pulled.change_disk(None);
            pulled.run_until_waiting().unwrap();
            busy.run(if busy.is_writing_disk() { 5_003 } else { 100_003 }).unwrap();
        }
    }
}

#[test]
fn the_cache_takes_the_ram_that_is_fitted_up_to_its_limit() {
    for ram_k in [16, 32, 48] {
        let mut bench = Bench::new(image(16, 100), ram_k);
        let room = (ram_k * 1024 - usize::from(bench.image.symbols["link.cache"])) / 256;
        assert_eq!(usize::from(bench.press('F')), room.min(150), "{ram_k}K");
    }
}

#[test]
fn start_up_refuses_too_little_ram_and_a_changed_program() {
    let message = |image: &Image, disk| {
        let mut emulator = Emulator::new(Model::Apple2Plus, 16, None).unwrap();
        emulator.boot(disk, Some(image.entry)).unwrap();
        emulator.screen().last_line()
    };
    let mut large = image(32, 14_000);
    large.disk.as_mut().unwrap().first_page = 100;
    assert_eq!(message(&large, GameDisk::new(&large).unwrap().disk), "NEEDS 32K OF RAM");

    let small = image(16, 1000);
    let mut disk = GameDisk::new(&small).unwrap().disk;
    disk.sector_mut(address(Kind::Apple, 3)).unwrap().bytes[9] ^= 1;
    assert_eq!(message(&small, disk), "BAD LOAD: TRY AGAIN");
}

#[test]
fn reset_loses_nothing_at_a_key_and_otherwise_boots_again() {
    let mut bench = Bench::new(image(16, 0), 16);
    let boot_count = |bench: &Bench| {
        bench.emulator.sectors_read().iter().filter(|&&it| it == address(Kind::Apple, 0)).count()
    };
    assert_eq!(bench.press('R'), Outcome::Done as u8);
    bench.emulator.press_reset();
    assert_eq!((bench.press('W'), boot_count(&bench)), (Outcome::Done as u8, 1));
    assert_eq!(bench.sector(TO), bench.sector(FROM));

    bench.emulator.type_character('R').unwrap();
    bench.emulator.run(30_000).unwrap();
    bench.emulator.press_reset();
    while boot_count(&bench) < 2 {
        assert!(bench.emulator.cycles() < 20_000_000);
        bench.emulator.run(10_000).unwrap();
    }
    // This time the loader is running.
    bench.emulator.run(20_000).unwrap();
    bench.emulator.press_reset();
    assert_eq!((bench.press('R'), boot_count(&bench)), (Outcome::Done as u8, 3));
}
