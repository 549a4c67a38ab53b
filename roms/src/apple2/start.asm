; Reset, the search for a disk, and the prompt with its one command.

        org $d000
reset:  cld
        jsr entry_normal_video
        jsr show_text
        jsr entry_screen_output
        bit clear_strobe
        lda reset_vector + 1
        eor #$a5
        cmp power_up_byte
        bne cold_start
        jmp (reset_vector)

cold_start:
        lda #<entry_prompt
        sta reset_vector
        lda #>entry_prompt
        sta reset_vector + 1
        eor #$a5
        sta power_up_byte
        jsr clear_screen
        ldx #banner - texts
        jsr print_text
        lda #0
        sta card
        lda #$c8
        sta card + 1
.slot:  dec card + 1            ; boots from the highest slot that has a disk controller
        lda card + 1
        cmp #$c0
        beq entry_prompt
        sta card_page
        ldy #7
.sign:  lda (card),y
        cmp controller_signature - 1,y
        bne .slot
        dey
        dey
        bpl .sign
        jmp (card)
controller_signature:           ; only the odd bytes of a card's ROM count
        db $20, 0, $00, 0, $03, 0, $3c

entry_prompt:
        ldx #$f8
        txs
        lda #']' | $80
        sta prompt
        jsr read_line
        txa
        beq entry_prompt
.compare:
        lda line,x
        and #$7f
        cmp load_word,x
        bne refuse
        dex
        bpl .compare

load:   lda #<header
        sta first
        lda #<header + 2
        sta last
        lda #0
        sta first + 1
        sta last + 1
        jsr read
        lda #<program
        sta first
        clc
        adc header
        sta last
        lda #>program
        sta first + 1
        adc header + 1
        sta last + 1
        lda header + 2
        sta run_flag
        jsr read
        bit run_flag
        bpl entry_prompt
        lda program + 1         ; a link of zero ends a BASIC program
        beq entry_prompt
        lda program + 4
        cmp #call_token
        bne refuse
        jsr read_operand
        jsr .call
        jmp entry_prompt
.call:  jmp (header)

refuse: ldx #only_load - texts
        jsr print_text
        jmp entry_prompt

; Turns the digits after CALL into an address.
read_operand:
        ldx #0
        stx header
        stx header + 1
.digit: lda program + 5,x
        eor #'0'
        cmp #10
        bcs .done
        pha
        jsr .double
        lda header
        sta doubled
        ldy header + 1
        jsr .double
        jsr .double
        lda doubled
        jsr .add
        pla
        ldy #0
        jsr .add
        inx
        bne .digit
.double:
        asl header
        rol header + 1
.done:  rts
.add:   clc
        adc header
        sta header
        tya
        adc header + 1
        sta header + 1
        rts

load_word:
        db "LOAD", 13
texts:
banner: db "RUSHLIGHT BOOT ROM", 13, 0
only_load:
        db "THIS ROM HAS NO BASIC. IT CAN ONLY", 13, "LOAD A TAPE THAT STARTS BY ITSELF.", 13, 0
bad_sum:
        db "ERR", 0
