//! Tape and disk formats of the TRS-80 and the Apple II.
