; Disk drivers.

select_sector:
        ret

read_sector:
        ret

write_sector:
        ret

cache_frames:
        ret
