; A boot PROM for a Disk II controller in `slot`. It reads track 0 from sector 0 up to $0800, while
; the sector's number is below the byte there, and then jumps to $0801. It uses the RAM that the
; genuine PROM does, and like it leaves the motor and phase 0 on and tries for ever.

buffer = $26
slot_times_16 = $2b
scratch = $3c
sector = $3d
found_track = $40
track = $41
low_values = $0300              ; two bits of each byte, last first
values = $0356 - $80            ; what each nibble stands for
boot_sector = $0800

phase_off = $c080
phase_on = $c081
motor_on = $c089
drive_one = $c08a
any_latch = $c08c
latch = any_latch + 16 * slot
read_mode = $c08e
wait = $fca8
low_count = 86

        org $c000 + 256 * slot
entry_boot:
        bit $20                 ; the Monitor knows a controller by these four operands
        ldy #$00
        bit $03
        bit $3c

; A nibble has two ones together below its top bit, and at most one pair of zeros.
        ldx #$80
.judge: stx scratch
        txa
        asl a
        and scratch
        and #$7e
        beq .judged
        txa
        asl a
        ora scratch
        eor #$ff
        and #$7e
        sta scratch
        dec scratch
        and scratch
        bne .judged
        tya
        sta values,x
        iny
.judged:
        inx
        bne .judge
        stx buffer
        stx sector
        stx track
        lda #>boot_sector
        sta buffer + 1
        ldx #16 * slot
        stx slot_times_16
        lda read_mode,x
        lda drive_one,x
        lda motor_on,x
        ldy #80                 ; steps outward, ending on phase 0
.step:  lda phase_off,x
        tya
        and #3
        asl a
        ora slot_times_16
        tax
        lda phase_on,x
        lda #$56
        jsr wait
        dey
        bpl .step

        ds entry_boot + $5c - *, $ea    ; no-ops

; As on the genuine PROM, a caller must bring 16 times the slot in X.
entry_read:
        ldy #$96
.mark:  sty scratch
.search:
        jsr nibble
.first: cmp #$d5
        bne .search
        jsr nibble
        cmp #$aa
        bne .first
        jsr nibble
        cmp scratch
        bne entry_read
        lsr a
        bcs data
        ldy #3                  ; volume, track, sector
.pair:  sta found_track
        jsr nibble
        sec
        rol a
        sta scratch
        jsr nibble
        and scratch
        dey
        bne .pair
        cmp sector
        bne entry_read
        lda found_track
        cmp track
        bne entry_read
        ldy #$ad
        bne .mark

data:   ldy #low_count
        lda #0
.low:   ldx latch
        bpl .low
        eor values,x
        sta low_values - 1,y
        dey
        bne .low
.high:  ldx latch
        bpl .high
        eor values,x
        sta (buffer),y
        iny
        bne .high
.sum:   ldx latch
        bpl .sum
        cmp values,x
        bne again
.third: ldx #low_count
.join:  dex
        bmi .third
        lda (buffer),y
        lsr low_values,x
        rol a
        lsr low_values,x
        rol a
        sta (buffer),y
        iny
        bne .join
        inc buffer + 1
        inc sector
        ldx slot_times_16
        lda sector
        cmp boot_sector
        bcc entry_read
        jmp boot_sector + 1

nibble: lda any_latch,x
        bpl nibble
        rts

again:  ldx slot_times_16
        jmp entry_read

        org entry_boot + 256
