; Echoes keys. Enter scrolls, 1 saves the line, 2 restores it and 3 pauses.
main:   lda #0
.clear: pha
        jsr select_row
        jsr clear_row
        pla
        clc
        adc #1
        cmp #ROWS
        bne .clear
.key:   jsr key
        ldy #<line
        sty driver_word0
        ldy #>line
        sty driver_word0 + 1
        ldy #<LINE_SIZE
        sty driver_word1
        ldy #>LINE_SIZE
        sty driver_word1 + 1
        cmp #'1'
        beq .save
        cmp #'2'
        beq .restore
        cmp #'3'
        beq .pause
        cmp #13
        beq .enter
        cmp #8
        bne .type
        lda #'<'
.type:  ldy column
        sta line,y
        jsr put
        inc column
        bne .key
.save:  jsr write_tape
        jmp .enter
.pause: jsr pause
        jsr jitter
        jmp .enter
.restore:
        lda #'-'
        sta line
        jsr read_tape
        lda line
        ldy #0
        jsr put
        lda line + 1
        ldy #1
        jsr put
.enter: lda #2
        jsr scroll
        lda #0
        sta column
        lda #ROWS - 2
        bne .clear
