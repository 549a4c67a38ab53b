//! Cloak of Darkness from an Apple disk.

use rushlight_emulator::{Machine as Emulator, Model};
use rushlight_machines::disk::GameDisk;
use rushlight_machines::{Machine, Medium, Target, build};
use rushlight_story::{Dice, Quirks};
use std::fs;
use std::path::Path;

#[test]
fn it_is_saved_restored_and_won_at_16k_on_each_model_in_either_slot() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games/cloak.story");
    let game = rushlight_story::read(&path, &fs::read(&path).unwrap(), Quirks::default()).unwrap();
    let walkthrough = fs::read_to_string(path.with_extension("walkthrough")).unwrap();
    let (most, last) = walkthrough.trim_end().rsplit_once('\n').unwrap();
    let target = Target { medium: Medium::Disk, ..Target::smallest(Machine::Apple2) };
    let image = build(&game, target, Dice::Seeded(1)).unwrap();
    let disk = GameDisk::new(&image).unwrap().disk;

    for (model, slot) in
        [Model::Apple2Plus, Model::Apple2e].into_iter().flat_map(|it| [(it, 5), (it, 6)])
    {
        let mut emulator = Emulator::new(model, 16, None).unwrap();
        emulator.set_disk_slot(slot).unwrap();
        emulator.boot(disk.clone(), Some(image.entry)).unwrap();
        assert!(emulator.cycles() < 4 * model.cycles_per_second());
        emulator.run_script(&format!("{most}\nsave")).unwrap();
        assert!(emulator.touched_ram() <= image.footprint.total);

        let saved = emulator.take_written_disk().unwrap();
        emulator.power_cycle();
        emulator.boot(saved, Some(image.entry)).unwrap();
        let text = emulator.run_script(&format!("restore\n{last}")).unwrap().text;
        assert!(text.contains("YOU HAVE WON"), "{model}, slot {slot}:\n{text}");
        assert_eq!(emulator.disk_warnings(), &[] as &[String]);
    }
}
