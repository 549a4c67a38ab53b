//! The TRS-80's boot sector and disk drivers, under the real engine.

use rushlight_cross::{Cpu, asm};
use rushlight_emulator::{Machine as Emulator, Model};
use rushlight_machines::disk::{GameDisk, address};
use rushlight_machines::{Machine, Medium, Target, build};
use rushlight_media::disk::{Disk, Flaw};
use rushlight_story::{Dice, Quirks};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

const WALKTHROUGH: &str = include_str!("../../../games/cloak.walkthrough");

struct Cloak {
    model: Model,
    game: GameDisk,
    footprint: usize,
}

static CLOAKS: LazyLock<[Cloak; 2]> = LazyLock::new(|| {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games/cloak.story");
    let story = rushlight_story::read(&path, &fs::read(&path).unwrap(), Quirks::default()).unwrap();
    let machines =
        [(Machine::Trs80, Model::Trs80Model1), (Machine::Trs80Model3, Model::Trs80Model3)];
    machines.map(|(machine, model)| {
        let target = Target { medium: Medium::Disk, ..Target::smallest(machine) };
        let image = build(&story, target, Dice::Fixed(49)).unwrap();
        Cloak { model, game: GameDisk::new(&image).unwrap(), footprint: image.footprint.total }
    })
});

impl Cloak {
    fn boot(&self) -> Emulator {
        let mut emulator = Emulator::new(self.model, 16, None).unwrap();
        emulator.boot(self.game.disk.clone(), Some(self.game.label.entry)).unwrap();
        emulator
    }

    fn flawed(&self, sector: u16, flaw: Flaw) -> Disk {
        let mut disk = self.game.disk.clone();
        disk.sector_mut(address(disk.kind, sector)).unwrap().flaw = Some(flaw);
        disk
    }
}

/// Thinks for long enough that the motor stops, and then plays.
#[track_caller]
fn assert_answer(emulator: &mut Emulator, script: &str, words: &str) {
    emulator.run(4 * emulator.model().cycles_per_second()).unwrap();
    let text = emulator.run_script(script).unwrap().text.to_uppercase();
    let answer = text.rsplit("\n>").next().unwrap();
    assert!(answer.contains(words), "{}: {answer}", emulator.model());
    assert_eq!(emulator.disk_warnings(), [""; 0]);
}

#[test]
fn cloak_boots_at_16k_and_is_won_from_a_save() {
    let (most, last) = WALKTHROUGH.trim_end().rsplit_once('\n').unwrap();
    for cloak in &*CLOAKS {
        let mut emulator = cloak.boot();
        assert_answer(&mut emulator, &format!("{most}\nsave"), "SAVED");
        assert!(emulator.touched_ram() <= cloak.footprint);
        emulator.power_cycle();
        assert_answer(&mut emulator, &format!("restore\n{last}"), "YOU HAVE WON");
    }
}

#[test]
fn the_loader_reads_each_sector_once_and_loses_no_turn_within_a_track() {
    for cloak in &*CLOAKS {
        let (emulator, kind) = (cloak.boot(), cloak.game.disk.kind);
        let sectors = Vec::from_iter(cloak.game.label.game_sectors().map(|it| address(kind, it)));
        assert_eq!(emulator.sectors_read(), sectors);
        let tracks = u64::from(sectors.last().unwrap().track) + 1;
        let milliseconds = emulator.cycles() * 1000 / cloak.model.cycles_per_second();
        assert!(milliseconds < 1600 + 400 * tracks, "{}: {milliseconds}", cloak.model);
    }
}

#[test]
fn the_drivers_tell_faults_apart_and_recover() {
    for cloak in &*CLOAKS {
        let mut protected = cloak.game.disk.clone();
        protected.is_protected = true;
        let missing = cloak.flawed(cloak.game.label.copies[0], Flaw::Missing);
        let mut emulator = cloak.boot();
        for (disk, words) in
            [(None, "NO DISK"), (Some(protected), "PROTECTED"), (Some(missing), "BAD SECTOR")]
        {
            emulator.change_disk(disk);
            assert_answer(&mut emulator, "save", words);
            emulator.change_disk(Some(cloak.game.disk.clone()));
            assert_answer(&mut emulator, "save", "SAVED");
        }
    }
}

#[test]
fn a_damaged_program_is_not_run() {
    for cloak in &*CLOAKS {
        let mut changed = cloak.game.disk.clone();
        changed.sector_mut(address(changed.kind, 20)).unwrap().bytes[0] ^= 1;
        for disk in [cloak.flawed(20, Flaw::Missing), cloak.flawed(20, Flaw::BadData), changed] {
            let mut emulator = Emulator::new(cloak.model, 16, None).unwrap();
            emulator.boot(disk, None).unwrap();
            assert_eq!(emulator.screen().last_line().trim(), "DISK ERROR");
        }
    }
}

/// The genuine routine would send a byte of the boot sector, at 4210, to the port of the tape motor.
#[test]
fn the_model_3s_loader_fails_without_the_roms_routine_that_clears_the_screen() {
    let [_, cloak] = &*CLOAKS;
    let mut rom = rushlight_roms::MODEL_3.bytes.clone();
    rom[0x01C9] = 0x76; // HALT
    let mut emulator = Emulator::new(cloak.model, 16, Some(&rom)).unwrap();
    emulator.boot(cloak.flawed(20, Flaw::BadData), None).unwrap();
    assert_eq!(emulator.screen().to_string().trim(), "DISK ERROR");
}

#[test]
fn a_lost_head_is_found_again() {
    for (model, origin, misplace) in [
        (Model::Trs80Model1, 0x4200, "ld (DISK_TRACK),a"),
        (Model::Trs80Model3, 0x4300, "out (DISK_TRACK),a"),
    ] {
        let source = format!(
            "link.model_3 = {}\ndriver_motor_is_new = $4000\n org {origin}
             di\n call driver_await_disk\n ld a,9\n {misplace}
             ld hl,200\n call select_sector\n ld hl,$7000\n call read_sector\n ld ($7100),a
idle: call $0049\n jr idle\n{}",
            u8::from(model == Model::Trs80Model3),
            include_str!("../src/trs80/controller.asm")
        );
        let code = asm::assemble(Cpu::Z80, &source).unwrap().bytes;
        let mut disk = Disk::blank(model.disk_kind());
        disk.sector_mut(address(disk.kind, 0)).unwrap().bytes[..code.len()].copy_from_slice(&code);
        disk.sector_mut(address(disk.kind, 200)).unwrap().bytes[255] = 77;
        let mut emulator = Emulator::new(model, 16, None).unwrap();
        emulator.boot(disk, None).unwrap();
        assert_eq!([0x70ff, 0x7100].map(|at| emulator.peek(at)), [77, 0], "{model}");
    }
}
