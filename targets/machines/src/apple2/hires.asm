; The 64x16 screen, drawn on hi-res page 1. See drivers.asm for how drivers are called.
;
; A cell is 4 dots by 12 lines, and only its first 8 lines are ever lit. Those make two strips of
; 4 lines, and the lines of a strip lie $400 apart. Counting the empty ones, row r has strips 3r
; and 3r + 1. A byte shows 7 dots, bit 0 first.
ON_HIRES = 1
COLUMNS = 64
BOTTOM_ROW = 15
LAST_BYTE = 36                  ; counted from the left margin of two bytes
TAIL = COLUMNS - 20             ; the first column that `take` can be asked for

; For each row, how many cells have been drawn in. The rest need no wiping, clearing or moving.
driver_widths:
        ds BOTTOM_ROW + 1

; The characters at the end of the selected row.
driver_tail:
        ds COLUMNS - TAIL

select_row:
        sta driver_row
        asl
        adc driver_row
        tay
        iny
; Points the first four of driver_lines at strip A, and the others at strip Y.
select_strips:
        sty driver_word0
        ldx #0
        jsr .strip
        lda driver_word0
.strip: pha                     ; %00ttrrrh is at $2000 + $1000 * h + 128 * rrr + 40 * tt
        lsr
        lsr
        lsr
        lsr
        tay
        pla
        and #15
        lsr
        bcc .upper
        ora #$20
.upper: ora #$40
        lsr
        pha
        lda .doubled_thirds,y
        ror
        tay
        pla
.line:  sty driver_lines,x
        sta driver_lines + 1,x
        inx
        inx
        adc #4
        bit .within_strip
        bne .line
        rts
.within_strip:
        db $0c
.doubled_thirds:
        db 4, 84, 164

; Finds the first dot of column Y: its byte in Y, and its bit in driver_dot.
find_dot:
        tya
        asl
        asl
        sta driver_dot
        lsr                     ; a seventh is 1/8 + 1/64 + 1/512
        lsr
        lsr
        adc driver_dot
        ror
        lsr
        lsr
        adc driver_dot
        ror
        lsr
        lsr
        tay
        clc
        adc driver_dot          ; in its low three bits, adding Y takes away 7 * Y
        and #7
        tax
        lda .bits,x
        sta driver_dot
        rts
.bits:  db 1, 2, 4, 8, 16, 32, 64

take:   tay
        lda driver_tail - TAIL,y
        cmp #' '
        beq .done
        pha
        lda #' '
        jsr put
        pla
.done:  rts

put:
.code = driver_word1
.column = driver_word1 + 1
        sta .code
        cpy #TAIL
        bcc .place
        sta driver_tail - TAIL,y
.place: ldx driver_row
        tya
        cmp driver_widths,x
        bcs .widen
        sty .column
        jsr find_dot
        jsr .wipe
        jsr .wipe
        jsr .wipe
        ldy .column
        bpl .draw
.widen: adc #0
        sta driver_widths,x
.draw:  jsr find_dot
        ldx .code
        cpx #' '
        beq .done
        lda font_left - '!',x
        jsr .stroke
        lda font_middle - '!',x
        jsr .stroke
        lda font_right - '!',x
; Lights a dot on each line that has a bit in A, and moves one dot to the right.
.stroke:
        lsr
        bcc .line1
        tax
        lda (driver_lines),y
        ora driver_dot
        sta (driver_lines),y
        txa
.line1: lsr
        bcc .line2
        tax
        lda (driver_lines + 2),y
        ora driver_dot
        sta (driver_lines + 2),y
        txa
.line2: lsr
        bcc .line3
        tax
        lda (driver_lines + 4),y
        ora driver_dot
        sta (driver_lines + 4),y
        txa
.line3: lsr
        bcc .line4
        tax
        lda (driver_lines + 6),y
        ora driver_dot
        sta (driver_lines + 6),y
        txa
.line4: lsr
        bcc .line5
        tax
        lda (driver_lines + 8),y
        ora driver_dot
        sta (driver_lines + 8),y
        txa
.line5: lsr
        bcc .line6
        tax
        lda (driver_lines + 10),y
        ora driver_dot
        sta (driver_lines + 10),y
        txa
.line6: lsr
        bcc .line7
        tax
        lda (driver_lines + 12),y
        ora driver_dot
        sta (driver_lines + 12),y
        txa
.line7: lsr
        bcc .next
        lda (driver_lines + 14),y
        ora driver_dot
        sta (driver_lines + 14),y
.next:  ldx .code
        asl driver_dot
        bpl .done
        lda #1
        sta driver_dot
        iny
.done:  rts
.wipe:  ldx #14
.line:  lda driver_lines,x
        sta driver_word0
        lda driver_lines + 1,x
        sta driver_word0 + 1
        lda driver_dot
        eor #$ff
        and (driver_word0),y
        sta (driver_word0),y
        dex
        dex
        bpl .line
        bmi .next

; Only the border is ever filled in, and that is one line of dots.
fill:   cpy #COLUMNS
        bcs .done
        ldx driver_row
        lda #COLUMNS
        sta driver_widths,x
        jsr find_dot
        lda #$80
        sec
        sbc driver_dot
        ora (driver_lines + 6),y
.byte:  sta (driver_lines + 6),y
        lda #$7f
        iny
        cpy #LAST_BYTE + 1
        bcc .byte
.done:  rts

; Leaves in Y the last byte that A cells can reach, or one a little further on.
reach:  lsr
        sta driver_dot
        lsr
        lsr
        lsr
        sec
        adc driver_dot
        tay
        rts

clear_row:
        lda #' '
        ldx #COLUMNS - TAIL - 1
.tail:  sta driver_tail,x
        dex
        bpl .tail
        ldx driver_row
        lda driver_widths,x
        jsr reach
        lda #0
        sta driver_widths,x
.bytes: sta (driver_lines),y
        sta (driver_lines + 2),y
        sta (driver_lines + 4),y
        sta (driver_lines + 6),y
        sta (driver_lines + 8),y
        sta (driver_lines + 10),y
        sta (driver_lines + 12),y
        sta (driver_lines + 14),y
        dey
        bpl .bytes
        rts

scroll:
.strip = driver_word1
.last = driver_word1 + 1
        tax
.row:   cpx #BOTTOM_ROW - 1
        bcs .done
        stx driver_row
        txa
        asl
        adc driver_row
        sta .strip
        ldy driver_widths,x
        lda driver_widths + 2,x
        sta driver_widths,x
        tya
        cmp driver_widths,x
        bcs .wider
        lda driver_widths,x
.wider: jsr reach
        sty .last
        jsr .move
        jsr .move
        ldx driver_row
        inx
        bne .row
.move:  lda .strip
        inc .strip
        tay
        clc
        adc #6
        jsr select_strips
        ldy .last
.bytes: lda (driver_lines),y
        sta (driver_lines + 8),y
        lda (driver_lines + 2),y
        sta (driver_lines + 10),y
        lda (driver_lines + 4),y
        sta (driver_lines + 12),y
        lda (driver_lines + 6),y
        sta (driver_lines + 14),y
        dey
        bpl .bytes
.done:  rts
