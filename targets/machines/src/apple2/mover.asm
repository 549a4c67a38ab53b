; Follows an unpacked image: moves it down into place and goes on with it.

        org LOADED + LENGTH
mover:
.skipped = -LENGTH & $ff        ; so that Y reaches 0 at the end
        ldx #>LENGTH + .skipped
        ldy #.skipped
.from:  lda LOADED - .skipped,y
.to:    sta ORIGIN - .skipped,y
        iny
        bne .from
        inc .from + 2
        inc .to + 2
        dex
        bne .from
        jmp ENTRY
