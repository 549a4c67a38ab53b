; The boot sector.
