; What lies at the same address as in the genuine ROM. Each call spoils the registers and the zero
; page that it does there, so that no program can come to rely on their being kept.

        org $fb2f
entry_text_mode:
        lda #0
        sta status
        sta window
        sta window + 2
        lda #columns
        sta window + 1
        lda #rows
        sta window + 3
show_text:
        bit text_mode
        bit page_one
        bit low_resolution
        lda #0
        sta column
        lda #rows - 1
        jmp select_row

        org $fbb3               ; programs tell the models apart by these two bytes
        if is_iie
        db $06
        else
        db $ea
        endif
        org $fbc0
        db $ea

        org $fc58
entry_clear_screen:
        jmp clear_screen

; Takes (5A^2 + 27A + 26) / 2 cycles with its call, and leaves A at zero.
        org $fca8
entry_wait:
        sec                     ; adding $fe and the carry counts down
.round: pha
.count: adc #$fe
        bne .count
        pla
        adc #$fe
        bne .round
        rts

        org $fd67
entry_read_line:
        if is_iie
        inc iie_saved_y
        endif
        jmp read_line

        org $fded
entry_print:
        jmp (output_hook)
entry_print_on_screen:
        jmp print

        org $fe84
entry_normal_video:
        ldy #$ff
        sty inverse_mask
        rts

; The genuine one also spoils A and $3e. Games call this as they start, so more cycles here would
; change where the disk has turned to in every measured turn.
        org $fe93
entry_screen_output:
        ldx #<entry_print_on_screen
        ldy #>entry_print_on_screen
        stx output_hook
        sty output_hook + 1
        rts

        org $fecd
entry_write:
        jmp write
        org $fefd
entry_read:
        jmp read

        org $ff58
entry_return:
        rts

        org $fffa
        dw reset, reset, reset
