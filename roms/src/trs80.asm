; A boot ROM for the TRS-80 Model I and III (`model` is 1 or 3). It boots a disk, and has the SYSTEM
; command and the well-known keyboard, screen and cassette calls, but no BASIC. It keeps its variables
; where the genuine ROM does, so a tape that loads over them breaks here too.

keyboard = $3801
break_row = $3840
shift_row = $3880
screen = $3c00
screen_end = $4000
columns = 64
error_cell = screen + 62
busy_cell = screen + 63

interrupt_port = $e0
nmi_port = $e4
mode_port = $ec
tape_port = $ff

restart_vectors = $4000
keyboard_device = $4015
blink_count = $401a
screen_device = $401d
cursor = $4020
cursor_shown = $4022
keys_down = $4036               ; seven rows
tape_port_copy = $403d
disk_nmi_hook = $4049
boot_stack = $407d
start_address = $40df
system_hook = $41e2
break_hook = $4203
write_vector = $420c
read_vector = $420e
mode_port_copy = $4210
tape_is_fast = $4211
interrupt_mask_copy = $4213
timer_ticks = $4216
stack_top = $4288

        if model == 1
disk_select = $37e1
disk_command = $37ec
boot_sector = $4200
line = $41e8
stack_bottom = $426e
cursor_glyph = '_'
; Rounds of DJNZ.
clock_to_clear = 98
clear_to_sample = 132
half_pulse = 13
rest_after_pulse = 96
missing_pulse = 135
        else
disk_select = $f4
disk_command = $f0
boot_sector = $4300
line = $42e8
stack_bottom = $425c
cursor_glyph = $b0
clock_to_clear = 110
clear_to_sample = 150
half_pulse = 12
rest_after_pulse = 120
missing_pulse = 155
        endif

disk_status = disk_command
disk_sector = disk_command + 2
disk_data = disk_command + 3

longest_line = 20
rub_out = 8
enter = 13

; ---- Fixed addresses

        org $0000
entry_power_on:
        di
        jp cold_start
        org $0008
entry_restart_08:
        jp restart_vectors
        org $0010
entry_restart_10:
        jp restart_vectors + 3
        org $0018
entry_restart_18:
        jp restart_vectors + 6
        org $0020
entry_restart_20:
        jp restart_vectors + 9
        org $0028
entry_restart_28:
        jp restart_vectors + 12
        org $002b
entry_scan_keyboard:
        jp scan_keyboard
        org $0030
entry_restart_30:
        jp restart_vectors + 15
entry_print:
        assert * == $0033
        jp print
        org $0038
entry_interrupt:
        jp restart_vectors + 18

        org $0049
entry_wait_for_key:
        call scan_keyboard
        or a
        jr z,entry_wait_for_key
        ret

        org $0060
entry_delay:
        jp delay
        org $0066
entry_reset_button:
        if model == 3
        in a,(nmi_port)
        bit 5,a
        jp nz,disk_nmi_hook     ; it was not the button
        endif
        call find_controller
        jp nz,entry_power_on
        jp ready

        org $0125               ; programs tell the models apart by this byte
        if model == 3
        db $49
        endif

        org $01c9
entry_clear_screen:
        jp clear_screen
        org $01f8
entry_motor_off:
        jp motor_off
        org $0212
entry_motor_on:
        if model == 1
        jp motor_on
        else
        ret
        endif
        org $0235
entry_read_byte:
        if model == 3
        push hl
        ld hl,(read_vector)
        ex (sp),hl
        ret
        else
        jp read_byte
        endif
        org $0264
entry_write_byte:
        if model == 3
        push hl
        ld hl,(write_vector)
        ex (sp),hl
        ret
        else
        jp write_byte
        endif
        org $0287
entry_write_leader:
        jp write_leader
        org $0296
entry_find_leader:
        jp find_leader

; ---- Starting up

        org $0300
; The first four restarts lead into BASIC, which is not here. The emulator stops at this address.
no_basic:
        jr no_basic

first_vectors:
        jp no_basic
        jp no_basic
        jp no_basic
        jp no_basic
        ret
        ds 2, 0
        ret
        ds 2, 0
        if model == 1
        ei
        ret
        nop
        else
        jp entry_timer
        endif
first_vectors_end:

cold_start:
        ld sp,boot_stack
        ld hl,restart_vectors
        ld de,restart_vectors + 1
        ld bc,tape_port_copy - restart_vectors
        ld (hl),0
        ldir
        ld hl,first_vectors
        ld de,restart_vectors
        ld bc,first_vectors_end - first_vectors
        ldir
        ld a,(break_row)
        and %100
        jr nz,.no_disk
        call find_controller
        jp nz,boot_disk
.no_disk:
        ld sp,stack_top
        ld a,$c9                ; RET
        ld (system_hook),a
        call clear_screen

        if model == 3
        ld a,$c3                ; JP
        ld (break_hook),a
        ld hl,entry_break
        ld (break_hook + 1),hl
        ld a,%00101000
        ld (mode_port_copy),a
        ld a,%00000100          ; the timer alone
        ld (interrupt_mask_copy),a
        im 1
        call motor_off
        ld hl,cassette_question
        call print_text
        call entry_wait_for_key
        sub 'L'
        ld (tape_is_fast),a
        ld a,enter
        call print
        endif

        ld hl,memory_question
        call ask
        ld hl,banner
        call print_text
entry_break:
ready:  ld sp,stack_top
        call motor_off
        ld hl,ready_prompt
        call ask
        ld de,system_word
.compare:
        ld a,(de)
        cp (hl)
        jr nz,.unknown
        inc de
        inc hl
        or a
        jr nz,.compare
        jr system
.unknown:
        ld hl,only_system
        call print_text
        jr ready

        if model == 3
cassette_question:
        db "Cass? ", 0
memory_question:
        db "Memory Size? ", 0
        else
memory_question:
        db "MEMORY SIZE? ", 0
        endif
banner: db "RUSHLIGHT BOOT ROM", enter, 0
ready_prompt:
        db "READY", enter, ">", 0
system_word:
        db "SYSTEM", 0
only_system:
        db "THIS ROM HAS NO BASIC. TYPE SYSTEM TO LOAD A TAPE.", enter, 0
system_prompt:
        db enter, "*? ", 0

; ---- Booting a disk

        if model == 1
; Clears the zero flag if there is one.
find_controller:
        ld a,(disk_status)
        or a
        ret z
        inc a
        ret

; Like the genuine ROM, it leaves the screen alone, checks for no error, and does not wait for the
; read to end.
boot_disk:
        ld a,1
        ld (disk_select),a
        ld hl,disk_command
        ld (hl),$03             ; restore
        ld bc,0
        call delay
.restoring:
        bit 0,(hl)
        jr nz,.restoring
        ld (disk_sector),a      ; the delay has left zero
        inc a
        ld (disk_select),a
        ld de,boot_sector
        ld (hl),$8c             ; read
.byte:  bit 1,(hl)
        jr z,.byte
        ld a,(disk_data)
        ld (de),a
        inc e
        jr nz,.byte
        jp boot_sector
        else
find_controller:
        in a,(disk_status)
        inc a
        ret

; Like the genuine ROM, it tries for ever, and leaves RETN at the hook.
boot_disk:
        im 1
        xor a
        out (nmi_port),a
        call clear_screen
        ld a,$d0                ; abort
        call command_disk
.try:   ld a,$0b                ; restore
        call command_disk
.restoring:
        in a,(disk_status)
        rra
        jr c,.restoring
        ld e,%10
        call await_index
        ld e,0
        call nz,await_index
        jr nz,.read
        ld hl,screen
        ld (cursor),hl
        ld hl,disk_question
        call print_text
        jr .try
.read:  ld a,$c3                ; JP
        ld (disk_nmi_hook),a
        ld hl,entry_boot_sector_read
        ld (disk_nmi_hook + 1),hl
        ld a,1
        out (disk_sector),a
        ld a,$80                ; read
        call command_disk
        out (nmi_port),a        ; the same bit lets the end of the command interrupt
        ld hl,boot_sector
        ld c,disk_data
.first: in a,(disk_status)
        and %10
        jr z,.first
        ini
        ld a,$c1                ; holds the processor until the next byte
.byte:  out (disk_select),a
        ini
        jr .byte
entry_boot_sector_read:
        pop hl
        xor a
        out (nmi_port),a
        ld hl,$45ed             ; RETN
        ld (disk_nmi_hook),hl
        in a,(disk_status)
        and %10011100
        jr nz,boot_disk.try
        jp boot_sector

; Gives command A to drive 0, in double density, and waits until the status is valid.
command_disk:
        ld b,a
        ld a,$81
        out (disk_select),a
        ld a,b
        out (disk_command),a
        ld b,10
        djnz *
        ret

; Clears the zero flag if the status's index bit comes to equal E within two turns.
await_index:
        ld bc,14000
.look:  dec bc
        ld a,b
        or c
        ret z
        in a,(disk_status)
        and %10
        cp e
        jr nz,.look
        inc a
        ret

disk_question:
        db "Diskette?", 0
        endif

; ---- The SYSTEM command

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

; ---- Cassette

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
        jr z,.listen
        ld de,$557f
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

; ---- Keyboard

; BC rounds of 26 T-states.
delay:  dec bc
        ld a,c
        or b
        jr nz,delay
        ret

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

; ---- Screen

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

        if model == 1
        ds $3000 - *, 0
        else
        ds $3800 - *, 0
        endif
