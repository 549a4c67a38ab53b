//! Tapes that unpack themselves.

use super::*;
use crate::squeeze::squeeze;
use crate::{load_seconds, quickest};

const FAMILIES: [(Machine, Model); 2] = [PAIRS[0], PAIRS[3]];

/// Its story has runs of noise and of repeats, with lengths on both sides of a page.
fn varied(machine: Machine, ram_k: u8, size: usize) -> Image {
    let mut image = typewriter(machine, ram_k, &[40], size).link().unwrap();
    let mut random = fastrand::Rng::with_seed(size as u64);
    let mut story = vec![0];
    for length in [1, 2, 3, 255, 256, 257, 9, 512, 513].into_iter().cycle() {
        if story.len() >= size {
            break;
        }
        story.extend((0..length).map(|_| random.u8(..)));
        let offset = random.usize(1..=story.len().min(2000));
        (0..length).for_each(|_| story.push(story[story.len() - offset]));
    }
    let start = usize::from(image.symbols["link.story"] - image.origin);
    image.bytes[start..][..size].copy_from_slice(&story[..size]);
    crate::link::set_sum(&mut image.bytes);
    image
}

#[test]
fn the_image_comes_out_as_it_went_in() {
    for (machine, model) in PAIRS {
        let image = varied(machine, 16, 5000);
        let packed = quickest(&image, TAPE).unwrap();
        assert!(load_seconds(&packed, TAPE) < load_seconds(&image, TAPE));
        let mut emulator = boot(&packed, TAPE, model, 16);
        let start = image.symbols["link.story"];
        let story: Vec<u8> = (start..start + 5000).map(|at| emulator.peek(at)).collect();
        assert!(story == image.bytes[usize::from(start - image.origin)..][..5000], "{model}");
        assert_eq!(press(&mut emulator, "OUT"), "OUT");
    }
}

#[test]
fn the_checks_come_before_the_unpacking() {
    let message = |image: &Image, model| boot(image, TAPE, model, 16).screen().last_line();
    let packed = |machine, size| {
        squeeze(&typewriter(machine, 48, &[40], size).link().unwrap()).unwrap().unwrap()
    };
    for (machine, model) in FAMILIES {
        // The tape itself would fit.
        assert_eq!(message(&packed(machine, 16_000), model), "NEEDS 32K OF RAM");
        let sound = packed(machine, 500);
        // From within the unpacker to the stream's first byte.
        for at in (180..sound.bytes.len()).rev().step_by(90) {
            let mut damaged = sound.clone();
            damaged.bytes[at] ^= 0x10;
            assert_eq!(message(&damaged, model), "BAD LOAD: TRY AGAIN", "{model}, byte {at}");
        }
    }
    assert_eq!(message(&packed(Machine::Trs80Model3, 500), PAIRS[0].1), "NEEDS A MODEL III");
    assert_eq!(message(&packed(Machine::Apple2e, 500), PAIRS[3].1), "NEEDS AN APPLE IIE");
}

#[test]
fn a_tape_is_left_plain_if_packing_would_need_more_ram_or_more_time() {
    for (machine, model) in FAMILIES {
        let free = typewriter(machine, 16, &[40], 0).footprint.free.unsigned_abs();
        // Built for 32K, it still runs in 16K.
        let full = typewriter(machine, 32, &[40], free).link().unwrap();
        for image in [full, small_image(machine)] {
            assert!(quickest(&image, TAPE).unwrap() == image);
        }
        let squeezed = |size| squeeze(&typewriter(machine, 16, &[40], size).link().unwrap());
        let fullest = (0..free).rev().step_by(8).find_map(|size| squeezed(size).unwrap()).unwrap();
        assert_eq!(press(&mut boot(&fullest, TAPE, model, 16), "FULL"), "FULL");
    }
}
