; Start-up for the Apple II. Variables take its place once it has run.

link.sum:
        dw 0
link.entry:
.pointer = $3c                  ; the drivers' own words, so that no more RAM is touched
.sums = $3e
        sei
        ldx #<link.stack_end - 1
        txs
        sta $c00c               ; on a IIe: 40 columns,
        sta $c000               ; no second bank behind the screen,
        sta $c00e               ; and the usual character set
        jsr $fe93               ; the Monitor's beep must not go to a DOS or a card
        ldx #.too_little_ram - .messages        ; missing RAM may pass with one pattern
        lda link.last_byte
        eor #$ff
        sta link.last_byte
        cmp link.last_byte
        bne .refuse
        eor #$ff
        sta link.last_byte
        cmp link.last_byte
        bne .refuse
.skipped = -link.summed & $ff   ; so that Y reaches 0 at the end of the image
        lda #<link.entry - .skipped
        sta .pointer
        lda #>link.entry - .skipped
        sta .pointer + 1
        ldy #.skipped
        lda #0
        sta .sums
.add:   clc
        adc (.pointer),y
        tax
        clc
        adc .sums
        sta .sums
        txa
        iny
        bne .add
        inc .pointer + 1
        ldx .pointer + 1
        cpx #>link.entry + link.summed
        bne .add
        ldx #.bad_sum - .messages
        cmp link.sum
        bne .refuse
        lda .sums
        cmp link.sum + 1
        bne .refuse
        if link.lower_case
        ldx #.no_lower_case - .messages
        lda $fbb3               ; this ROM byte tells the models apart
        cmp #6
        bne .refuse
        endif
        if link.is_packed
        jmp link.unpack
        else
link.checked = *
        if link.wide
        ldx #>link.above_size + 256
        ldy #<link.above_size
.raise: tya                     ; last byte first, since the two places may overlap
        bne .byte
        dec .from + 2
        dec .to + 2
        dex
        beq .wipe
.byte:  dey
.from:  lda link.below_end + (link.above_size & $ff00),y
.to:    sta link.story + (link.above_size & $ff00),y
        jmp .raise
.wipe:  sta $2000,y
        iny
        bne .wipe
        inc .wipe + 2
        bit .wipe + 2
        bvc .wipe
        bit $c052               ; no rows of text,
        bit $c054               ; page 1,
        bit $c057               ; hi-res
        bit $c050               ; graphics
        endif
        lda #<key.resume        ; the reset vector, with its check byte as `key` expects it
        sta $03f2
        lda #>key.resume
        sta $03f3
        lda #<(key.resume >> 8 ^ $a5) + 1
        sta $03f4
        lda #0
        ldx #<link.near_used
.zero:  sta link.near - 1,x
        dex
        bne .zero
        ldx #<link.low_zeroed
        beq .go
.low:   sta link.low - 1,x
        dex
        bne .low
.go:    sta $c010               ; forget any key pressed during the load
        jmp link.main
link.refuse = *
        endif
.refuse:
        lda .messages,x
        beq .stop
        ora #$80
        jsr $fded
        inx
        bne .refuse
.stop:  lda $c000               ; lets an emulator see that the machine is idle
        jmp .stop
.messages:
.too_little_ram:
        db 13, "NEEDS ", '0' + link.ram_k / 10, '0' + link.ram_k % 10, "K OF RAM", 0
.bad_sum:
        db 13, "BAD LOAD: TRY AGAIN", 0
        if link.lower_case
.no_lower_case:
        db 13, "NEEDS AN APPLE IIE", 0
        endif
