; The Monitor's READ and WRITE.

read:   lda tape_in
        sta tape_level
        jsr time_half
        lda #21                 ; deaf for 3.5 seconds, with a tone at the output
        jsr write_leader
        lda tape_in
        sta tape_level
        jsr time_half
.sync:  ldy #0
        jsr time_half
        cpy #30
        bcs .sync
        jsr time_half
        lda #$ff
        sta checksum
.data:  jsr read_byte
        ldy #0
        sta (first),y
        eor checksum
        sta checksum
        jsr advance
        bcc .data
        jsr read_byte
        cmp checksum
        beq beep
        ldx #bad_sum - texts    ; the caller is not told
        jsr print_text
beep:   lda #bell
        jmp entry_print

read_byte:
        ldx #1                  ; falls out after eight shifts
.bit:   ldy #0
        jsr time_half
        jsr time_half
        cpy #57                 ; about 740 microseconds
        txa
        rol a
        tax
        bcc .bit
        rts

; Waits for an edge, counting rounds of 12 cycles in Y.
time_half:
        lda tape_level
        eor #$80
        sta tape_level
.poll:  iny
        lda tape_in
        eor tape_level
        bmi .poll
        rts

; Moves `first` on, and sets the carry if it had reached `last`.
advance:
        lda first
        eor last
        bne .more
        lda first + 1
        eor last + 1
.more:  inc first
        bne .moved
        inc first + 1
.moved: eor #$ff
        cmp #$ff
        rts

; Writes A times 256 half-cycles, and leaves the checksum at zero.
write_leader:
        sta checksum
        ldx #0
.half:  ldy #127
        jsr write_half
        dex
        bne .half
        dec checksum
        bne .half
        rts

write:  lda #64
        jsr write_leader
        ldy #33
        jsr write_half
        ldy #47
        jsr write_half
        dec checksum            ; now $ff
.data:  ldy #0
        lda (first),y
        tax
        eor checksum
        sta checksum
        txa
        jsr write_byte
        jsr advance
        bcc .data
        lda checksum
        jsr write_byte
        jmp beep

write_byte:
        sec                     ; marks the end
        rol a
.bit:   ldx #44
        bcc .cycle
        ldx #95
.cycle: stx tape_level
        ldy tape_level
        jsr write_half
        ldy tape_level
        jsr write_half
        asl a
        bne .bit
        rts

; Waits Y rounds of 5 cycles, and makes an edge.
write_half:
        dey
        bne write_half
        bit tape_out
        rts
