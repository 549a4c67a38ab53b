; A boot ROM for the Apple II+ and IIe (`is_iie` is 0 or 1). It boots a disk. It has LOAD for a
; tape that starts itself with CALL, and the Monitor's best-known calls, and no BASIC. It keeps its
; variables where the genuine ROM does.

card = $00
column = $24
row = $25
row_address = $28
other_row_address = $2a
checksum = $2e
tape_level = $2f
inverse_mask = $32
prompt = $33
saved_y = $35
output_hook = $36
first = $3c                     ; READ and WRITE work from here...
last = $3e                      ; ...to here, inclusive
key_wait_count = $4e
header = $50                    ; a tape's length and flag, and later the address to call
doubled = $5e
run_flag = $d6
line = $0200
reset_vector = $03f2
power_up_byte = $03f4
card_page = $07f8
program = $0801

keyboard = $c000
clear_strobe = $c010
tape_out = $c020
speaker = $c030
text_mode = $c051
page_one = $c054
low_resolution = $c056
tape_in = $c060

columns = 40
rows = 24
bell = $87
rub_out = $88
return = $8d
blank = $a0
flashing_blank = $60
call_token = $8c

        org $d000

; ---- Starting up

reset:  cld
        jsr entry_normal_video
        jsr entry_text_mode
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

; ---- Cassette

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

; ---- Keyboard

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

; ---- Screen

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

; ---- Fixed addresses

        org $fb2f
entry_text_mode:
        bit text_mode
        bit page_one
        bit low_resolution
        lda #0
        sta column
        lda #rows - 1
        jmp select_row

        org $fbb3               ; programs tell the models apart by these two bytes
        if is_iie
        db $06
        else
        db $ea
        endif
        org $fbc0
        db $ea

        org $fc58
entry_clear_screen:
        jmp clear_screen

; Takes (5A^2 + 27A + 26) / 2 cycles with its call, and leaves A at zero.
        org $fca8
entry_wait:
        sec                     ; adding $fe and the carry counts down
.round: pha
.count: adc #$fe
        bne .count
        pla
        adc #$fe
        bne .round
        rts

        org $fd67
entry_read_line:
        jmp read_line

        org $fded
entry_print:
        jmp (output_hook)
entry_print_on_screen:
        jmp print

        org $fe84
entry_normal_video:
        lda #$ff
        sta inverse_mask
        rts

        org $fe93
entry_screen_output:
        lda #<entry_print_on_screen
        sta output_hook
        lda #>entry_print_on_screen
        sta output_hook + 1
        rts

        org $fecd
entry_write:
        jmp write
        org $fefd
entry_read:
        jmp read

        org $ff58
entry_return:
        rts

        org $fffa
        dw reset, reset, reset
