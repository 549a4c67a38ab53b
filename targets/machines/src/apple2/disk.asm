; Drivers for the Disk II, in the slot that booted. A nibble passes the head every 32 cycles.
NO_DISK = 1
PROTECTED = 2
BAD_SECTOR = 3
ADDRESS_MARK = $96
DATA_MARK = $ad
PAST_LAST_HALF_TRACK = 80

; A track's sixteen are its even sectors and then its odd ones.
select_sector:
        lda driver_word0
        and #15
        cmp #8
        rol
        and #15
        sta disk_sector
        lda driver_word0
        ldx #4
.shift: lsr driver_word0 + 1
        ror
        dex
        bne .shift
        sta disk_track
        rts

; Turns the bytes into nibbles where they lie, since there is no time for that while writing.
write_sector:
        ldx #3 * LOW_NIBBLES - 256
        ldy #0
        sty disk_previous
.split: dey
        lda (driver_word0),y
        lsr
        rol disk_low,x
        lsr
        rol disk_low,x
        sta (driver_word0),y
        inx
        cpx #LOW_NIBBLES
        bne .more
        ldx #0
.more:  tya
        bne .split
        ldy #LOW_NIBBLES
.low:   lda disk_low - 1,y
        jsr .encode
        sta disk_low - 1,y
        dey
        bne .low
.high:  lda (driver_word0),y
        jsr .encode
        sta (driver_word0),y
        iny
        bne .high
        tya
        jsr .encode
        sta disk_checksum
        jmp disk_transfer       ; with the carry set
.encode:
        tax
        eor disk_previous
        stx disk_previous
        and #$3f
        ldx #0
.find:  dex
        cmp disk_values,x
        bne .find
        txa
        rts

read_sector:
        clc
; Writes if the carry is set. It looks for a while, finds track 0 anew, and looks once more.
disk_transfer:
        ror disk_is_writing
        ldx disk_slot
        jsr disk_watch
        lda MOTOR_ON,x
        lda #NO_DISK
        sta disk_outcome
        jsr disk_attempt
        bcc .done
        lda #PAST_LAST_HALF_TRACK
        sta disk_half_track
        ldy #0
        jsr disk_seek
        jsr disk_attempt
.done:  ldx disk_slot
        cmp MOTOR_OFF,x
        rts

; Gives the outcome, with the carry set if trying again might change it.
disk_attempt:
        lda disk_track
        asl
        tay
        jsr disk_seek
        ldy #192                ; marks, or runs of 256 nibbles without one
        sty disk_patience
        bit disk_is_writing
        bpl .lost
.run_up:
        jsr disk_wait           ; at least once, for the head to settle
        lda disk_run_up
        cmp #STEPS_IN_A_SECOND
        bcc .run_up
.lost:  lda #ADDRESS_MARK
.expect:
        sta disk_mark
        ldx disk_slot
.tire:  dec disk_patience
        bne .watch
        lda disk_outcome
        sec
        rts
.watch: jsr disk_watch          ; a drive with no signal may never give a nibble
        beq .tire
.search:
        iny
        beq .tire
        jsr disk_nibble
.first: cmp #$d5
        bne .search
        jsr disk_nibble
        cmp #$aa
        bne .first
        jsr disk_nibble
        cmp disk_mark
        bne .lost
        lsr
        bcs .data
        ldy #3
.pair:  jsr disk_nibble
        sec
        rol
        sta disk_previous
        jsr disk_nibble
        and disk_previous
        sta disk_header,y
        dey
        bpl .pair
        eor disk_header + 1
        eor disk_header + 2
        eor disk_header + 3
        bne .lost
        lda #BAD_SECTOR
        sta disk_outcome
        lda disk_header + 2
        cmp disk_track
        bne .lost
        lda disk_header + 1
        cmp disk_sector
        bne .lost
        lda #DATA_MARK
        bit disk_is_writing
        bpl .expect
        jmp disk_write_field
.data:  ldy #LOW_NIBBLES
.low:   jsr disk_nibble
        sta disk_low - 1,y
        dey
        bne .low
.high:  jsr disk_nibble
        sta (driver_word0),y
        iny
        bne .high
        jsr disk_nibble
        tax
        lda disk_values,x
        sta disk_previous
        tya
        ldy #LOW_NIBBLES
.decode_low:
        ldx disk_low - 1,y
        eor disk_values,x
        sta disk_low - 1,y
        dey
        bne .decode_low
.decode_high:
        pha
        lda (driver_word0),y
        tax
        pla
        eor disk_values,x
        sta (driver_word0),y
        iny
        bne .decode_high
        cmp disk_previous
        bne .lost
.third: ldx #LOW_NIBBLES
.join:  dex
        bmi .third
        lda (driver_word0),y
        lsr disk_low,x
        rol
        lsr disk_low,x
        rol
        sta (driver_word0),y
        iny
        bne .join
        tya
        clc
        rts

; Sets Z if the latch stands still, and the motor's run-up must then begin again. Y ends low.
disk_watch:
        ldy #0
        lda LATCH,x
.still: cmp LATCH,x
        bne .done
        iny
        bne .still
        sty disk_run_up
.done:  rts

; Goes to half track Y, and leaves every phase off.
disk_seek:
        cpy disk_half_track
        beq .done
        bcs .inward
        dec disk_half_track
        dec disk_half_track
.inward:
        inc disk_half_track
        lda disk_half_track
        and #3
        asl
        ora disk_slot
        tax
        lda PHASE_ON,x
        jsr disk_wait
        lda PHASE_OFF,x
        jmp disk_seek
.done:  rts

disk_wait:
        inc disk_run_up
        lda #STEP_TIME
        jmp MONITOR_WAIT

; A whole nibble stays in the latch for 8 cycles, so this loop may take only 7.
disk_nibble:
        lda LATCH,x
        bpl disk_nibble
        rts
        assert !link.is_placed || disk_nibble >> 8 == (* - 1) >> 8

; Follows an address field. The figures are cycles since the last store to the latch began: the
; next must begin at 40 after a sync byte, and otherwise at 32.
disk_write_field:
        jsr disk_nibble         ; lets the epilogue pass
        lda LOAD_LATCH,x
        lda READ_MODE,x
        asl
        lda #PROTECTED
        bcs .end
        lda #$ff
        sta WRITE_MODE,x
        cmp LATCH,x             ; 9
        ldy #4
        pha
        pla
        nop                     ; 20
.sync:  jsr .return
        lda #$ff
        jsr .put                ; 40, and back at 15
        dey
        bne .sync               ; 19 at the end
        ldy #LOW_NIBBLES + 3
        pha
        pla
        nop                     ; 30
.low:   lda disk_low - 1,y
        jsr .put
        dey
        nop
        bne .low                ; 22, or 21 at the end
        bit disk_slot
.high:  bit disk_slot           ; 27
        lda (driver_word0),y
        sta LOAD_LATCH,x
        cmp LATCH,x             ; 9
        tya
        sec
        adc driver_word0
        bcc .even               ; 19, or 18 if the next load crosses a page and takes one more
.even:  iny
        bne .high               ; 24, or 22 at the end
.tail:  lda disk_checksum,y
        jsr .put
        iny
        cpy #disk_stack_floor - disk_checksum
        bne .tail               ; 22
        lda #0
.end:   cmp READ_MODE,x
        cmp LATCH,x
        clc
        rts
.put:   sta LOAD_LATCH,x
        cmp LATCH,x
.return:
        rts
        assert !link.is_placed || disk_write_field >> 8 == (* - 1) >> 8
        assert link.stack_end - link.stack_size >= disk_stack_floor

cache_frames:
        lda disk_ram_end
        sec
        sbc #>link.cache + 255
        cmp #link.most_frames
        bcc .done
        lda #link.most_frames
.done:  rts
