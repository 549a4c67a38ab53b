; Echoes keys. Enter scrolls, 1 saves the line, 2 restores it and 3 pauses.
main:   xor a
.clear: push af
        call select_row
        call clear_row
        pop af
        inc a
        cp ROWS
        jr nz,.clear
.key:   call key
        ld hl,line
        ld de,LINE_SIZE
        cp '1'
        jr z,.save
        cp '2'
        jr z,.restore
        cp '3'
        jr z,.pause
        cp 13
        jr z,.enter
        cp 8
        jr nz,.type
        ld a,'<'
.type:  ld de,(column)
        add hl,de
        ld (hl),a
        call put
        ld hl,column
        inc (hl)
        jr .key
.save:  call write_tape
        jr .enter
.pause: call pause
        call jitter
        jr .enter
.restore:
        ld (hl),'-'
        call read_tape
        ld a,(line)
        ld e,0
        call put
        ld a,(line + 1)
        ld e,1
        call put
.enter: ld a,2
        call scroll
        xor a
        ld (column),a
        ld a,ROWS - 2
        jr .clear
