//! The TRS-80 and the Apple II as plain values.
