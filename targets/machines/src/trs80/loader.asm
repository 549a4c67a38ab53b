; The boot sector, which controller.asm follows. It reads the program and starts it.

LOADER = $4200
driver_motor_is_new = $4000

        org LOADER
        nop                     ; other tools know a disk by these three bytes
        cp $11
        di
        if link.model_3
        ld hl,$4300             ; this ROM puts the sector where the program goes
        ld de,LOADER
        ld bc,256
        ldir
        jp load
        else
        call driver_await_disk  ; this ROM does not wait for its own read to end
        endif
load:   ld sp,LOADER
        ld hl,link.first_sector
.next:  push hl
        call select_sector
        pop hl
        push hl
        ld a,l
        add a,(link.origin >> 8) - link.first_sector
        ld h,a
        ld l,<link.origin
        call read_sector
        pop hl
        or a
        jr nz,.fail
        inc l
        ld a,l
        cp link.first_sector + link.sectors
        jr nz,.next
        jp link.entry
.fail:  if link.model_3 == 0    ; a Model III's screen is clear, and we lie over its ROM's variables
        call $01c9              ; the ROM clears the screen
        endif
        ld hl,.message
        ld de,$3c00
        ld bc,.message_end - .message
        ldir
.stop:  ld a,($387f)            ; lets an emulator see that the machine is idle
        jr .stop
.message:
        db "DISK ERROR"
.message_end:

