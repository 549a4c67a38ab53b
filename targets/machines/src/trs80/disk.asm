; The disk drivers that the boot sector has no use for. The others are in controller.asm.

; Counts the frames whose last byte is RAM. Past the top of memory comes ROM, which ends the count.
cache_frames:
        ld hl,link.cache + 255 & $ffff
        ld bc,link.most_frames << 8
.frame: ld a,(hl)
        cpl
        ld (hl),a
        cp (hl)
        jr nz,.done
        inc c
        inc h
        djnz .frame
.done:  ld a,c
        ret

; A read may try while the motor gathers speed, but a write waits for a second.
write_sector:
        ld e,DISK_ABORT         ; only to start the motor
        call driver_command
        push hl
        ld hl,driver_motor_is_new
        cp (hl)
        ld (hl),a
        jr z,.steady
        ld h,a
        ld l,a
.wait:  dec hl
        inc bc                  ; only passes time
        ld a,h
        or l
        jr nz,.wait
.steady:
        pop hl
        ld c,DISK_WRITE
        if link.model_3 == 0
        ld de,$127e             ; LD A,(HL) and LD (DE),A
        endif
        jr driver_transfer
