use rushlight_media::wav;

use super::*;

fn assert_loaded(machine: &Machine, program: &Program) {
    let block = &program.blocks[0];
    let found: Vec<u8> =
        (block.address..).take(block.bytes.len()).map(|at| machine.peek(at)).collect();
    assert_eq!(found, block.bytes, "{}", machine.model());
    assert!(machine.is_waiting_for_key());
}

fn bulky_source() -> String {
    let mut bytes = [0; 600];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    format!("JUMP idle\n{}", bytes_directive(&bytes))
}

#[test]
fn every_model_loads_a_tape_that_has_been_through_a_wav_file() {
    for model in Model::ALL {
        let source = bulky_source().replace("JUMP", if model.is_apple() { "jmp" } else { "jp" });
        let (Image::Trs80Tape { signal, .. } | Image::AppleTape { signal, .. }) =
            tape(model, &source)
        else {
            unreachable!()
        };
        let mut machine = Machine::new(model, 16, None).unwrap();
        machine.load(&Image::read(&wav::write(&signal)).unwrap()).unwrap();
        assert_loaded(&machine, &program(model, &source));
        let seconds = machine.cycles() as f64 / model.cycles_per_second() as f64;
        assert!(seconds > signal.seconds(), "the tape was not played");
    }
}

#[test]
fn the_model_3_loads_1500_baud_and_starts_with_a_slash() {
    let model = Model::Trs80Model3;
    let program =
        program(model, &format!("ld (results),sp\n {}", bulky_source().replace("JUMP", "jp")));
    let mut machine = Machine::new(model, 16, None).unwrap();
    machine.load(&trs80_tape(&program, Baud::High)).unwrap();
    assert_loaded(&machine, &program);
    assert_eq!(findings(&machine, 2), [0x88, 0x42]);
}

#[test]
fn a_cmd_file_needs_the_ram_that_it_loads_into() {
    let model = Model::Trs80Model1;
    let mut program = program(model, "ld a,($9000)\n ld (results),a");
    program.push(0x9000, &[42]);
    let image = Image::Trs80Cmd { program };
    let error = Machine::new(model, 16, None).unwrap().load(&image).unwrap_err();
    assert_eq!(error.to_string(), "the program needs 32K of RAM, and the machine has 16K");
    let mut machine = Machine::new(model, 32, None).unwrap();
    machine.load(&image).unwrap();
    assert_eq!(findings(&machine, 1), [42]);
}

#[test]
fn the_wrong_machine_or_rom_is_named() {
    let refusal =
        |model, image| Machine::new(model, 16, None).unwrap().load(&image).unwrap_err().to_string();
    let model = Model::Trs80Model1;
    assert!(refusal(model, tape(Model::Apple2Plus, "")).contains("for the Apple II+"));
    assert!(refusal(model, trs80_tape(&program(model, ""), Baud::High)).contains("1500 baud"));

    let refusal = |ram, rom: &[u8]| Machine::new(model, ram, Some(rom)).err().unwrap().to_string();
    assert!(refusal(20, &[]).contains("16, 32 or 48K"));
    assert!(refusal(16, &[0xF3; 100]).contains("has 12288 bytes, and this file has 100"));
    assert!(refusal(16, &rushlight_roms::APPLE_2_PLUS.bytes).contains("not a ROM for"));
}

#[test]
fn a_tape_that_runs_out_ends_the_load() {
    for model in Model::ALL {
        let mut image = tape(model, "");
        let (Image::Trs80Tape { signal, .. } | Image::AppleTape { signal, .. }) = &mut image else {
            unreachable!()
        };
        let whole = std::mem::take(signal);
        for stretch in &whole.stretches()[..whole.stretches().len() - 200] {
            signal.push(stretch.level, stretch.microseconds);
        }
        let error = Machine::new(model, 16, None).unwrap().load(&image).unwrap_err();
        assert!(error.to_string().contains("ran out"), "{model}: {error}");
    }
}

#[test]
fn crashes_and_hangs_end_with_their_cause() {
    for (model, source, cause) in [
        (Model::Trs80Model1, "halt", "HALT at 4300, which resets"),
        (Model::Trs80Model3, "di\n halt", "interrupts off"),
        (Model::Trs80Model1, "jp $8000", "from 4300 to 8000, where there is no RAM"),
        (Model::Trs80Model1, "call $1a19", "to 1A19, which only a genuine ROM"),
        (Model::Trs80Model1, "rst $10", "only a genuine ROM"),
        (Model::Trs80Model1, "djnz *\n jr start", "never asks for a key"),
        (Model::Apple2Plus, "db $80, 0", "undocumented opcode 80 at 0900"),
        (Model::Apple2Plus, "jsr $fcfd", "to FCFD, which only a genuine ROM"),
        (Model::Apple2e, "sta $c005", "C005"),
    ] {
        let complaint = complaint(model, source);
        assert!(complaint.contains(cause), "{source}: {complaint}");
    }
}

#[test]
fn reset_on_an_apple_follows_the_vector_only_if_its_check_byte_is_right() {
    let source = |check| {
        format!(
            "lda #0\n sta results\n lda #<again\n sta $3f2\n lda #>again\n sta $3f3\n eor #{check}
             sta $3f4\n jmp idle\nagain: inc results"
        )
    };
    for (check, expected) in [(0xA5, 1), (0xA4, 0)] {
        let mut machine = boot(Model::Apple2Plus, &source(check)).unwrap();
        machine.press_reset();
        machine.run_until_waiting().unwrap();
        assert_eq!(findings(&machine, 1), [expected]);
    }
}
