use rushlight_emulator::Cell;

use super::*;

#[test]
fn ram_is_noise_at_power_on_and_ends_where_it_is_fitted() {
    let source = "ld hl,$7fff\n ld (hl),1\n inc hl\n ld (hl),2\n ld hl,($7fff)\n ld (results),hl";
    let machine = boot(Model::Trs80Model1, source).unwrap();
    assert_eq!(findings(&machine, 2), [1, 0xFF]);
    let mut values = findings(&machine, 256);
    values.sort();
    values.dedup();
    assert!(values.len() > 100);
}

#[test]
fn the_printers_status_is_not_part_of_the_model_3s_rom() {
    let machine = boot(Model::Trs80Model3, "ld hl,($37e7)\n ld (results),hl").unwrap();
    assert_eq!(findings(&machine, 2), [0, 0xFF]);
}

#[test]
fn lower_case_shows_only_on_the_later_models() {
    let z80 = "ld a,'a'\n ld ($3c00),a";
    let mos = "lda #'a' | $80\n sta $400";
    for (model, source, shown) in [
        (Model::Trs80Model1, z80, '!'),
        (Model::Trs80Model3, z80, 'a'),
        (Model::Apple2Plus, mos, '!'),
        (Model::Apple2e, mos, 'a'),
    ] {
        assert_eq!(boot(model, source).unwrap().screen().cells[0], Cell::Character(shown));
    }
}

#[test]
fn the_model_3_is_entered_with_its_timer_running() {
    let machine = &mut boot(Model::Trs80Model3, "halt\n ld a,($125)\n ld (results),a").unwrap();
    assert_eq!(findings(machine, 1), [0x49]);
    let before = machine.peek(0x4216);
    machine.run(Model::Trs80Model3.cycles_per_second()).unwrap();
    assert_eq!(machine.peek(0x4216).wrapping_sub(before), 30);
}

#[test]
fn keys_typed_ahead_survive_a_busy_program() {
    let z80 = "ld hl,results\nnext: call $0049\n ld (hl),a\n inc hl\n cp 13\n jr nz,next
               ld bc,30000\n call $0060\n jr next";
    let mos = "ldx #0\nnext: lda $c000\n bpl next\n bit $c010\n and #$7f\n sta results,x\n inx
               lda #200\n jsr $fca8\n jmp next";
    let text = "GO  NORTH, \"ALL\"!?\r\rX\x08 11+2\r";
    for model in Model::ALL {
        let mut machine = boot(model, if model.is_apple() { mos } else { z80 }).unwrap();
        machine.type_text(text).unwrap();
        assert!(!machine.is_waiting_for_key());
        machine.run_until_waiting().unwrap();
        assert_eq!(findings(&machine, text.len() as u16), text.as_bytes(), "{model}");
    }
}

#[test]
fn contacts_bounce_and_keys_overlap() {
    // Notes each change in the row of A and B.
    let source = "ld hl,results\n ld c,0\nnext: ld a,($3801)\n cp c\n jr z,next\n ld c,a
                  ld (hl),a\n inc hl\n jr next";
    let mut machine = boot(Model::Trs80Model1, source).unwrap();
    machine.type_text("ab").unwrap();
    machine.run_until_waiting().unwrap();
    let expected = [2, 0, 2, 0, 2, 6, 2, 6, 2, 6, 4, 6, 4, 6, 4, 0, 4, 0, 4, 0];
    assert_eq!(findings(&machine, 20), expected);
}

#[test]
fn a_key_that_the_machine_lacks_is_refused() {
    for (model, text) in
        [(Model::Trs80Model3, "a["), (Model::Apple2Plus, "a_"), (Model::Apple2e, "aé")]
    {
        let mut machine = boot(model, "").unwrap();
        let error = machine.run_script(&format!("look\n{text}")).unwrap_err().to_string();
        assert!(error.starts_with(&format!("line 2: the {model} has no key for")), "{error}");
        assert!(machine.is_waiting_for_key());
    }
}

#[test]
fn a_turn_runs_from_the_read_that_sees_enter_to_the_next_wait() {
    let z80 = "ld a,($3840)\n rra\n jr nc,start\n ld bc,10000
               again: dec bc\n ld a,b\n or c\n jr nz,again\n jr start";
    let mut machine = boot(Model::Trs80Model1, z80).unwrap();
    assert_eq!(machine.submit("").unwrap(), 13 + 4 + 7 + 10 + 26 * 10000 - 5 + 12);

    let mos = "lda $c000\n bpl start\n bit $c010\n lda #100\n jsr $fca8\n jmp start";
    let mut machine = boot(Model::Apple2Plus, mos).unwrap();
    let wait = (5 * 100 * 100 + 27 * 100 + 26) / 2;
    assert_eq!(machine.submit("").unwrap(), 2 + 4 + 2 + wait + 3 + 4);
}

#[test]
fn touched_ram_covers_the_program_alone() {
    let source = "sta $400\n sta $478\n lda $3000\n sta $3000\n sta $4000";
    let machine = boot(Model::Apple2Plus, source).unwrap();
    let (code, poll, screen_hole, variable) = (15, 5, 1, 1);
    assert_eq!(machine.touched_ram(), code + poll + screen_hole + variable);
}
