; Bytes to and from the tape, at 500 baud and on the Model III also at 1500.

; Rounds of DJNZ.
        if model == 1
clock_to_clear = 98
clear_to_sample = 132
half_pulse = 13
rest_after_pulse = 96
missing_pulse = 135
        else
clock_to_clear = 110
clear_to_sample = 150
half_pulse = 12
rest_after_pulse = 120
missing_pulse = 155
        endif

        if model == 1
motor_on:
        ld a,%100
        jr set_tape_port
motor_off:
        xor a
set_tape_port:
        ld (tape_port_copy),a
        out (tape_port),a
        ret
        else
motor_on:
        di
        ld a,(mode_port_copy)
        or %10
        ld (mode_port_copy),a
        out (mode_port),a
        push bc
        ld bc,39000             ; half a second
        call delay
        pop bc
        ret
motor_off:
        ld a,(mode_port_copy)
        and %11111101
        ld (mode_port_copy),a
        out (mode_port),a
        ld a,(interrupt_mask_copy)
        out (interrupt_port),a
        ei
        ret

leave_if_break:
        ld a,(break_row)
        and %100
        ret z
        jp break_hook
        endif

find_leader:
        push bc
        push de
        push hl
        ld de,$00a5             ; the last byte of the leader, and the sync byte
        if model == 3
        ld hl,read_byte
        ld (read_vector),hl
        call motor_on
        ld a,(tape_is_fast)
        or a
        jr z,.leader
        ld de,$557f
        jr .listen
.leader:
        ld c,64                 ; the genuine ROM wants this many zero bits on end
.zero:  call read_bit
        jr c,.leader
        dec c
        jr nz,.zero
        ld h,c
        ld l,c
        jr .shift
        endif
.listen:
        ld hl,$ffff
.shift: call read_bit
        adc hl,hl
        ld a,h
        cp d
        jr nz,.shift
        ld a,l
        cp e
        jr nz,.shift
        ld hl,'*' * $101
        ld (error_cell),hl
        pop hl
        pop de
        pop bc
        ret

read_byte:
        push bc
        if model == 3
        ld a,(tape_is_fast)
        or a
        call nz,read_bit        ; the start bit
        endif
        ld c,1                  ; falls out after eight shifts
.shift: call read_bit
        rl c
        jr nc,.shift
        ld a,c
        pop bc
        ret

; Leaves it in the carry. Spoils A and B.
read_bit:
        if model == 3
        ld a,(tape_is_fast)
        or a
        jr nz,read_fast_bit
        endif
.clock: if model == 3
        call leave_if_break
        endif
        in a,(tape_port)
        rla
        jr nc,.clock
        ld b,clock_to_clear
        call rest
        ld b,clear_to_sample
        djnz *
        in a,(tape_port)
        rla
        ld b,1
; Waits B rounds and then writes the rest level, which clears the input latch. Keeps the carry.
rest:   djnz *
        if model == 1
        ld a,(tape_port_copy)
        else
        ld a,0
        endif
        out (tape_port),a
        ret

        if model == 3
; Times the positive half of a cycle: 12 rounds for a 1, and 24 for a 0.
read_fast_bit:
        ld b,0
.low:   in a,(tape_port)
        rra
        jr c,.high
        ld a,(break_row)
        and %100
        jr z,.low
        jp break_hook
.high:  inc b
        in a,(tape_port)
        rra
        jr c,.high
        ld a,b
        cp 18
        ret
        endif

write_leader:
        push bc
        push de
        ld de,$00a5
        if model == 1
        ld b,255
        else
        ld bc,write_byte
        ld (write_vector),bc
        call motor_on
        ld b,83
        ld a,(tape_is_fast)
        or a
        jr z,.leader
        ld de,$557f
        ld b,0
        endif
.leader:
        ld a,d
        call write_bits
        djnz .leader
        ld a,e
        call write_bits
        pop de
        pop bc
        ret

write_byte:
        if model == 3
        push af
        push bc
        ld a,(tape_is_fast)
        or a                    ; the start bit is a 0
        call nz,write_bit
        pop bc
        pop af
        endif
write_bits:
        push af
        push bc
        scf                     ; marks the end
        rla
.shift: ld c,a
        call write_bit
        ld a,c
        add a,a
        jr nz,.shift
        pop bc
        pop af
        ret

; Writes the carry. Spoils A and B.
write_bit:
        if model == 3
        ld a,(tape_is_fast)
        inc a
        dec a
        jr nz,write_fast_bit
        endif
        push af
        call write_pulse
        pop af
        jr c,write_pulse
        ld b,missing_pulse
        jr rest
write_pulse:
        ld a,%01
        ld b,half_pulse
        call hold_level
        ld a,%10
        ld b,half_pulse
        call hold_level
        xor a
        ld b,rest_after_pulse
; Writes level A and waits B rounds.
hold_level:
        if model == 1
        or %100                 ; the motor
        endif
        out (tape_port),a
        djnz *
        ret

        if model == 3
write_fast_bit:
        ld b,22
        jr c,.cycle
        ld b,52
.cycle: push bc
        inc b                   ; the other half has the time between bits added
        inc b
        inc b
        ld a,%01
        call hold_level
        pop bc
        ld a,%10
        jr hold_level
        endif
