//! The Apple's ROM calls and switches are no kinder to a program than the genuine ones.

use super::*;

const MARK: u8 = 0x5A;
const APPLES: [Model; 2] = [Model::Apple2Plus, Model::Apple2e];

#[test]
fn a_rom_call_spoils_what_the_genuine_one_does() {
    for (call, spoiled) in [
        ("$fb2f", &["a", "$20", "$21", "$22", "$23", "$48"][..]),
        ("$fc58", &["a", "y"]),
        ("$fe84", &["y"]),
        ("$fe93", &["x", "y"]),
    ] {
        let (mut before, mut after) = (String::new(), String::new());
        for (index, place) in spoiled.iter().enumerate() {
            if place.starts_with('$') {
                before += &format!("sta {place}\n");
                after += &format!("lda {place}\n sta results + {index}\n");
            } else {
                after += &format!("st{place} results + {index}\n");
            }
        }
        let source = format!("lda #{MARK}\n tax\n tay\n{before} jsr {call}\n{after}");
        let found = findings(&boot(Model::Apple2Plus, &source).unwrap(), spoiled.len() as u16);
        assert!(!found.contains(&MARK), "{call}: {spoiled:?} are {found:?}");
    }
    let reading = boot(Model::Apple2e, &format!("lda #{MARK}\n sta $1f\n jsr $fd67")).unwrap();
    assert_ne!(reading.peek(0x1F), MARK);
}

#[test]
fn only_a_iie_reports_its_switches_and_doing_so_leaves_the_key() {
    let source =
        "wait: lda $c000\n bpl wait\n bit $c050\n bit $c053\n bit $c055\n bit $c056\n ldx #4
                  next: lda $c019,x\n and #$80\n sta results,x\n dex\n bpl next
                  lda $c000\n sta results\n bit $c051\n bit $c054";
    let [plus, iie] = APPLES.map(|model| {
        let mut machine = boot(model, source).unwrap();
        machine.type_text("A").unwrap();
        machine.run_until_waiting().unwrap();
        findings(&machine, 5)
    });
    assert_eq!((plus[0], iie), (b'A', vec![b'A' | 0x80, 0, 0x80, 0x80, 0]));
}

#[test]
fn the_rom_is_deaf_to_the_first_three_and_a_half_seconds_of_a_leader() {
    let source = "lda #<results\n sta $3c\n sta $3e\n lda #>results\n sta $3d\n sta $3f
                  wait: lda $c000\n bpl wait\n bit $c010\n jsr $fefd";
    let machine = boot(Model::Apple2Plus, source).unwrap();
    let loads_after = |milliseconds: u32| {
        let mut tape = rushlight_media::Signal::default();
        (0..milliseconds * 1000 / 1300).for_each(|_| tape.push_cycle(650));
        apple::push_record(&mut tape, &[MARK], 0);
        let mut machine = machine.clone();
        machine.insert_save_tape(tape);
        machine.type_text("A").unwrap();
        machine.run(5 * machine.model().cycles_per_second()).unwrap();
        findings(&machine, 1) == [MARK]
    };
    assert_eq!([3400, 3600].map(loads_after), [false, true]);
}
