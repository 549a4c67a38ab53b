; Reads the boot sector and runs it.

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

; Like the genuine ROM, it tries for ever, and leaves RETN at the hook. The boot sector starts inside
; the NMI, so its first RETN turns the timer's interrupt on.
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
        xor a
        out (interrupt_port),a  ; a tick would lose bytes
        ei
        inc a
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
        ld a,timer_alone
        out (interrupt_port),a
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
