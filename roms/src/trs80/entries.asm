; The addresses that programs know. Each leads to a routine in another file.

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
