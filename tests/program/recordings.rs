//! A worn recording goes through the emulated cassette port, and loads.

use fastrand::Rng;

use crate::fixtures::Hall;
use crate::support::*;
use crate::wear::Wear;

fn wears(rng: &mut Rng) -> [Wear; 4] {
    [Wear::worst(0.95), Wear::worst(1.05), Wear::random(rng), Wear::random(rng)]
}

#[test]
fn worn_programs_load_through_the_rom() {
    let mut rng = Rng::with_seed(1);
    let folder = Folder::with("game.dat", Hall::default().dat());
    folder.write("north.txt", "n");
    for options in ["--machine trs80", "--baud 1500", "--machine apple2"] {
        folder.succeed(&format!("export game.dat -o clean.wav {options}"));
        for wear in wears(&mut rng) {
            folder.write("worn.wav", wear.record(&folder.read("clean.wav"), &mut rng));
            let Outcome { output, errors, .. } = folder.run("boot worn.wav --script north.txt");
            assert!(says(&output, "yard"), "{options}: {wear:?}: {errors}");
        }
    }
}

#[test]
fn worn_saves_are_restored() {
    let mut rng = Rng::with_seed(2);
    let folder = Folder::with("game.dat", Hall::default().dat());
    for machine in ["trs80", "trs80-3", "apple2"] {
        folder.succeed(&format!("export game.dat -o game.wav --machine {machine}"));
        folder.transcript("boot", "game.wav --save clean.wav", "get coin\nn\nsave game");
        for wear in wears(&mut rng) {
            folder.write("worn.wav", wear.record(&folder.read("clean.wav"), &mut rng));
            let transcript = folder.transcript("boot", "game.wav --save worn.wav", "restore");
            assert!(says(&transcript, "Restored"), "{machine}: {wear:?}");
        }
    }
}
