; Reading a line.

; Starts a new line with the prompt, and reads a line. X is the length, without its Return.
read_line:
        lda #return
        jsr entry_print
        lda prompt
        jsr entry_print
        ldx #0
.key:   jsr wait_for_key
        sta line,x
        cmp #return
        beq .done
        cmp #rub_out
        beq .back
        cpx #$f0
        bcs .key
        inx
.echo:  jsr entry_print
        jmp .key
.back:  cpx #0
        beq .key
        dex
        bcs .echo
.done:  jmp entry_print

wait_for_key:
        ldy column
        lda #flashing_blank
        sta (row_address),y
.poll:  inc key_wait_count
        bne .look
        inc key_wait_count + 1
.look:  lda keyboard
        bpl .poll
        bit clear_strobe
        pha
        lda #blank
        sta (row_address),y
        pla
        rts
