//! Boot sectors that work the TRS-80's disk controllers, some well and some badly.

use rushlight_media::disk::{Address, Disk, Flaw, SECTOR_SIZE, Sector};

use super::*;

const MODELS: [Model; 2] = [Model::Trs80Model1, Model::Trs80Model3];
const NOT_READY: u8 = 0x80;
const PROTECTED: u8 = 0x40;
const NOT_FOUND: u8 = 0x10;
const CRC_ERROR: u8 = 0x08;
const LOST_DATA: u8 = 0x04;
const BUSY: u8 = 0x01;
const BUFFER: u16 = 0x7100;
const TARGET: Address = Address { track: 2, sector: 3 };

const SEEK: &str = "ld a,2\n call set_data\n ld a,$1b\n call command\n call finish\n";
const READ: &str = "ld a,READ | SETTLE\n call command\n call take_bytes\n";
const WRITE: &str = "ld a,WRITE | SETTLE\n call command\n call give_bytes\n";
const SECOND: &str = "ld bc,0\n call $0060\n ld bc,14000\n call $0060\n";

const MODEL_1: &str = "
READ = $88
select: push af\n ld a,1\n ld ($37e1),a\n pop af\n ret
order: ld ($37ec),a\n ret
status: ld a,($37ec)\n ret
set_sector: ld ($37ee),a\n ret
set_data: ld ($37ef),a\n ret
take_bytes: ld hl,BUFFER
.next: ld a,($37ec)\n and $83\n dec a\n jr z,.next\n ld a,($37ef)\n ld (hl),a
    ds DAWDLE\n inc l\n jr nz,.next\n jr finish
give_bytes: ld l,0
.next: ld a,($37ec)\n and $83\n dec a\n jr z,.next\n ld a,l\n ld ($37ef),a
    ds DAWDLE\n inc l\n jr nz,.next\n jr finish";

const MODEL_3: &str = "
READ = $80
select: push af\n ld a,$81\n out ($f4),a\n pop af\n ret
order: out ($f0),a\n ret
status: in a,($f0)\n ret
set_sector: out ($f2),a\n ret
set_data: out ($f3),a\n ret
take_bytes: ld hl,BUFFER\n ld bc,$f3
.next: in a,($f0)\n dec a\n jr z,.next\n ini\n ds DAWDLE\n jr nz,.next\n jr finish
give_bytes: ld l,0\n ld c,$f3
.next: in a,($f0)\n dec a\n jr z,.next\n out (c),l\n ds DAWDLE\n inc l\n jr nz,.next\n jr finish";

const BOTH: &str = "
WRITE = READ + $20
SETTLE = 4
command: call select\n call order\n ld b,9\n djnz *\n ret
finish: call status\n ld (results),a\n and $81\n dec a\n jr z,finish\n ret";

/// The program runs at a key, with the motor up to speed and sector 3 chosen. Its byte loops
/// dawdle for this many `NOP`s.
fn prepare(model: Model, source: &str, dawdle: u8) -> Machine {
    let origin = origin(model);
    let routines = if model == Model::Trs80Model1 { MODEL_1 } else { MODEL_3 };
    let source = format!(
        "results = {}\nBUFFER = {BUFFER}\nDAWDLE = {dawdle}\n org {origin}
         di\n ld sp,$6000\n call finish\n call select\n {SECOND} ld a,3\n call set_sector
         call $0049\n call select\n {source}
idle: call $0049\n jr idle\n{routines}\n{BOTH}",
        results(model)
    );
    let mut disk = disk_with(model, &source);
    disk.sector_mut(TARGET).unwrap().bytes = old_bytes();
    boot_from(model, disk)
}

fn disk_with(model: Model, boot_sector: &str) -> Disk {
    let code = assemble(Cpu::Z80, boot_sector).unwrap().bytes;
    let mut disk = Disk::blank(model.disk_kind());
    let first = Address { track: 0, sector: disk.kind.first_sector() };
    disk.sector_mut(first).unwrap().bytes[..code.len()].copy_from_slice(&code);
    disk
}

fn boot_from(model: Model, disk: Disk) -> Machine {
    let mut machine = Machine::new(model, 16, None).unwrap();
    machine.boot(disk, Some(origin(model))).unwrap();
    machine
}

fn origin(model: Model) -> u16 {
    if model == Model::Trs80Model1 { 0x4200 } else { 0x4300 }
}

fn go(mut machine: Machine) -> Machine {
    machine.submit("").unwrap();
    machine
}

fn run(model: Model, source: &str) -> Machine {
    go(prepare(model, source, 0))
}

fn run_with(model: Model, source: &str, change: impl Fn(&mut Disk)) -> Machine {
    let mut machine = prepare(model, source, 0);
    let mut disk = machine.change_disk(None).unwrap();
    change(&mut disk);
    machine.change_disk(Some(disk));
    go(machine)
}

fn old_bytes() -> [u8; SECTOR_SIZE] {
    std::array::from_fn(|index| !index as u8)
}

fn new_bytes() -> [u8; SECTOR_SIZE] {
    std::array::from_fn(|index| index as u8)
}

fn status(machine: &Machine) -> u8 {
    findings(machine, 1)[0]
}

fn buffer(machine: &Machine) -> [u8; SECTOR_SIZE] {
    std::array::from_fn(|index| machine.peek(BUFFER + index as u16))
}

fn target(machine: &Machine) -> &Sector {
    machine.disk().unwrap().sector(TARGET).unwrap()
}

fn milliseconds(machine: &Machine) -> u64 {
    machine.last_turn_cycles() * 1000 / machine.model().cycles_per_second()
}

#[track_caller]
fn assert_warned(machine: &Machine, words: &str) {
    let warnings = machine.disk_warnings();
    assert!(warnings.len() == 1 && warnings[0].contains(words), "{warnings:?}");
}

#[test]
fn a_careful_program_reads_and_writes_without_a_warning() {
    for model in MODELS {
        let mut machine = run(model, &format!("{SEEK}{READ}{WRITE}"));
        assert_eq!((status(&machine), buffer(&machine)), (0, old_bytes()), "{model}");
        assert_eq!(target(&machine), &Sector { bytes: new_bytes(), flaw: None });
        assert_eq!(machine.sectors_read().last(), Some(&TARGET));
        assert!(machine.disk_warnings().is_empty() && machine.take_written_disk().is_some());
    }
}

#[test]
fn the_head_takes_time_to_step_and_the_disk_to_turn() {
    for (model, step) in MODELS.into_iter().zip([40, 30]) {
        let [near, far] = ["a,2", "a,22"].map(|track| run(model, &SEEK.replace("a,2", track)));
        assert_eq!(milliseconds(&far) - milliseconds(&near), 20 * step);
        let [once, twice] = [1, 2].map(|count| run(model, &READ.repeat(count)));
        assert_eq!(milliseconds(&twice) - milliseconds(&once), 200);
    }
}

#[test]
fn a_slow_loop_loses_data() {
    for model in MODELS {
        for transfer in [READ, WRITE] {
            let machine = go(prepare(model, &format!("{SEEK}{transfer}"), 14));
            assert_eq!(status(&machine) & LOST_DATA, LOST_DATA, "{model}");
        }
        let unfed = run(model, &format!("{SEEK}{}", WRITE.replace("give_bytes", "finish")));
        assert_eq!(status(&unfed) & LOST_DATA, LOST_DATA);
        assert_eq!(target(&unfed), &Sector { bytes: old_bytes(), flaw: None });
    }
}

#[test]
fn flaws_protection_and_an_empty_drive_show_in_the_status() {
    for model in MODELS {
        let (read, write) = (format!("{SEEK}{READ}"), format!("{SEEK}{WRITE}"));
        let flawed = |flaw| move |disk: &mut Disk| disk.sector_mut(TARGET).unwrap().flaw = flaw;
        assert_eq!(status(&run_with(model, &read, flawed(Some(Flaw::BadData)))), CRC_ERROR);
        assert_eq!(status(&run_with(model, &read, flawed(Some(Flaw::Missing)))), NOT_FOUND);
        assert_eq!(status(&run_with(model, &write, flawed(Some(Flaw::Missing)))), NOT_FOUND);
        assert_eq!(target(&run_with(model, &write, flawed(Some(Flaw::BadData)))).flaw, None);

        let protected = run_with(model, &write, |disk| disk.is_protected = true);
        assert_eq!((status(&protected), target(&protected).bytes), (PROTECTED, old_bytes()));

        let mut empty = prepare(model, &read, 0);
        empty.change_disk(None);
        assert_eq!(status(&go(empty)), NOT_READY | BUSY);
    }
}

#[test]
fn a_disk_of_the_other_density_cannot_be_read() {
    for (model, other) in MODELS.into_iter().zip(MODELS.into_iter().rev()) {
        let machine = run_with(model, READ, |disk| *disk = Disk::blank(other.disk_kind()));
        assert_eq!(status(&machine), NOT_FOUND);
    }
}

#[test]
fn the_motor_stops_by_itself() {
    for model in MODELS {
        let read = "ld a,READ\n call order\n ld b,9\n djnz *\n call finish";
        let machine = run(model, &format!("{SECOND}{SECOND}{read}"));
        assert_eq!(status(&machine), NOT_READY);
        assert_warned(&machine, "the motor was stopped");
    }
}

#[test]
fn a_write_before_the_motor_is_up_to_speed_spoils_the_sector() {
    for model in MODELS {
        let until_found = format!("again: {WRITE} ld a,(results)\n or a\n jr nz,again");
        let machine = run(model, &format!("{SEEK}{SECOND}{SECOND}{until_found}"));
        assert_eq!(target(&machine).flaw, Some(Flaw::BadData));
        assert_warned(&machine, "up to speed");
    }
}

#[test]
fn a_write_before_the_head_has_settled_spoils_the_sector() {
    for model in MODELS {
        // Whether the sector comes round too soon depends on when the seek began.
        let write = format!("{SEEK}{}", WRITE.replace(" | SETTLE", ""));
        let ready = prepare(model, &write, 0);
        let runs = (0..20).map(|hundredths| {
            let mut machine = ready.clone();
            machine.run(hundredths * model.cycles_per_second() / 100).unwrap();
            go(machine)
        });
        let spoiled = Vec::from_iter(runs.filter(|machine| target(machine).flaw.is_some()));
        assert!((1..=2).contains(&spoiled.len()), "{model}: {}", spoiled.len());
        assert_warned(&spoiled[0], "settled");
    }
}

#[test]
fn haste_is_warned_of() {
    for model in MODELS {
        let hasty = run(model, "ld a,READ\n call order\n call finish");
        assert_eq!(status(&hasty) & BUSY, 0);
        assert_warned(&hasty, "too soon after a command");
        assert_warned(&run(model, &SEEK.replace("$1b", "$1a")), "stepped in 20 ms");
        assert_warned(&run(model, &format!("ld a,READ\n call command\n{SEEK}")), "was busy");
    }
}

#[test]
fn the_wd1771_needs_its_length_flag_and_marks_the_directory_track() {
    let model = Model::Trs80Model1;
    assert_eq!(status(&run(model, &READ.replace("READ", "$80"))), CRC_ERROR);
    assert_eq!(status(&run(model, &format!("{}{READ}", SEEK.replace("a,2", "a,17")))), 0x20);
}

#[test]
fn the_wd1793_compares_the_side_when_asked() {
    for (command, expected) in [("$82", 0), ("$88", 0), ("$8a", NOT_FOUND)] {
        assert_eq!(status(&run(Model::Trs80Model3, &READ.replace("READ", command))), expected);
    }
}

#[test]
fn a_data_mark_that_is_not_kept_is_warned_of() {
    for model in MODELS {
        let write = WRITE.replace("SETTLE", "SETTLE | 1");
        assert_warned(&run(model, &format!("{SEEK}{write}")), "data mark other than FB");
    }
}

#[test]
fn a_model_3_boot_sector_without_di_has_the_timer_running_after_its_first_retn() {
    let model = Model::Trs80Model3;
    for (first, ticks) in [("nop", 30), ("di", 0)] {
        let source =
            format!(" org $4300\n {first}\n call resume\nidle: call $0049\n jr idle\nresume: retn");
        let mut machine = boot_from(model, disk_with(model, &source));
        let before = machine.peek(0x4216);
        machine.run(model.cycles_per_second()).unwrap();
        assert_eq!(machine.peek(0x4216).wrapping_sub(before), ticks, "{first}");
    }
}

#[test]
fn the_model_3_is_held_for_each_byte_and_interrupted_at_the_end() {
    let source = format!(
        "{SEEK} ld a,$c3\n ld ($4049),a\n ld hl,ended\n ld ($404a),hl\n ld a,$80\n out ($e4),a
         ld a,READ | SETTLE\n call command\n ld hl,BUFFER\n ld c,$f3
first: in a,($f0)\n dec a\n jr z,first\n ini\n ld a,$c1
next: out ($f4),a\n ini\n jr next
ended: ld (results + 1),hl\n call finish"
    );
    let machine = run(Model::Trs80Model3, &source);
    assert_eq!((findings(&machine, 3), buffer(&machine)), (vec![0, 0x00, 0x72], old_bytes()));
    assert!(machine.disk_warnings().is_empty());
    assert_warned(&run(Model::Trs80Model3, "ld a,$c1\n out ($f4),a"), "held for a byte");
}

#[test]
fn a_write_changes_the_sector_as_it_passes_and_stops_if_the_disk_is_changed() {
    for model in MODELS {
        let mut machine = prepare(model, &format!("{SEEK}{WRITE}"), 0);
        let other = machine.disk().cloned();
        machine.type_text("\n").unwrap();
        while target(&machine).bytes[100] != 100 {
            assert!(!machine.is_waiting_for_key());
            machine.run(20).unwrap();
        }
        assert!(machine.is_writing_disk());
        let Sector { bytes, flaw } = target(&machine);
        assert_eq!(*flaw, Some(Flaw::BadData));
        assert_eq!(bytes[..], [&new_bytes()[..=100], &old_bytes()[101..]].concat());

        machine.change_disk(other.clone());
        machine.run_until_waiting().unwrap();
        assert_eq!(machine.disk(), other.as_ref());
    }
}

#[test]
fn reset_boots_the_disk_again() {
    for model in MODELS {
        let mut machine = prepare(model, "", 0);
        // A Model I takes the status of a finished read for no controller, until the motor stops.
        machine.run(3 * model.cycles_per_second()).unwrap();
        machine.press_reset();
        machine.run(model.cycles_per_second() / 10).unwrap();
        machine.run_until_waiting().unwrap();
        assert_eq!(machine.sectors_read().len(), 2, "{model}");
    }
}
