//! Rushlight's game engine, for the host and for 8-bit machines.

#![no_std]
#![forbid(unsafe_code)]

mod device;

pub use device::{Device, ENTER, RUB_OUT, Screen};
