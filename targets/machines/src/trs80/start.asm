; Start-up for the TRS-80. Variables take its place once it has run, and so it calls nothing.

link.sum:
        dw 0
link.entry:
        di
        ld de,.too_little_ram
        ld hl,link.last_byte
        ld a,(hl)
        cpl
        ld (hl),a
        cp (hl)
        cpl
        ld (hl),a
        jr nz,.refuse
        ld hl,link.entry
        ld bc,link.summed
        ld de,0
.add:   ld a,e
        add a,(hl)
        ld e,a
        add a,d
        ld d,a
        cpi
        jp pe,.add
        ld hl,(link.sum)
        or a
        sbc hl,de
        ld de,.bad_sum
        jr nz,.refuse
        if link.lower_case
        ld de,.no_lower_case
        ld hl,$3c00             ; a stock Model I stores only seven bits of a cell
        ld a,'a'
        ld (hl),a
        cp (hl)
        jr nz,.refuse
        endif
        if link.is_packed
        jr link.unpack
        else
link.checked = *
        ld sp,link.stack_end
        ld a,($0125)            ; this ROM byte tells the models apart
        sub $49
        jr nz,.fill
        out ($e4),a             ; a Model III: no interrupts from the disk
        ld a,15
        if link.writes_tape
        ld (write_tape.slot_time + 1),a
        else
        ds 3
        endif
.fill:  ld hl,.vectors
        ld de,link.near
        ld c,link.vectors_size  ; the sum, or the mover, has left B at zero
        if link.vectors_size
        ldir
        else
        ds 2
        endif
        xor a
        ld b,link.near_used - link.vectors_size & $ff
.zero:  ld (de),a
        inc e
        djnz .zero
        jp link.main
.vectors:
        jp link.vector0
        jp link.vector1
        jp link.vector2
        jp link.vector3
        jp link.vector4
        jp link.vector5
        jp link.vector6
link.refuse = *
        endif
.refuse:
        ld hl,$3c00
.cell:  ld (hl),' '
        ld a,(de)
        or a
        jr z,.blank
        ld (hl),a
        inc de
.blank: inc hl
        bit 6,h
        jr z,.cell
.stop:  ld a,($387f)            ; lets an emulator see that the machine is idle
        jr .stop
.too_little_ram:
        db "NEEDS ", '0' + link.ram_k / 10, '0' + link.ram_k % 10, "K OF RAM", 0
.bad_sum:
        if link.is_on_disk
        db "DISK ERROR", 0
        else
        db "BAD LOAD: TRY AGAIN", 0
        endif
        if link.lower_case
.no_lower_case:
        db "NEEDS A MODEL III", 0
        endif
