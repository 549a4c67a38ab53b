; The 40x24 text screen. See drivers.asm for how drivers are called.
ON_HIRES = 0
COLUMNS = 40
BOTTOM_ROW = 23

; Leaves the row in X. It starts at $400 + 128 * (row % 8) + 40 * (row / 8).
select_row:
        tax
        lsr
        lsr
        lsr
        tay
        txa
        and #7
        ora #8
        lsr
        sta driver_row + 1
        lda .doubled_thirds,y
        ror
        sta driver_row
        rts
.doubled_thirds:
        db 0, 80, 160

put:    eor #$80
        sta (driver_row),y
        rts

fill:   eor #$80
.cell:  cpy #COLUMNS
        bcs .done
        sta (driver_row),y
        iny
        bne .cell
.done:  rts

take:   tay
        lda (driver_row),y
        tax
        lda #' '
        jsr put
        txa
        eor #$80
        rts

clear_row:
        lda #' ' | $80
        ldy #COLUMNS - 1
.cell:  sta (driver_row),y
        dey
        bpl .cell
        rts

scroll: cmp #BOTTOM_ROW - 1
        bcs .done
        jsr select_row
        lda driver_row
        sta driver_word0
        lda driver_row + 1
        sta driver_word0 + 1
        inx
        inx
        txa
        jsr select_row
        ldy #COLUMNS - 1
.cells: lda (driver_row),y
        sta (driver_word0),y
        dey
        lda (driver_row),y
        sta (driver_word0),y
        dey
        bpl .cells
        dex
        txa
        bne scroll
.done:  rts
