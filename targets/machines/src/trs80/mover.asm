; Ends a /CMD file: moves the image down over the DOS and starts it.

        org LOADED + LENGTH
        di
        ld hl,LOADED
        ld de,ORIGIN
        ld bc,LENGTH
        ldir
        jp ENTRY
