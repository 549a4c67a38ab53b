//! The real engine, compiled and linked for each processor.

use rushlight_emulator::{Machine as Emulator, Model};
use rushlight_machines::{Baud, Format, Machine, Target, build, export, measure};
use rushlight_story::{Dice, Quirks};
use std::fs;
use std::path::Path;

#[test]
fn the_game_is_won_and_restored_within_its_footprint() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games/lowtide.story");
    let game = rushlight_story::read(&path, &fs::read(&path).unwrap(), Quirks::default()).unwrap();
    let walkthrough = fs::read_to_string(path.with_extension("walkthrough")).unwrap();
    let (most, last) = walkthrough.trim_end().rsplit_once('\n').unwrap();

    for (machine, model) in
        [(Machine::Trs80, Model::Trs80Model1), (Machine::Apple2, Model::Apple2Plus)]
    {
        let target = Target::smallest(machine);
        let image = build(&game, target, Dice::Fixed(49)).unwrap();
        assert_eq!(measure(&game, target, Dice::Fixed(49)).unwrap(), image.footprint);
        let file = export(&image, Format::Wav(Baud::Low), "tide").unwrap();
        let tape = rushlight_media::Image::read(&file).unwrap();

        let mut emulator = Emulator::new(model, 16, None).unwrap();
        emulator.load(&tape).unwrap();
        emulator.run_script(&format!("{most}\nsave game")).unwrap();
        assert!(emulator.touched_ram() <= image.footprint.total, "{machine}");

        emulator.power_cycle();
        emulator.load(&tape).unwrap();
        let text = emulator.run_script(&format!("restore\n{last}")).unwrap().text;
        assert!(text.to_uppercase().contains("YOU HAVE WON"), "{machine}:\n{text}");
        assert!(emulator.touched_ram() <= image.footprint.total, "{machine}");
    }
}
