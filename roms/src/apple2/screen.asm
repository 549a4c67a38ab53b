; Printing on the text screen.

; Prints the text at X in `texts`.
print_text:
        lda texts,x
        beq .done
        ora #$80
        jsr entry_print
        inx
        bne print_text
.done:  rts

; Prints A and keeps every register.
print:  pha
        sty saved_y
        jsr .act
        ldy saved_y
        pla
        rts
.act:   cmp #return
        beq new_line
        cmp #rub_out
        beq .back
        cmp #bell
        beq ring
        cmp #blank
        bcc .done
        and inverse_mask
        ldy column
        sta (row_address),y
        inc column
        cpy #columns - 1
        beq new_line
.done:  rts
.back:  lda column
        beq .done
        dec column
        rts

ring:   ldy #200                ; a tenth of a second at 1 kHz
.click: bit speaker
        lda #11
        jsr entry_wait
        dey
        bne .click
        rts

new_line:
        lda #0
        sta column
        lda row
        cmp #rows - 1
        bcs scroll
        adc #1
select_row:
        sta row
        tay
        lda row_lows,y
        sta row_address
        tya
        and #7
        lsr a
        ora #4
        sta row_address + 1
        rts

scroll: lda #0
        jsr select_row
.row:   lda row_address
        sta other_row_address
        lda row_address + 1
        sta other_row_address + 1
        inc row
        lda row
        jsr select_row
        ldy #columns - 1
.cell:  lda (row_address),y
        sta (other_row_address),y
        dey
        bpl .cell
        lda row
        cmp #rows - 1
        bne .row
blank_row:
        lda #blank
        ldy #columns - 1
.cell:  sta (row_address),y
        dey
        bpl .cell
        rts

clear_screen:
        lda #rows
        sta row
.row:   dec row
        lda row
        jsr select_row
        jsr blank_row
        lda row
        bne .row
        sta column
        rts

row_lows:
        db $00, $80, $00, $80, $00, $80, $00, $80
        db $28, $a8, $28, $a8, $28, $a8, $28, $a8
        db $50, $d0, $50, $d0, $50, $d0, $50, $d0
