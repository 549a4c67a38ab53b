; Follows an image that was loaded above a DOS, or unpacked: moves it down into place and starts it.

        org LOADED + LENGTH
        di
        ld hl,LOADED
        ld de,ORIGIN
        ld bc,LENGTH
        ldir
        jp ENTRY
