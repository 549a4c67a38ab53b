use super::*;

/// A TRS-80 program that draws as the engine does, one step after another.
#[derive(Default)]
struct Drawing(String);

impl Drawing {
    fn text(mut self, row: usize, text: &str) -> Drawing {
        for (column, code) in text.bytes().enumerate() {
            self.0 += &format!(" ld a,{code}\n ld ({}),a\n", 0x3C00 + 64 * row + column);
        }
        self
    }

    fn fill(self, row: usize, code: u8) -> Drawing {
        let start = 0x3C00 + 64 * row;
        self.code(&format!("ld hl,{start}\n ld de,{start} + 1\n ld bc,63\n ld (hl),{code}\n ldir"))
    }

    fn scroll(self) -> Drawing {
        self.code("ld hl,$3d40\n ld de,$3d00\n ld bc,11 * 64\n ldir").fill(15, b' ')
    }

    fn more(self) -> Drawing {
        self.text(15, "READY? <MORE>").code("call $0049").fill(15, b' ')
    }

    fn code(mut self, code: &str) -> Drawing {
        self.0 += &format!(" {code}\n");
        self
    }
}

#[test]
fn rows_come_out_in_the_order_drawn_without_borders_pauses_or_the_last_prompt() {
    let drawing = (Drawing::default().code("call $01c9").text(15, "HELLO").scroll().scroll())
        .text(0, "A CAVE")
        .more()
        .text(2, "A LAMP")
        .fill(3, 0x8C)
        .text(15, "WELL?")
        .scroll()
        .text(15, "> _");
    let transcript = boot(Model::Trs80Model1, &drawing.0).unwrap().run_script("").unwrap();
    assert_eq!(transcript.text, "HELLO\n\nA CAVE\n\nA LAMP\nWELL?\n");
}

#[test]
fn a_command_that_wraps_is_one_line() {
    let source = "jsr $fc58\n lda #'>' | $80\n sta $33\nagain: jsr $fd67\n jmp again";
    let mut machine = boot(Model::Apple2Plus, source).unwrap();
    let long = " THE QUICK BROWN FOX JUMPS OVER THE LAZY DOG AND RUNS";
    let transcript = machine.run_script(&format!("{long}\r\n LOOK\n")).unwrap();
    let lines: Vec<&str> = transcript.text.lines().filter(|line| !line.is_empty()).collect();
    assert_eq!(lines, [&format!(">{long}"), "> LOOK"]);
    assert_eq!(transcript.turns.len(), 2);
}
