; Disk drivers.

select_sector:
        rts

read_sector:
        rts

write_sector:
        rts

cache_frames:
        rts
