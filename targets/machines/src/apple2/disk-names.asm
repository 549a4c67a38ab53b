; What the boot sector and the disk drivers both know. X holds 16 times the slot for each switch.
PHASE_OFF = $c080               ; plus twice the phase
PHASE_ON = $c081
MOTOR_OFF = $c088               ; the motor runs on for a second
MOTOR_ON = $c089
LATCH = $c08c
LOAD_LATCH = $c08d
READ_MODE = $c08e
WRITE_MODE = $c08f
MONITOR_WAIT = $fca8
STEP_TIME = $56                 ; makes that wait 19 ms, as the boot PROM's does
STEPS_IN_A_SECOND = 52
LOW_NIBBLES = 86                ; a sector starts with these, which hold two bits of each byte
; The boot sector sets these. Reset leaves them alone.
disk_slot = $02                 ; times 16
disk_half_track = $03
disk_run_up = $04               ; in steps: the motor has been running for at least this long
disk_ram_end = $05              ; as a page
; These last for one call.
disk_track = $06
disk_sector = $07
disk_is_writing = $08           ; in bit 7
disk_outcome = $09
disk_patience = $0a
disk_mark = $0b
disk_previous = $0c
disk_header = $0d               ; checksum, sector, track, volume
; The bottom of the stack's page holds all of a data field but its 256 bytes.
disk_low = $0101                ; last first. Loops that count down index it from $0100
disk_prologue = disk_low + LOW_NIBBLES  ; likewise
disk_checksum = disk_prologue + 3
disk_epilogue = disk_checksum + 1
disk_stack_floor = disk_epilogue + 4
; The six bits that each nibble from $96 up stands for. One that is not allowed has bit 7 set.
FIRST_NIBBLE = $96
disk_values = $03f0 - 256
