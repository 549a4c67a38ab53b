//! Reads text adventures and packs them into tables for Rushlight's engine.
