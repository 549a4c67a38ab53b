//! Boot sectors, read by our PROM, try the Disk II and each mistake that it must not forgive.

use std::collections::BTreeSet;

use rushlight_media::disk::{Address, Disk, Flaw, Kind, Sector, gcr};

use super::*;

const MODEL: Model = Model::Apple2Plus;
const TARGET: Address = Address { track: 0, sector: 15 };
const NEW_BYTES: [u8; 256] = [0x5A; 256];
const SHIFT: &str = "cmp $c08c,x";
const PHASE_0_OFF: &str = "lda $c080,x\n";
const MOTOR_OFF: &str = "lda $c088,x\n";

/// `find` waits for an address field, and leaves its track and sector in the results. `pause` waits
/// Y times 19 ms. The PROM leaves 16 times the slot in X.
const ROUTINES: &str = "
find:   jsr nibble
.first: cmp #$d5\n bne find\n jsr nibble\n cmp #$aa\n bne .first\n jsr nibble\n cmp #$96\n bne find
        ldy #3
.pair:  jsr nibble\n sec\n rol\n sta 0\n jsr nibble\n and 0\n sta 1,y\n dey\n bpl .pair
        lda 3\n sta results\n lda 2\n sta results + 1\n rts
nibble: lda $c08c,x\n bpl nibble\n rts
pause:  lda #$56\n jsr $fca8\n dey\n bne pause\n rts";

fn pattern(address: Address) -> [u8; 256] {
    std::array::from_fn(|index| (index as u8).wrapping_mul(7) ^ address.sector ^ address.track << 4)
}

fn disk_with(source: &str) -> Disk {
    let source = format!(
        "results = $3000\n org $800\n db 0\nstart: jmp main\n{ROUTINES}\nmain:\n{source}
        idle: lda $c000\n jmp idle"
    );
    let code = assemble(Cpu::Mos6502, &source).unwrap().bytes;
    let mut disk = Disk::blank(Kind::Apple);
    for address in Kind::Apple.addresses() {
        disk.sector_mut(address).unwrap().bytes = pattern(address);
    }
    for (sector, part) in (0..).zip(code.chunks(256)) {
        disk.sector_mut(Address { track: 0, sector }).unwrap().bytes[..part.len()]
            .copy_from_slice(part);
    }
    let count = if code.len() > 256 { code.len().div_ceil(256) as u8 } else { 0 };
    disk.sector_mut(Address { track: 0, sector: 0 }).unwrap().bytes[0] = count;
    disk
}

fn started(disk: Disk) -> Machine {
    let mut machine = Machine::new(MODEL, 16, None).unwrap();
    machine.boot(disk, Some(0x0801)).unwrap();
    machine
}

/// Runs the source with no phase on, and then stops the motor.
fn tidily(source: &str) -> Machine {
    started(disk_with(&format!("{PHASE_0_OFF}{source}\n{MOTOR_OFF}")))
}

fn pause(milliseconds: u32) -> String {
    format!("ldy #{}\n jsr pause\n", milliseconds.div_ceil(19))
}

/// Pulses each phase for as long as the Monitor's delay takes for `time`.
fn steps(phases: &[u8], time: u8) -> String {
    let step = |phase| {
        format!("lda $c081 + 2 * {phase},x\n lda #{time}\n jsr $fca8\n lda $c080 + 2 * {phase},x\n")
    };
    phases.iter().map(step).collect()
}

/// Writes the target's data field. With `SHIFT` to follow each store, it is paced as it should be.
fn write(after_store: &str) -> String {
    let field = [&gcr::DATA_PROLOGUE[..], &gcr::encode(&NEW_BYTES), &gcr::EPILOGUE, &[0xFF]];
    let sync = "jsr return\n pha\n pla\n jsr put\n";
    let nibble = |nibble: &u8| format!("lda #{nibble}\n pha\n pla\n nop\n jsr put\n");
    format!(
        "seek: jsr find\n cmp #{}\n bne seek\n jsr nibble\n jmp write
put:    sta $c08d,x\n {after_store}\nreturn: rts
begin:  sta $c08f,x\n {SHIFT}\n rts
write:  lda $c08d,x\n lda #$ff\n jsr begin\n{}{} jsr return\n lda $c08e,x\n lda $c08c,x\n",
        TARGET.sector,
        sync.repeat(5),
        String::from_iter(field.concat().iter().map(nibble)),
    )
}

fn target(machine: &Machine) -> &Sector {
    machine.disk().unwrap().sector(TARGET).unwrap()
}

#[track_caller]
fn assert_warns(machine: &Machine, words: &str) {
    let warnings = machine.disk_warnings();
    assert!(matches!(warnings, [only] if only.contains(words)), "{warnings:?}");
}

#[test]
fn the_prom_boots_from_any_slot_and_leaves_what_the_genuine_one_does() {
    let source = "sta results\n stx results + 1\n sty results + 2";
    for (model, slot) in [(MODEL, 1), (MODEL, 3), (MODEL, 6), (Model::Apple2e, 7)] {
        let mut machine = Machine::new(model, 16, None).unwrap();
        machine.set_disk_slot(slot).unwrap();
        machine.boot(disk_with(source), Some(0x0801)).unwrap();
        assert_eq!(findings(&machine, 3), [1, 16 * slot, 0]);
        let left = [0x26, 0x27, 0x2B, 0x3D, 0x41, 0x07F8].map(|address| machine.peek(address));
        assert_eq!(left, [0, 9, 16 * slot, 1, 0, 0xC0 + slot]);
        let values = gcr::NIBBLES.map(|nibble| machine.peek(0x02D6 + u16::from(nibble)));
        assert!(values.into_iter().eq(0..64));
        let warnings = ["the drive's motor was left on", "the stepper's phase 0 was left on"];
        assert_eq!(machine.disk_warnings(), warnings);
    }
}

#[test]
fn the_prom_reads_again_from_its_second_entry_and_no_other() {
    let call = |entry| {
        format!("lda #$60\n sta start\n lda #9\n sta $3d\n lda #$30\n sta $27\n jsr {entry}")
    };
    let machine = tidily(&call("$c65c"));
    let [boot, wanted] = [0, 9].map(|sector| Address { track: 0, sector });
    assert_eq!(findings(&machine, 256), pattern(wanted));
    assert_eq!(machine.sectors_read(), [boot, wanted]);

    let mut machine = Machine::new(MODEL, 16, None).unwrap();
    let error = machine.boot(disk_with(&call("$c65e")), None).unwrap_err().to_string();
    assert!(error.ends_with("C65E, where our disk PROM has no routine"), "{error}");
}

#[test]
fn the_prom_finds_nothing_unless_x_names_its_slot() {
    let source =
        "lda #$60\n sta start\n wait: lda $c000\n bpl wait\n bit $c010\n ldx #$50\n jsr $c65c";
    let mut machine = started(disk_with(source));
    machine.type_text("a").unwrap();
    machine.run(MODEL.cycles_per_second()).unwrap();
    assert_eq!((machine.is_waiting_for_key(), machine.sectors_read().len()), (false, 1));
}

#[test]
fn a_boot_sector_finds_the_stack_anywhere() {
    let disk = disk_with("tsx\n stx results");
    let mut machine = started(disk.clone());
    let first = findings(&machine, 1);
    machine.power_cycle();
    machine.boot(disk, None).unwrap();
    assert_ne!(findings(&machine, 1), first);
}

#[test]
fn the_disk_turns_whether_or_not_it_is_read() {
    let sectors_later = |delay: &str| {
        let machine = tidily(&format!("jsr find\n sta results + 2\n{delay} jsr find"));
        machine.peek(0x3001).wrapping_sub(machine.peek(0x3002)) % 16
    };
    assert_eq!([sectors_later(""), sectors_later(&pause(57))], [1, 5]);
}

#[test]
fn a_nibble_stays_in_the_latch_for_eight_cycles() {
    let catches_of_64 = |padding| {
        let source = format!(
            "jsr find\n lda #9\n jsr $fca8\n lda #9\n jsr $fca8\n ldy #0
            poll: {padding}\n lda $c08c,x\n bpl poll\n sta results,y\n iny\n cpy #64\n bne poll"
        );
        let machine = tidily(&source);
        let (caught, mut sectors) = (findings(&machine, 64), Kind::Apple.addresses().take(16));
        sectors.any(|it| gcr::encode(&pattern(it)).windows(64).any(|part| part == caught))
    };
    assert_eq!([catches_of_64(""), catches_of_64("nop\n nop")], [true, false]);
}

#[test]
fn the_head_follows_the_magnets_only_if_they_give_it_time() {
    let track_after = |machine: &Machine| machine.peek(0x3000);
    let find = pause(25) + "jsr find\n";
    let machine = tidily(&(steps(&[1, 2, 3, 0, 1, 2, 1, 0], 0x56) + &find));
    assert_eq!((track_after(&machine), machine.disk_warnings()), (2, &[][..]));

    let machine = tidily(&(steps(&[1, 2, 3, 0], 0x20) + &find));
    assert_eq!(track_after(&machine), 0);
    assert_warns(&machine, "stepped faster");

    let machine = started(disk_with(&(steps(&[1, 2], 0x56) + &find + MOTOR_OFF)));
    assert_eq!(track_after(&machine), 0);
    assert_warns(&machine, "phase 0 was left on");
}

#[test]
fn nothing_can_be_read_between_tracks_or_from_an_empty_drive() {
    let waiting = "wait: lda $c000\n bpl wait\n bit $c010\n lda $c089,x\n jsr find";
    let finds = |before: &str, is_removed: bool| {
        let mut machine = tidily(&format!("{before}{MOTOR_OFF}{waiting}"));
        if is_removed {
            machine.change_disk(None);
        }
        machine.type_text("a").unwrap();
        machine.run(MODEL.cycles_per_second()).unwrap();
        machine.is_waiting_for_key()
    };
    assert_eq!(
        [finds("", false), finds("", true), finds(&steps(&[1], 0x56), false)],
        [true, false, false]
    );
}

#[test]
fn the_motor_runs_on_for_a_second_and_takes_time_to_start_again() {
    let cycles_to_find = |rest| {
        let source =
            format!("{MOTOR_OFF}wait: lda $c000\n bpl wait\n bit $c010\n lda $c089,x\n jsr find");
        let mut machine = tidily(&source);
        machine.run(rest).unwrap();
        machine.submit("").unwrap()
    };
    assert!(cycles_to_find(800_000) < 20_000);
    assert!((250_000..280_000).contains(&cycles_to_find(1_100_000)));
}

#[test]
fn a_write_changes_its_sector_as_it_goes_and_no_other() {
    let source = format!("{PHASE_0_OFF}wait: lda $c000\n bpl wait\n bit $c010\n{}", write(SHIFT));
    let mut expected = disk_with(&source);
    let mut machine = started(expected.clone());
    machine.type_text("a").unwrap();
    let mut states = BTreeSet::new();
    for _ in 0..3000 {
        machine.run(100).unwrap();
        if target(&machine).flaw == Some(Flaw::BadData) {
            states.insert(target(&machine).bytes);
        }
    }
    assert!(states.len() > 10 && states.contains(&pattern(TARGET)), "{}", states.len());
    expected.sector_mut(TARGET).unwrap().bytes = NEW_BYTES;
    assert!(machine.take_written_disk() == Some(expected));
}

#[test]
fn a_write_that_is_badly_timed_spoils_its_sector() {
    assert_eq!(tidily(&write(SHIFT)).disk_warnings(), &[] as &[String]);
    let restart = format!("{MOTOR_OFF}{} lda $c089,x\n", pause(1100));
    let jolt = steps(&[1], 0x56) + "lda $c081,x\n lda #$30\n jsr $fca8\n lda $c080,x\n";
    for (source, words) in [
        (write("cmp $c08c,x\n nop"), "cycles, not 32 or 40"),
        (write("nop\n nop"), "never shifted out"),
        (restart + &write(SHIFT), "up to speed"),
    ] {
        let machine = tidily(&source);
        assert_eq!(target(&machine).flaw, Some(Flaw::BadData), "{words}");
        assert!(machine.disk_warnings().iter().any(|it| it.contains(words)), "{words}");
    }
    assert_warns(&tidily(&(jolt + "sta $c08f,x\n lda $c08e,x")), "settled");
    let stopped = format!("{MOTOR_OFF}{} sta $c08f,x\n lda $c08e,x", pause(1100));
    assert_warns(&tidily(&stopped), "motor off");
    assert_warns(&tidily("sta $c08f,x"), "left writing");
}

#[test]
fn protection_is_sensed_and_obeyed() {
    let sense = "lda $c08d,x\n lda $c08e,x\n and #$80\n sta results + 2\n lda $c08c,x\n";
    assert_eq!(tidily(sense).peek(0x3002), 0);
    assert_eq!(tidily(&format!("lda $c083,x\n{sense}")).peek(0x3002), 0x80);

    let mut disk = disk_with(&format!("{PHASE_0_OFF}{sense}{}{MOTOR_OFF}", write(SHIFT)));
    disk.is_protected = true;
    let mut machine = started(disk.clone());
    assert_eq!(machine.peek(0x3002), 0x80);
    assert_warns(&machine, "protection");
    assert!(machine.take_written_disk().is_none() && machine.disk() == Some(&disk));
}
