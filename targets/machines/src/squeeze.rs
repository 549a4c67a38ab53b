//! Makes a tape that unpacks itself.
//!
//! It holds the start-up code's checks and messages, an unpacker, and the rest of the image as a
//! ZX0 stream. The checks cover all that, so a damaged stream is never unpacked. The unpacker works
//! downwards, and its output stays just above what it has still to read. That leaves the image too
//! high by the unpacker's own length, so the stream ends with a mover, which brings it down and
//! goes on with the start-up code.
//!
//! The stream is a row of three kinds of run, told apart by one bit. The first is of literals.
//!
//! ```text
//! literals      0 length bytes         only after a match
//! match again   0 length               only after literals, with the last offset
//! match         1 high low length-1    offset = (high - 1) * 128 + low / 2 + 1
//! ```
//!
//! A number is a 1 followed by digits, each announced by a 1 bit, until a 0 bit. `low` is a whole
//! byte, whose lowest bit is the first of the length. A `high` of 256 ends the stream.

use crate::assembly::{define, mover};
use crate::board::Board;
use crate::export::{Format, load_seconds};
use crate::{Image, Target, link};
use anyhow::{Result, ensure};
use rushlight_cross::asm::{self, Assembled};

/// The gap between the stream and its output, for stretches that packing makes longer.
const SLACK: usize = 32;

/// The image as it should go on this tape: packed if it then starts sooner, and in the same RAM.
pub fn quickest(image: &Image, format: Format) -> Result<Image> {
    let Some(plain) = load_seconds(image, format) else { return Ok(image.clone()) };
    let is_quicker = |packed: &Image| load_seconds(packed, format).is_some_and(|it| it < plain);
    Ok(squeeze(image)?.filter(is_quicker).unwrap_or_else(|| image.clone()))
}

pub(crate) fn unpacking_seconds(image: &Image) -> f64 {
    let is_packed = image.link_value("is_packed") == 1;
    let unpacked = if is_packed { image.link_value("summed") } else { 0 };
    unpacked as f64 / Board::of(image.target).unpacked_bytes_a_second
}

/// Gives nothing if there is no room to unpack it.
pub(crate) fn squeeze(image: &Image) -> Result<Option<Image>> {
    let (origin, checked) = (usize::from(image.origin), image.link_value("checked"));
    let mut rest = image.bytes.clone();
    // Nothing is refused once the checks are passed.
    rest[image.link_value("refuse") - origin..image.link_value("start_up_end") - origin].fill(0);
    rest.drain(..checked - origin);

    let board = Board::of(image.target);
    let image_end = origin + image.bytes.len();
    let head_size = head(image, image_end, image_end, image_end)?.bytes.len();
    let unpacked_at = origin + head_size + SLACK;
    let mover_at = unpacked_at + rest.len();
    let least_machine = Target { ram_k: image.link_value("ram_k") as u8, ..image.target };
    if mover_at + board.mover_size >= least_machine.ram_end() {
        return Ok(None);
    }
    rest.extend(mover(board, unpacked_at, checked, rest.len(), checked)?.bytes);
    let unpacked_end = unpacked_at + rest.len();

    rest.reverse();
    // The full search takes time by the square of the size, and gains only some ten bytes.
    let zx0::CompressionResult { output: stream, delta } =
        zx0::Compressor::new().backwards_mode(true).quick_mode(true).compress(&rest);
    if delta > SLACK || stream.len() >= rest.len() {
        return Ok(None);
    }
    let mut bytes = head(image, origin + head_size + stream.len(), mover_at, unpacked_end)?.bytes;
    ensure!(bytes.len() == head_size, "the unpacker's size depends on where the image ends");
    bytes.extend(stream.iter().rev());
    link::set_sum(&mut bytes);
    let mut packed = Image { bytes, ..image.clone() };
    packed.symbols.insert("link.is_packed".into(), 1);
    Ok(Some(packed))
}

/// The start-up code again, as far as its checks, and the unpacker.
fn head(image: &Image, packed_end: usize, mover: usize, unpacked_end: usize) -> Result<Assembled> {
    let Board { cpu, start_up, unpacker, .. } = *Board::of(image.target);
    let values = [
        ("is_packed", 1),
        ("packed_end", packed_end),
        ("mover", mover),
        ("unpacked_end", unpacked_end),
        ("summed", packed_end - usize::from(image.entry)),
        ("last_byte", image.link_value("last_byte").max(unpacked_end - 1)),
    ];
    let kept = ["is_on_disk", "lower_case", "near", "ram_k", "stack_end"]
        .map(|name| (name, image.link_value(name)));
    let definitions = define(&values) + &define(&kept);
    asm::assemble(cpu, &format!("{definitions}org {}\n{start_up}{unpacker}", image.origin))
}
