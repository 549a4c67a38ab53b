; From power-on to the READY prompt.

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
        ld a,timer_alone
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
