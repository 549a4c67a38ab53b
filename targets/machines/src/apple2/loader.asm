; The boot sector. It has the controller's PROM read the program, and prepares the disk drivers.

PROM_READ = $5c                 ; in the slot's page
RESET_CHECK = $03f4
prom_buffer = $26
prom_sector = $3d
prom_track = $41
sectors_left = disk_patience    ; on this track
sector = disk_sector
scratch = disk_previous

        assert link.origin % 256 == 0 && link.origin > $0800
        org $0800
        db 0                    ; the PROM reads one sector, and then jumps to `start`
start:  lda #$60                ; an RTS here makes that a subroutine
        sta start
        inc RESET_CHECK         ; Reset now boots again, and does not go to BASIC
        stx disk_slot
        lda PHASE_OFF,x
        txa
        lsr
        lsr
        lsr
        lsr
        ora #$c0
        sta read + 2
        sty disk_half_track     ; Y is 0
        ldx #$ff
        txs

; RAM comes in 16K banks.
        lda #$40
bank:   sta disk_ram_end
        sta prom_buffer + 1
        cmp #$c0
        beq track
.byte:  tya
        sta (prom_buffer),y
        cmp (prom_buffer),y
        bne track
        iny
        bne .byte
        lda disk_ram_end
        adc #$40 - 1            ; the carry is set
        bne bank

; Starts with the sector after the one that is passing, wherever the disk has turned to.
track:  ldx disk_slot
.mark:  jsr nibble
        cmp #$d5
        bne .mark
        ldy #8                  ; the rest of the prologue, the volume, the track and the sector
.skip:  sta sector
        jsr nibble
        dey
        bne .skip
        sec
        rol sector
        and sector
        tay
        lda #16
        sta sectors_left
next:   iny
        tya
        and #15
        sta sector
        sta prom_sector
        lsr                     ; to the drivers' numbers: the even sectors, and then the odd
        bcc .even
        ora #8
.even:  sta scratch
        lda disk_half_track
        lsr
        sta prom_track
        asl
        asl
        asl
        asl
        adc scratch
        sbc #link.first_sector - 1      ; the carry is clear
        cmp #link.sectors
        bcs passed
        adc #>link.origin
        sta prom_buffer + 1
        ldx disk_slot
read:   jsr $c000 + PROM_READ
passed: ldy sector
        iny                     ; the next one goes by while the PROM decodes
        dec sectors_left
        lda sectors_left
        and #7
        bne next
        iny
        lda sectors_left
        bne next
        lda prom_track
        cmp #(link.first_sector + link.sectors - 1) / 16
        beq loaded
        jsr half_step
        jsr half_step
        jmp track

; A nibble has two ones together below its top bit, and at most one pair of zeros.
loaded: ldx disk_slot
        lda MOTOR_OFF,x
        ldy #0
        sty disk_run_up
        ldx #FIRST_NIBBLE
.judge: txa
        sta disk_values,x
        asl
        and disk_values,x
        and #$7e
        beq .judged
        txa
        asl
        ora disk_values,x
        eor #$ff
        and #$7e
        sta scratch
        dec scratch
        and scratch
        bne .judged
        tya
        sta disk_values,x
        iny
.judged:
        inx
        bne .judge
        ldx #disk_stack_floor - disk_prologue - 1
.mark:  lda marks,x
        sta disk_prologue,x
        dex
        bpl .mark
        jmp link.entry

half_step:
        inc disk_half_track
        lda disk_half_track
        and #3
        asl
        ora disk_slot
        tax
        lda PHASE_ON,x
        lda #STEP_TIME
        jsr MONITOR_WAIT
        lda PHASE_OFF,x
        rts

nibble: lda LATCH,x
        bpl nibble
        rts

marks:  db $ad, $aa, $d5, 0, $de, $aa, $eb, $ff
