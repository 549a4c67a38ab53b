; Works the Model I's WD1771 or the Model III's WD1793, for both the game and the boot sector.
;
; No wait for a command needs a count. The motor stops by itself, and the status then says "not ready".
; The bit for a write fault is not tested, since the engine reads back all that it writes.
        if link.model_3
DISK_COMMAND = $f0              ; a port
DISK_SELECT = $f4
DISK_DRIVE = %10100001          ; drive 0, in double density, precompensated for the saves' tracks
DISK_HOLD = %01000000           ; stops the processor until a byte is due
DISK_READ = $80
FIRST_SECTOR = 1
TRACK_SECTORS = 18
        else
DISK_COMMAND = $37ec            ; an address
DISK_SELECT = $37e1
DISK_DRIVE = 1
DISK_READ = $88
FIRST_SECTOR = 0
TRACK_SECTORS = 10
        endif
DISK_STATUS = DISK_COMMAND
DISK_TRACK = DISK_COMMAND + 1
DISK_SECTOR = DISK_COMMAND + 2
DISK_DATA = DISK_COMMAND + 3
DISK_WRITE = DISK_READ + $20
DISK_RESTORE = $0b              ; both at the slowest rate, which old drives need
DISK_SEEK = $1b
DISK_ABORT = $d0
DISK_BUSY = %00000001
DISK_BYTE_DUE = %00000010
DISK_NOT_READY = %10000000
DISK_READ_ERRORS = %10011100
DISK_TRIES = 7                  ; the first five outlast the motor's start
DISK_TRIES_AFTER_RESTORE = 2

select_sector:
        ld bc,-TRACK_SECTORS
        xor a
.track: ld (driver_transfer.track + 1),a
        inc a
        add hl,bc
        jr c,.track
        ld a,l
        add a,TRACK_SECTORS + FIRST_SECTOR
        if link.model_3
        out (DISK_SECTOR),a
        else
        ld (DISK_SECTOR),a
        endif
        ret

read_sector:
        ld c,DISK_READ
        if link.model_3 == 0
        ld de,$771a             ; LD A,(DE) and LD (HL),A
        endif
; Runs command C on the bytes at HL, and gives the engine's Outcome.
driver_transfer:
        if link.model_3 == 0
        ld (.move),de
        endif
        ld b,DISK_TRIES
.try:   push bc
        push hl
        ld a,b
        cp DISK_TRIES_AFTER_RESTORE
        ld e,DISK_RESTORE       ; the head may not be where the controller thinks
        call z,driver_move_head
.track: ld e,0                  ; select_sector changes this operand
        if link.model_3
        in a,(DISK_TRACK)
        else
        ld a,(DISK_TRACK)
        endif
        cp e
        jr z,.on_track
        ld a,e
        if link.model_3
        out (DISK_DATA),a
        else
        ld (DISK_DATA),a
        endif
        ld e,DISK_SEEK
        call driver_move_head
        set 2,c                 ; the controller lets the head settle
.on_track:
        ld e,c
        call driver_command
        if link.model_3
        ld bc,DISK_DATA
        bit 5,e
        ld de,(DISK_DRIVE | DISK_HOLD) << 8 | DISK_BYTE_DUE
        jr nz,.first_out
.first_in:
        in a,(DISK_STATUS)
        dec a                   ; busy, and nothing else
        jr z,.first_in
        ini                     ; there is no time to ask first
        cp e
        jr nz,.end
        ld a,d
.in:    out (DISK_SELECT),a
        ini
        jr nz,.in
        jr .end
.first_out:
        in a,(DISK_STATUS)
        dec a
        jr z,.first_out
        cp e
        jr nz,.end
        outi
        ld a,80                 ; the second byte is further off than a hold can last
.gap:   dec a
        jr nz,.gap
        ld a,d
.out:   out (DISK_SELECT),a
        outi
        jr nz,.out
        else
        ld de,DISK_DATA
        ld b,a
.byte:  ld a,(DISK_STATUS)      ; once a command has failed, this runs through without waiting
        and DISK_NOT_READY | DISK_BYTE_DUE | DISK_BUSY
        dec a
        jr z,.byte
.move:  ds 2
        inc hl
        djnz .byte
        endif
.end:   call driver_await_disk
        pop hl
        pop bc
        ld e,a
        ld a,c
        add a,a                 ; a write's own bit becomes the bit for "protected"
        or DISK_READ_ERRORS
        and e
        ret z
        add a,a
        jr c,.no_disk
        ld a,2                  ; Protected
        ret m
        djnz .try
        inc a                   ; BadSector
        ret
.no_disk:
        ld e,DISK_ABORT
        call driver_command
        inc a                   ; NoDisk
        ret

driver_move_head:
        call driver_command
; Gives the status, once the command has ended or the motor has stopped.
driver_await_disk:
        if link.model_3
        in a,(DISK_STATUS)
        else
        ld a,(DISK_STATUS)
        endif
        or a
        ret m
        bit 0,a
        ret z
        jr driver_await_disk

; Runs the motor, gives command E, and waits until the status is valid. Leaves A at zero.
driver_command:
        ld d,128                ; some drives are ready only after two turns, so allow a second
.select:
        if link.model_3
        in a,(DISK_STATUS)
        rla
        ld a,DISK_DRIVE
        out (DISK_SELECT),a
        else
        ld a,(DISK_STATUS)
        rla
        ld a,DISK_DRIVE
        ld (DISK_SELECT),a
        endif
        jr nc,.ready
        ld (driver_motor_is_new),a
        djnz .select
        dec d
        jr nz,.select
.ready: ld a,e
        if link.model_3
        out (DISK_COMMAND),a
        else
        ld (DISK_COMMAND),a
        endif
        ld a,8
.wait:  dec a
        jr nz,.wait
        ret
