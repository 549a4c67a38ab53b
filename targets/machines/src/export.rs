//! Turns an image into a file that the machine, or any emulator of it, can load.

use crate::assembly::mover;
use crate::board::Board;
use crate::squeeze::unpacking_seconds;
use crate::{Image, Machine};
use anyhow::{Result, bail, ensure};
use rushlight_media::{Baud, Program, Signal, apple, cas, cmd, system, wav};

/// A TRS-80 DOS keeps the RAM below this address.
const ABOVE_DOS: u16 = 0x5200;

/// The Apple has one tape speed, for which [`Baud::Low`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Cas(Baud),
    Wav(Baud),
    Cmd,
}

/// The file's contents. A TRS-80 tape is called by the first six letters and digits of `name`.
pub fn export(image: &Image, format: Format, name: &str) -> Result<Vec<u8>> {
    let machine = image.target.machine;
    match format {
        Format::Cas(_) | Format::Cmd if machine.is_apple() => {
            bail!(".cas and .cmd files are for the TRS-80: an {machine} loads a .wav")
        }
        Format::Cas(baud) => system_tape(image, baud, name),
        Format::Wav(baud) => Ok(wav::write(&signal(image, baud, name)?)),
        Format::Cmd => Ok(cmd::write(&above_dos(image)?)),
    }
}

/// How long the tape plays and unpacks, if the format is a tape that suits the machine.
pub fn load_seconds(image: &Image, format: Format) -> Option<f64> {
    let (Format::Cas(baud) | Format::Wav(baud)) = format else { return None };
    signal(image, baud, "").ok().map(|signal| signal.seconds() + unpacking_seconds(image))
}

/// How to load the file, a step to a line.
pub fn instructions(image: &Image, format: Format, name: &str) -> String {
    let steps = match format {
        Format::Cmd => {
            let end = end_above_dos(image);
            let ram_k = image.target.smallest_reaching(end).unwrap_or(image.target).ram_k;
            return format!(
                "Open it in an emulator, or copy it to a DOS disk and type its name.\n\
                 It needs {ram_k}K to load, and takes the place of the DOS.\n"
            );
        }
        _ if image.target.machine.is_apple() => {
            "At the ] prompt, type LOAD.\nStart the tape, then press Return.".to_owned()
        }
        Format::Cas(baud) | Format::Wav(baud) => format!(
            "{}\nPress Enter at MEMORY SIZE?, then type SYSTEM.\n\
             Press Play, and type {} at the *? prompt.",
            match baud {
                Baud::Low => "On a Model III, answer L to Cass?.",
                Baud::High => "Answer H to Cass? (only a Model III reads this tape).",
            },
            tape_name(name)
        ),
    };
    let seconds = load_seconds(image, format).unwrap_or_default();
    format!("{steps}\nThe game starts by itself after about {seconds:.0} seconds.\n")
}

fn tape_name(name: &str) -> String {
    let plain: String = name.chars().filter(char::is_ascii_alphanumeric).take(6).collect();
    if plain.is_empty() { "GAME".to_owned() } else { plain.to_ascii_uppercase() }
}

fn signal(image: &Image, baud: Baud, name: &str) -> Result<Signal> {
    if image.target.machine.is_apple() {
        ensure!(baud == Baud::Low, "an Apple II tape has only one speed");
        return apple::write(image.origin, &image.bytes, image.entry);
    }
    Ok(cas::signal(&system_tape(image, baud, name)?, baud))
}

fn system_tape(image: &Image, baud: Baud, name: &str) -> Result<Vec<u8>> {
    ensure!(
        baud == Baud::Low || image.target.machine == Machine::Trs80Model3,
        "only the Model III reads 1500 baud: add --machine trs80-3"
    );
    let program = system::self_starting(Program::new(image.origin, &image.bytes, image.entry));
    Ok(cas::write_with_short_leader(&system::write(&tape_name(name), &program)?, baud))
}

/// The mover follows the image, where moving the image down cannot overwrite it.
fn above_dos(image: &Image) -> Result<Program> {
    let excess = end_above_dos(image).saturating_sub(0x1_0000);
    ensure!(excess == 0, "the game is {excess} bytes too big to load above a DOS: export a tape");
    let Image { target, origin, entry, ref bytes, .. } = *image;
    let mover =
        mover(Board::of(target), ABOVE_DOS.into(), origin.into(), bytes.len(), entry.into())?;
    Ok(Program::new(ABOVE_DOS, &[&bytes[..], &mover.bytes].concat(), mover.origin))
}

fn end_above_dos(image: &Image) -> usize {
    usize::from(ABOVE_DOS) + image.bytes.len() + Board::of(image.target).mover_size
}
