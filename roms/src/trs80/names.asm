; A boot ROM for the TRS-80 Model I and III (`model` is 1 or 3). It boots a disk, and has the SYSTEM
; command and the well-known keyboard, screen and cassette calls, but no BASIC. It keeps its variables
; where the genuine ROM does, so a tape that loads over them breaks here too.
;
; This file names what the others share. boot.rs gives their order.

keyboard = $3801
break_row = $3840
shift_row = $3880
screen = $3c00
screen_end = $4000
columns = 64
error_cell = screen + 62
busy_cell = screen + 63

interrupt_port = $e0
nmi_port = $e4
mode_port = $ec
tape_port = $ff

restart_vectors = $4000
keyboard_device = $4015
blink_count = $401a
screen_device = $401d
cursor = $4020
cursor_shown = $4022
keys_down = $4036               ; seven rows
tape_port_copy = $403d
disk_nmi_hook = $4049
boot_stack = $407d
start_address = $40df
system_hook = $41e2
break_hook = $4203
write_vector = $420c
read_vector = $420e
mode_port_copy = $4210
tape_is_fast = $4211
interrupt_mask_copy = $4213
timer_ticks = $4216
stack_top = $4288

        if model == 1
rom_size = $3000
disk_select = $37e1
disk_command = $37ec
boot_sector = $4200
line = $41e8
stack_bottom = $426e
cursor_glyph = '_'
        else
rom_size = $3800
disk_select = $f4
disk_command = $f0
boot_sector = $4300
line = $42e8
stack_bottom = $425c
cursor_glyph = $b0
        endif

disk_status = disk_command
disk_sector = disk_command + 2
disk_data = disk_command + 3

timer_alone = %100              ; in interrupt_port
rub_out = 8
enter = 13
