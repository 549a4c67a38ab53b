//! Rushlight's replacement boot ROMs and fonts.
