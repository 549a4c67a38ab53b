; The 6502's p-code kernel. The machine's stack is A, `second` and `third`.
; A handler starts with its operand in X, the carry set and the zero flag set by A.

pcode.last = pcode.registers    ; the address of the last byte fetched
pcode.pointer = pcode.registers + 2
pcode.top = pcode.registers + 4
pcode.second = pcode.registers + 5
pcode.third = pcode.registers + 6

pcode:  sta .top                ; machine code enters here, and the p-code follows its call
        sty .second
        stx .third
        pla
        tay
        pla
        if .has_call
        jmp .run
.call:  ldy .call_low-1,x
        lda .call_high-1,x
        endif
.run:   tax
        lda .last
        pha
        lda .last+1
        pha
        sty .last
        stx .last+1
        lda .top
.loop:  jsr .step
        jmp .loop

        if .has_native
.native:
        lda .native_high-1,x
        pha
        lda .native_low-1,x
        pha
        lda .top
        ldy .second
        ldx .third
        rts
        endif

        if .has_increment
.increment:
        inc .variables-1,x
        endif
        if .has_load || .has_increment
.load:  lda .variables-1,x
        tax
        inx
        endif
.constant:
        dex
        lda .second
        sta .third
        lda .top
        sta .second
        txa
        rts

        if .has_store
.store: sta .variables-1,x
        rts
        endif

.step:  sta .top
        jsr .fetch
        ldx #$ff
        sec
.find:  inx
        sbc .runs,x
        bcs .find
        adc .runs,x
        bne .found
        jsr .fetch
.found: ldy .handlers,x
        sty .origin-1
        tax
        lda .top
        bcs .origin             ; its distance has just been stored
.origin:

        if .has_zero
.zero:  beq .always
        rts
        endif

        if .has_notzero
.notzero:
        bne .always
        rts
        endif

        if .has_equal
.equal: lda .second
        cmp .top
        beq .always
        rts
        endif

        if .has_notequal
.notequal:
        lda .second
        cmp .top
        bne .always
        rts
        endif

        if .has_less
.less:  lda .second
        cmp .top
        bcc .always
        rts
        endif

        if .has_greaterorequal
.greaterorequal:
        lda .second
        cmp .top
        bcc .done
        endif
.always:
        tay
        txa
        bpl .ahead
        dec .last+1
.ahead: clc
        adc .last
        sta .last
        bcc .moved
        inc .last+1
.moved: tya
.done:  rts

        if .has_goto
.goto:  ldy .goto_low-1,x
        sty .last
        ldy .goto_high-1,x
        sty .last+1
        rts
        endif

        if .has_index
.index: jsr .array
        tay
        lda (.pointer),y
        rts
        endif

        if .has_put
.put:   jsr .array
        ldy .second
        sta (.pointer),y
        rts
        endif
        assert * - .origin <= 128 && .origin - pcode <= 128

        if .has_index || .has_put
.array: ldy .index_low-1,x
        sty .pointer
        ldy .index_high-1,x
        sty .pointer+1
        rts
        endif

.fetch: inc .last
        bne .same_page
        inc .last+1
.same_page:
        ldy #0
        lda (.last),y
        rts

; These two are called as machine code is.
.return:
        pla
        pla
        pla
        sta .last+1
        pla
        sta .last
        lda .top
        rts

        if .has_drop
.drop:  tya
        stx .second
        rts
        endif

.runs:
        ; classes
