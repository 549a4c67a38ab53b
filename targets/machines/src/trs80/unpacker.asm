; Unpacks a ZX0 stream from its last byte to its first. src/squeeze.rs describes the stream.
; HL reads, DE writes, A holds the unread bits above a marker, and the offset is on the stack.

link.unpack:
        ld sp,link.sum
        ld hl,link.packed_end - 1
        ld de,link.unpacked_end - 1
        ld bc,1
        push bc
        dec c
        ld a,$80
.literals:
        call .number
        lddr
        add a,a
        jr c,.new_offset
        call .number
.match: ex (sp),hl
        push hl
        add hl,de
        lddr
        pop hl
        ex (sp),hl
        add a,a
        jr nc,.literals
.new_offset:
        call .number
        dec b
        jp z,link.mover
        dec c
        ld b,c
        ld c,(hl)
        dec hl
        srl b
        rr c                    ; leaves the length's first bit in the carry
        inc bc
        inc sp
        inc sp
        push bc
        ld bc,1
        call c,.digit
        inc bc
        jr .match
.digit: add a,a
        rl c
        rl b
        dec c
.number:                        ; into BC, which is zero
        inc c
        add a,a                 ; bits go in pairs, so only this one can be a byte's first
        jr nz,.known
        ld a,(hl)
        dec hl
        rla
.known: jr c,.digit
        ret
