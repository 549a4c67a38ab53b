; Keys and lines.

longest_line = 20

; A is a key that has newly gone down, or zero. Spoils DE.
scan_keyboard:
        push bc
        push hl
        ld de,keyboard
        ld hl,keys_down
        ld c,0                  ; the number of the row's first key
.row:   ld a,(de)
        ld b,a
        xor (hl)
        ld (hl),b
        and b
        jr nz,.confirm
        inc hl
        ld a,c
        add a,8
        ld c,a
        sla e
        jp p,.row
        xor a
        jr .done
.confirm:
        push bc
        push af
        ld bc,1400              ; about 20 ms, for the contacts to settle
        call delay
        pop af
        pop bc
        ld b,a
        ld a,(de)
        ld (hl),a
        and b
        jr z,.done
        dec c
.column:
        inc c
        rra
        jr nc,.column
        ld hl,plain_keys
        ld a,(shift_row)
        or a
        jr z,.look_up
        ld hl,shifted_keys
.look_up:
        ld b,0
        add hl,bc
        ld a,(hl)
.done:  pop hl
        pop bc
        ld de,keyboard_device
        ret

plain_keys:
        db "@ABCDEFGHIJKLMNOPQRSTUVWXYZ", 0, 0, 0, 0, 0
        db "0123456789:;,-./", enter, 31, 1, 91, 10, rub_out, 9, " "
shifted_keys:
        db "@abcdefghijklmnopqrstuvwxyz", 0, 0, 0, 0, 0
        db "0!", 34, "#$%&", 39, "()*+<=>?", enter, 31, 1, 27, 26, 24, 25, " "

; Prints the text at HL and reads a line. HL is then the line, which ends with a zero.
ask:    call print_text
        ld hl,line
.key:   ld a,cursor_glyph
        ld (cursor_shown),a
        ld de,(cursor)
        ld (de),a
        call entry_wait_for_key
        ld c,a
        xor a
        ld (cursor_shown),a
        ld de,(cursor)
        ld a,' '
        ld (de),a
        ld a,c
        cp enter
        jr z,.done
        cp rub_out
        jr z,.back
        cp ' '
        jr c,.key
        ld a,l
        cp (line + longest_line) & $ff
        jr z,.key
        ld (hl),c
        inc hl
.echo:  ld a,c
        call print
        jr .key
.back:  ld a,l
        cp line & $ff
        jr z,.key
        dec hl
        jr .echo
.done:  ld (hl),0
        ld hl,line
        jr print
