//! Plays our own games, and rewrites `src/hot-functions.txt` from where their time goes.

use anyhow::Result;
use rushlight_emulator::{Machine as Emulator, Model};
use rushlight_machines::disk::GameDisk;
use rushlight_machines::{Baud, Cost, Format, Machine, Medium, Target, build_apart, export};
use rushlight_story::{Dice, Quirks};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// Each has a `.walkthrough` beside it. Other people's games are for measuring, never for this.
const GAMES: [(&str, Medium); 5] = [
    ("games/cloak.story", Medium::Tape),
    ("games/lowtide.story", Medium::Tape),
    ("games/lowtide.story", Medium::Disk),
    ("tests/stories/parser-lab.story", Medium::Tape),
    ("tests/dat/lowtide.dat", Medium::Tape),
];
/// A Z80 takes about five cycles a byte, so this keeps a function hot if even a fifth of it runs in
/// each turn. As p-code, all such functions together would slow a turn by a third.
const LEAST_HEAT: u64 = 1;
const HEADING: &str = "\
# Z80 cycles a turn for each byte of code, in the game that works the function hardest.
# Written by `cargo run -p rushlight-machines --example train`.
";

fn main() -> Result<()> {
    let home = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut heats = BTreeMap::new();
    for (game, medium) in GAMES {
        let (costs, turns) = play(&home.join("../..").join(game), medium)?;
        for cost in costs {
            let heat = heats.entry(cost.name).or_insert(0);
            *heat = (cost.cycles / turns / cost.bytes as u64).max(*heat);
        }
    }
    let mut ranking: Vec<_> = heats.into_iter().filter(|(_, heat)| *heat >= LEAST_HEAT).collect();
    ranking.sort_by_key(|(_, heat)| Reverse(*heat));
    let lines: String = ranking.iter().map(|(name, heat)| format!("{heat:5} {name}\n")).collect();
    Ok(fs::write(home.join("src/hot-functions.txt"), format!("{HEADING}{lines}"))?)
}

fn play(path: &Path, medium: Medium) -> Result<(Vec<Cost>, u64)> {
    let game = rushlight_story::read(path, &fs::read(path)?, Quirks::default())?;
    let target = Target { ram_k: 48, medium, ..Target::smallest(Machine::Trs80) };
    let image = build_apart(&game, target, Dice::Seeded(1))?;
    let mut emulator = Emulator::new(Model::Trs80Model1, target.ram_k.into(), None)?;
    if medium == Medium::Disk {
        emulator.boot(GameDisk::new(&image)?.disk, Some(image.entry))?;
    } else {
        let tape = export(&image, Format::Cas(Baud::Low), "train")?;
        emulator.load(&rushlight_media::Image::read(&tape)?)?;
    }
    emulator.run_script("")?;
    emulator.start_profile(0..0);
    let played = emulator.run_script(&fs::read_to_string(path.with_extension("walkthrough"))?)?;
    let mut costs = image.costs(emulator.profile());
    // What goes by its own label, such as a driver, was written in assembly.
    costs.retain(|cost| cost.bytes > 0 && !image.symbols.contains_key(&cost.name));
    Ok((costs, played.turns.len() as u64))
}
