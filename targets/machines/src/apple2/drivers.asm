; Drivers for the Apple II, II+ and IIe. Those for the screen are in text.asm and hires.asm.
;
; Bytes arrive in A and then Y, words in driver_word0 and driver_word1. A result leaves in A.
; Each paragraph is linked only if something calls it, so none runs on into the next.
KEYBOARD = $c000
KEY_TAKEN = $c010
TAPE_IN = $c060
MONITOR_WRITE = $fecd
GRAPHICS = $c050
HIRES = $c057
RESET_CHECK = $03f4             ; Reset obeys its vector only while this byte is right
driver_word0 = $3c              ; where MONITOR_WRITE wants its first address
driver_word1 = $3e              ; and its last

; Reset sits next to Return. While the game waits here, Reset comes back to .resume and
; nothing is lost. At other times the check byte is one too high, and the machine starts cold.
key:    tsx
        stx .resume + 1
        dec RESET_CHECK
.resume:
        ldx #0
        txs
        if ON_HIRES
        bit HIRES               ; Reset shows the text screen
        bit GRAPHICS
        endif
.wait:  inc driver_waited
        lda KEYBOARD
        bpl .wait
        inc RESET_CHECK
        sta KEY_TAKEN
        and #$7f
        cmp #$7f                ; Delete
        bne .done
        lda #8
.done:  rts

jitter: lda driver_waited
        rts

pause:  ldy #0
.spin:  jsr .done
        dex
        bne .spin
        dey
        bne .spin
.done:  rts

write_tape:
        ldy driver_word1        ; from the length to the last address
        bne .add
        dec driver_word1 + 1
.add:   dey
        tya
        clc
        adc driver_word0
        sta driver_word1
        lda driver_word1 + 1
        adc driver_word0 + 1
        sta driver_word1 + 1
        jmp MONITOR_WRITE

; The Monitor's READ cannot be stopped, so this is our own.
read_tape:
        ldx #0                  ; a leader is 256 long half-cycles in a row
.leader:
        jsr .half_cycle
        bcc read_tape
        dex
        bne .leader
.sync:  jsr .half_cycle
        bcs .sync
        jsr .edge
.byte:  lda driver_word1
        bne .count
        dec driver_word1 + 1
        bmi .done
.count: dec driver_word1
        ldx #8
.bit:   ldy #38                 ; a cycle of more than 735 microseconds is a one
        jsr .edge
        jsr .edge
        rol driver_byte
        dex
        bne .bit
        lda driver_byte
        sta (driver_word0,x)
        inc driver_word0
        bne .byte
        inc driver_word0 + 1
        bne .byte
.half_cycle:
        ldy #22
; Waits for the input to change, counting Y down every 18 cycles. Carry tells that Y ran out.
.edge:  dey
        lda KEYBOARD
        bmi .give_up
        lda TAPE_IN
        eor driver_level
        bpl .edge
        eor driver_level
        sta driver_level
        cpy #$80
        rts
.give_up:
        sta KEY_TAKEN
        pla
        pla
.done:  rts
