; Text on the screen, which scrolls.

print_text:
        ld a,(hl)
        or a
        ret z
        call print
        inc hl
        jr print_text

; Prints A. Of the control codes it knows Enter and rub-out. Spoils DE.
print:  push af
        push bc
        push hl
        ld hl,(cursor)
        cp enter
        jr z,.new_line
        cp rub_out
        jr z,.back
        cp ' '
        jr c,.done
        if model == 1
        cp $60
        jr c,.store
        cp $80
        jr nc,.store
        sub 'a' - 'A'
        endif
.store: ld (hl),a
        jr .advance
.back:  dec hl
        ld a,h
        cp >screen
        jr c,.done
        ld (hl),' '
        jr .place
.new_line:
        ld a,l
        or columns - 1
        ld l,a
.advance:
        inc hl
        ld a,h
        cp >screen_end
        jr nz,.place
        ld hl,screen + columns
        ld de,screen
        ld bc,screen_end - screen - columns
        ldir
        ex de,hl
        call blank_to_end
.place: ld (cursor),hl
.done:  pop hl
        pop bc
        pop af
        ld de,screen_device
        ret

clear_screen:
        push hl
        ld hl,screen
        ld (cursor),hl
        call blank_to_end
        pop hl
        ret

blank_to_end:
        push hl
.cell:  ld (hl),' '
        inc hl
        ld a,h
        cp >screen_end
        jr nz,.cell
        pop hl
        ret
