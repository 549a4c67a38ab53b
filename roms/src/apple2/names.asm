; A boot ROM for the Apple II+ and IIe (`is_iie` is 0 or 1). It boots a disk. It has LOAD for a
; tape that starts itself with CALL, and the Monitor's best-known calls, and no BASIC. It keeps its
; variables where the genuine ROM does.

card = $00
iie_saved_y = $1f               ; spoiled, but never used
window = $20                    ; left, width, top, bottom: set, but never obeyed
column = $24
row = $25
row_address = $28
other_row_address = $2a
checksum = $2e
tape_level = $2f
inverse_mask = $32
prompt = $33
saved_y = $35
output_hook = $36
first = $3c                     ; READ and WRITE work from here...
last = $3e                      ; ...to here, inclusive
status = $48
key_wait_count = $4e
header = $50                    ; a tape's length and flag, and later the address to call
doubled = $5e
run_flag = $d6
line = $0200
reset_vector = $03f2
power_up_byte = $03f4
card_page = $07f8
program = $0801

keyboard = $c000
clear_strobe = $c010
tape_out = $c020
speaker = $c030
text_mode = $c051
page_one = $c054
low_resolution = $c056
tape_in = $c060

columns = 40
rows = 24
bell = $87
rub_out = $88
return = $8d
blank = $a0
flashing_blank = $60
call_token = $8c
