; Drivers for the TRS-80 Model I and Model III.
;
; Bytes arrive in A and then E, words in HL and then DE. A result leaves in A.
; Each paragraph is linked only if something calls it, so none runs on into the next.
KEYBOARD = $3800                ; each low address bit selects a row of keys
ANY_KEY = KEYBOARD + $7f
SHIFT_KEYS = KEYBOARD + $80
SCREEN = $3c00
COLUMNS = 64
LAST_TWO_ROWS = SCREEN + 14 * COLUMNS
TAPE = $ff                      ; bits 0-1 output, bit 7 "a pulse came"; any write clears that
TAPE_MOTOR = %100               ; in TAPE, on the Model I
OPTIONS = $ec                   ; on the Model III; nothing answers here on a Model I
OPTIONS_MOTOR = %10
OPTIONS_USUAL = %100000         ; keeps the picture steady

select_row:
        add a,a
        add a,a
        add a,a
        add a,a
        ld l,a
        ld h,SCREEN >> 10
        add hl,hl
        add hl,hl
        ld (put + 1),hl
        ret

put:    ld hl,SCREEN            ; select_row changes this operand
        ld d,0
        add hl,de
        ld (hl),a
        ret

fill:   bit 6,e
        ret nz
        call put                ; leaves the address in HL
.cell:  ld (hl),a
        inc l
        inc e
        bit 6,e
        jr z,.cell
        ret

take:   ld hl,(put + 1)
        or l
        ld l,a
        ld a,(hl)
        ld (hl),' '
        ret

clear_row:
        ld hl,(put + 1)
        ld bc,COLUMNS / 4 * 256 + ' '
.cells:
        ld (hl),c
        inc l
        ld (hl),c
        inc l
        ld (hl),c
        inc l
        ld (hl),c
        inc l
        djnz .cells
        ret

scroll: call select_row         ; leaves the address in HL, and no carry
        ex de,hl
        ld hl,LAST_TWO_ROWS
        sbc hl,de
        ret z
        ld b,h
        ld c,l
        ld hl,2 * COLUMNS
        add hl,de
.cells: ldi                     ; a fifth faster than LDIR
        ldi
        ldi
        ldi
        ldi
        ldi
        ldi
        ldi
        jp pe,.cells
        ret

; A key counts the moment that it closes, and is then marked as held. It loses the mark only
; after staying open for 20 ms on end, which hides the bounce of both press and release.
key:    ld hl,driver_keys       ; a count of scans, then the held keys of each row
        inc (hl)
        ld de,KEYBOARD + 1
.row:   inc hl
        ld bc,0                 ; C gathers every key that is seen closed
.watch: ld a,(de)
        or c
        ld c,a
        cp (hl)
        jr z,.next
        or (hl)
        xor (hl)
        jr nz,.pressed
        ex (sp),hl              ; these only pass time
        ex (sp),hl
        ex (sp),hl
        ex (sp),hl
        djnz .watch
        ld (hl),c
.next:  rlc e
        jp p,.row
        jr key
.pressed:
        ld c,a                  ; of several new keys, take the lowest
        neg
        and c
        ld c,a
        or (hl)
        ld (hl),a
        ld a,l                  ; number the keys from '@', eight to a row
        add a,a
        add a,a
        add a,a
        add a,<'@' - 1 - 8 * (driver_keys + 1)
.bit:   inc a
        rrc c
        jr nc,.bit
        cp '@' + 32
        ret c
        sub '@' + 48
        jr nc,.last_row
        add a,'@'               ; '0' to '?', of which the last four are shifted signs
        cp '<'
        jr c,.shift
        xor $10
.shift: ld c,a
        ld a,(SHIFT_KEYS)
        or a
        ld a,c
        ret z
        xor $10
        ret
.last_row:
        xor 13                  ; Enter is key 0 and becomes 13; left is key 5 and becomes 8
        cp 7 ^ 13
        ret nz
        ld a,' '
        ret

jitter: ld a,(driver_keys)
        ret

pause:  xor a
.spin:  add hl,hl
        djnz .spin
        dec a
        jr nz,.spin
        ret

write_tape:
        call driver_motor_on
        ld bc,255 << 8          ; the leader: B bytes, each the zero in C
.leader:
        push bc
        call .byte
        pop bc
        djnz .leader
        ld c,$a5
.next:  call .byte
        ld a,d
        or e
        jr z,driver_motor_off
        ld c,(hl)
        inc hl
        dec de
        jr .next
.byte:  ld b,8
.bit:   xor a
        scf
        call .half_cell
        rlc c
        call .half_cell
        djnz .bit
        ret
; Eight slots of 125 microseconds. A carry shifts through the output bits, which makes a pulse.
.half_cell:
        push bc
        ld c,8
.slot:  adc a,a
        and %11
        or TAPE_MOTOR
        out (TAPE),a
.slot_time:
        ld b,13                 ; start-up raises this on the faster Model III
        djnz *
        dec c
        jr nz,.slot
        pop bc
        ret

driver_motor_on:
        ld a,OPTIONS_USUAL | OPTIONS_MOTOR
        out (OPTIONS),a
; Waits 16 T for each unit of A. Then carry tells whether a pulse has come since the last call.
driver_pulse_after:
        dec a
        jr nz,driver_pulse_after
        in a,(TAPE)
        rla
        ld a,TAPE_MOTOR
        out (TAPE),a
        ret

driver_motor_off:
        ld a,OPTIONS_USUAL
        out (OPTIONS),a
        xor a
        out (TAPE),a
; Waits until no key has been down for 20 ms.
driver_keys_up:
        ld b,4
.watch: ld a,(ANY_KEY)
        or a
        jr nz,driver_keys_up
        dec bc
        or b
        jr nz,.watch
        ret

read_tape:
        call driver_keys_up
        call driver_motor_on
.sync:  call .bit
        ld a,c
        cp $a5
        jr nz,.sync
.byte:  ld b,8
.bits:  call .bit
        djnz .bits
        ld (hl),c
        inc hl
        dec de
        ld a,d
        or e
        jr nz,.byte
        push af
.leave: pop af                  ; drops the return address of .bit
        jr driver_motor_off
; Shifts a bit into C. A Model I looks for its pulse from 0.7 to 1.7 ms after the clock pulse,
; and a Model III from 0.6 to 1.5 ms. Both suit a pulse at 1 ms and the next clock at 2 ms.
.bit:   ld a,(ANY_KEY)
        or a
        jr nz,.leave
        in a,(TAPE)
        rla
        jr nc,.bit
        ld a,72
        call driver_pulse_after
        ld a,106
        call driver_pulse_after
        rl c
        ret
