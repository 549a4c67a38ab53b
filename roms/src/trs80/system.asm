; The SYSTEM command, which loads a program from tape.

system: ld hl,stack_bottom      ; the genuine loader's stack gets this deep
.spoil: ld (hl),l
        inc l
        ld a,l
        cp stack_top & $ff
        jr nz,.spoil
        ld sp,stack_top
        call system_hook
        ld hl,system_prompt
        call ask
        ld a,(hl)
        cp '/'
        jr nz,load
        ld hl,(start_address)
        jp (hl)

load:   xor a
        call entry_motor_on
.search:
        call find_leader
        call read_byte
        cp $55
        jr nz,.search
        ld hl,line
        ld b,6
.name:  ld a,(hl)
        or a
        jr z,.record            ; only what was typed is compared
        call read_byte
        cp (hl)
        jr nz,.search
        inc hl
        djnz .name
.record:
        call read_byte
        cp $78
        jr z,.end
        cp $3c
        jr nz,.record
        call read_byte
        ld b,a
        call read_address
        add a,l
        ld c,a
.data:  call read_byte
        ld (hl),a
        inc hl
        add a,c
        ld c,a
        djnz .data
        call read_byte
        cp c
        jr z,.blink
        ld a,'C'                ; a bad sum does not stop the load
        ld (error_cell),a
.blink: ld a,(busy_cell)
        xor '*' ^ ' '
        ld (busy_cell),a
        jr .record
.end:   call read_address
        ld (start_address),hl
        call motor_off
        jr system

; Leaves it in HL, and its high byte in A too.
read_address:
        call read_byte
        ld l,a
        call read_byte
        ld h,a
        ret
