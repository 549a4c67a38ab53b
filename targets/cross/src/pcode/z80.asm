; The Z80's p-code kernel. The machine's stack is A, E and C, and DE' points at the next op.
; A handler starts in the alternate set with its operand in BC, and returns in the main set.

pcode:  exx                     ; machine code enters here, and the p-code follows its call
        pop hl
.run:   push de
        ex de,hl
        exx
.loop:  ld hl,.loop             ; each op returns here
        push hl
        ex af,af'
        exx
        ld a,(de)
        inc de
        ld hl,.runs-1
.find:  inc hl
        sub (hl)
        jp nc,.find
        add a,(hl)
        jr nz,.found
        ld a,(de)
        inc de
.found: ld bc,.handlers-.runs
        add hl,bc
        ld c,(hl)
        add hl,bc
        ld c,a
        ex af,af'
        jp (hl)
.runs:
        ; classes

        if .has_increment
.increment:
        ld hl,.variables-1
        add hl,bc
        inc (hl)
        endif
        if .has_load || .has_increment
.load:  ld hl,.variables-1
        add hl,bc
        ld c,(hl)
        inc c
        endif
.constant:
        dec c
        exx
        ld c,e
        ld e,a
        exx
        ld a,c
        exx
        ret

        if .has_store
.store: ld hl,.variables-1
        add hl,bc
        ld (hl),a
        exx
        ret
        endif

        if .has_native
.native:
        ld hl,.native_table-2
        call .entry
        push hl
        exx
        ret
        endif

        if .has_call
.call:  ld hl,.call_table-2
        call .entry
        jr .run
        endif

        if .has_index
.index: call .array
        ld c,a
        add hl,bc
        ld a,(hl)
        exx
        ret
        endif

        if .has_put
.put:   call .array
        push hl
        exx
        pop hl
        ld d,0
        add hl,de
        ld (hl),a
        ret
        endif

        if .has_index || .has_put
.array: ld hl,.index_table-2
        endif
.entry: add hl,bc
        add hl,bc
        ld c,(hl)
        inc hl
        ld h,(hl)
        ld l,c
        ret

        if .has_equal
.equal: call .compare
        db $2e                  ; `ld l,n` skips the next byte
        endif
        if .has_equal || .has_zero
.zero:  or a
        jr z,.always
        exx
        ret
        endif

        if .has_notequal
.notequal:
        call .compare
        db $2e
        endif
        if .has_notequal || .has_notzero
.notzero:
        or a
        jr nz,.always
        exx
        ret
        endif

        if .has_less
.less:  call .compare
        jr c,.always
        exx
        ret
        endif

        if .has_greaterorequal
.greaterorequal:
        call .compare
        jr c,.done
        endif
.always:
        bit 7,c
        jr z,.ahead
        dec b
.ahead: ex de,hl
        add hl,bc
.go:    ex de,hl
.done:  exx
        ret

        if .has_goto
.goto:  ld hl,.goto_table-2
        call .entry
        jr .go
        endif

.compare:
        exx
        ld l,a
        ld a,e
        cp l
        exx
        ret

; These two are called as machine code is.
.return:
        pop hl
        exx
        pop de
        exx
        ret

        if .has_drop
.drop:  ld a,e
        ld e,c
        ret
        endif
