use rushlight_media::{Signal, wav};

use super::*;

const SAVED: &[u8] = b"\x00\xffgame";

/// S saves, and any other key restores, through the ROM's calls.
fn saver(model: Model) -> String {
    let code = match model.is_apple() {
        true => {
            "lda $c000\n bpl start\n bit $c010\n ldx #0\n stx $3c\n ldx #5\n stx $3e
             cmp #'S' | $80\n bne restore\n lda #>block\n sta $3d\n sta $3f\n jsr $fecd\n jmp start
             restore: lda #>results\n sta $3d\n sta $3f\n jsr $fefd\n jmp start\n org $a00"
        }
        false => {
            "call $0049\n ld c,a\n ld b,6\n xor a\n call $0212\n ld a,c\n cp 'S'\n jr nz,restore
             ld hl,block\n call $0287\nsave: ld a,(hl)\n call $0264\n inc hl\n djnz save
             call $0264 ; a spare byte closes the last bit
             jr done
             restore: ld hl,results\n call $0296\nread: call $0235\n ld (hl),a\n inc hl\n djnz read
             done: call $01f8\n jr start"
        }
    };
    format!("{code}\nblock:\n{}", bytes_directive(SAVED))
}

fn press(machine: &mut Machine, keys: &str) {
    machine.type_text(keys).unwrap();
    machine.run_until_waiting().unwrap();
}

#[test]
fn a_save_comes_back_after_a_power_cycle_and_from_a_file() {
    let fast = trs80_tape(&program(Model::Trs80Model3, &saver(Model::Trs80Model3)), Baud::High);
    let tapes = Model::ALL.map(|model| (model, tape(model, &saver(model))));
    for (model, image) in tapes.into_iter().chain([(Model::Trs80Model3, fast)]) {
        let mut machine = Machine::new(model, 16, None).unwrap();
        machine.load(&image).unwrap();
        let mut other = machine.clone();
        press(&mut machine, "S");
        let recording = machine.take_recording().unwrap();
        assert!(machine.take_recording().is_none());
        let decoded = match model.is_apple() {
            true => apple::records(&recording).remove(0).bytes,
            false => cas::decode(&recording).unwrap().1.bytes,
        };
        assert!(decoded.starts_with(SAVED), "{model}: {decoded:?}");

        machine.power_cycle();
        machine.load(&image).unwrap();
        assert_ne!(findings(&machine, 6), SAVED);
        press(&mut machine, "RR");
        assert_eq!(findings(&machine, 6), SAVED, "{model}");

        other.insert_save_tape(wav::read(&wav::write(&recording)).unwrap());
        press(&mut other, "R");
        assert_eq!(findings(&other, 6), SAVED, "{model}");
    }
}

#[test]
fn the_model_3_wants_64_zero_bits_of_leader() {
    let model = Model::Trs80Model3;
    let loaded = boot(model, &saver(model)).unwrap();
    for (zeros, is_read) in [(8, true), (4, false)] {
        let mut machine = loaded.clone();
        let file = [&vec![0; zeros], &[0xA5][..], SAVED].concat();
        machine.insert_save_tape(cas::signal(&file, Baud::Low));
        assert_eq!(machine.submit("").is_ok(), is_read, "{zeros}");
        assert_eq!(findings(&machine, 6) == SAVED, is_read, "{zeros}");
    }
}

/// After a key, listens until another, and notes all the keys that it gets.
const LISTENER: &str = "ldx #0\nnext: lda $c000\n bpl next\n bit $c010\n cmp #'R' | $80\n bne note
    listen: bit $c060\n lda $c000\n bpl listen\n bit $c010\nnote: sta results,x\n inx\n jmp next";

#[test]
fn keys_typed_ahead_are_held_back_and_a_silent_tape_is_left_with_another() {
    let mut machine = boot(Model::Apple2Plus, LISTENER).unwrap();
    let mut tone = Signal::default();
    (0..2000).for_each(|_| tone.push_cycle(500));
    machine.insert_save_tape(tone);
    machine.type_text("RX").unwrap();
    machine.run(1_000_000).unwrap();
    assert!(
        machine.is_tape_moving() && !machine.is_waiting_for_key() && !machine.is_waiting_for_tape()
    );
    machine.run(3_000_000).unwrap();
    assert!(machine.is_waiting_for_tape());
    machine.run_until_waiting().unwrap();
    assert_eq!(findings(&machine, 2), [b' ' | 0x80, b'X' | 0x80]);
}

#[test]
fn the_loop_that_the_emulator_skips_counts_like_one_that_it_runs() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut tones = Signal::default();
    (0..120).for_each(|_| tones.push_cycle(rng.u32(100..4000)));
    let counts = |register: char, address: u16| {
        let source = format!(
            "lda $c000\n bpl start\n bit $c010\n lda #0\n sta 6
             next: lda 6\n eor #$80\n sta 6\n ld{register} #0\n jmp poll\n org {address}
             poll: in{register}\n lda $c060\n eor 6\n bmi poll
             store: st{register} results\n inc store + 1\n bpl next"
        );
        let mut machine = boot(Model::Apple2Plus, &source).unwrap();
        machine.insert_save_tape(tones.clone());
        (machine.submit("").unwrap(), findings(&machine, 128))
    };
    for address in [0x09F7, 0x09F8] {
        assert_eq!(counts('y', address), counts('x', address));
    }
}

#[test]
fn a_read_that_no_key_stops_is_an_error() {
    let model = Model::Trs80Model1;
    let error = boot(model, &saver(model)).unwrap().submit("R").unwrap_err();
    assert!(error.to_string().contains("no key stops it"), "{error}");
}
