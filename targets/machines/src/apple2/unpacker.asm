; Unpacks a ZX0 stream from its last byte to its first. src/squeeze.rs describes the stream.
; Each pointer steps down before it is used.

link.unpack:
.source = link.near
.to = .source + 2
.offset = .to + 2               ; less one
.bits = .offset + 2             ; the unread ones, above a marker
.from = .bits + 1
.count = .from + 2
        ldx #.from - .source
.set:   lda .first_values - 1,x
        sta .source - 1,x
        dex
        bne .set
        ldy #0
.literals:
        jsr .number
        ldx #.source
        jsr .copy
        bcs .new_offset
        jsr .number
.match: sec
        lda .to
        adc .offset
        sta .from
        lda .to + 1
        adc .offset + 1
        sta .from + 1
        ldx #.from
        jsr .copy
        bcc .literals
.new_offset:
        jsr .number
        lda .count + 1
        bne .done
        dec .count
        lda .count
        lsr a
        sta .offset + 1
        jsr .next_byte
        ror a                   ; leaves the length's first bit in the carry
        sta .offset
        lda #1
        sta .count
        jsr .known
        inc .count
        bne .match
        inc .count + 1
        bne .match
.done:  jmp link.mover
.copy:  lda .to                 ; from the pointer at X; gives the next bit in the carry
        bne .same
        dec .to + 1
.same:  dec .to
        jsr .fetch
        sta (.to),y
        lda .count
        bne .less
        dec .count + 1
.less:  dec .count
        bne .copy
        lda .count + 1
        bne .copy
        asl .bits
        rts
.next_byte:
        ldx #.source
.fetch: lda 0,x
        bne .near
        dec 1,x
.near:  dec 0,x
        lda (0,x)
        rts
.number:
        lda #1
        sta .count
        sty .count + 1
        bne .more
.digit: asl .bits
        rol .count
        rol .count + 1
.more:  asl .bits               ; bits go in pairs, so only this one can be a byte's first
        bne .known
        jsr .next_byte
        rol a
        sta .bits
.known: bcs .digit
        rts
.first_values:
        dw link.packed_end, link.unpacked_end, 0
        db $80
