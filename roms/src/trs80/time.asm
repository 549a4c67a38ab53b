; The Model III's timer interrupt, and the delay that programs may call.

        if model == 3
entry_timer:
        push af
        push hl
        in a,(mode_port)
        ld hl,timer_ticks
        inc (hl)
        ld hl,blink_count
        inc (hl)
        ld a,(cursor_shown)
        or a
        jr z,.done
        bit 3,(hl)
        jr z,.draw
        ld a,' '
.draw:  ld hl,(cursor)
        ld (hl),a
.done:  pop hl
        pop af
        ei
        ret
        endif

; BC rounds of 26 T-states.
delay:  dec bc
        ld a,c
        or b
        jr nz,delay
        ret
