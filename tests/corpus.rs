//! Published Scott Adams games and edge cases, from the folder that `CORPUS` names.
//!
//! `CORPUS=folder cargo test --test corpus`

#[path = "support/page.rs"]
mod page;
pub mod support;

use std::path::{Path, PathBuf};
use std::{env, fs};

use support::*;

const WINS: [(&str, &str); 7] = [
    ("adv01.dat", "You have won"),
    ("adv02.dat", "You have won"),
    ("sampler1.dat", "You have won"),
    ("crystal.sao", "You have won"),
    ("blackberry.dat", "You have won"),
    ("adv04.dat", "HURRAH! Look who"),
    ("1_baton.dat", "WELL DONE! You have"),
];

/// Each case's number, what its answers must say in order, and what they must never say.
const CASES: [(&str, &[&str], &[&str]); 16] = [
    ("01", &["You poke it."], &[]),
    ("02", &["> INVE", "Tin cup"], &["Never shown."]),
    ("03", &["OK.", "Tin cup", "> INVE", "nothing"], &["Not in the cellar."]),
    ("04", &["Tick.", "Late line ran."], &[]),
    ("05", &["No flag set.", "Tin cup"], &["Rest of line ran.", "Blue pen"]),
    ("07", &["One.", "Two.", "> POKE", "Poked."], &["Skipped.", "Orphan ran."]),
    ("08", &["Counter: -2", "> NOP", "-3"], &[]),
    ("09", &["register"], &[]),
    ("10", &["> TEST"], &["understand"]),
    ("11", &["> WAIT", "> WAIT", "Flag 16 seen. > WAIT Tick. > POKE Lamp exists."], &[]),
    ("12", &["Lights off.", "dead", "In the last room."], &[]),
    ("13", &["Tin cup", "Blue pen"], &[]),
    ("14", &["Score: 0", "Tick."], &["You have won", "game is over"]),
    ("18", &["> INVE", "nothing"], &["OK."]),
    ("19", &["OK.", "Echo: BELL", "> INVE", "Tin cup"], &[]),
    ("20", &["Goodbye.", "game is over"], &["After 63.", "Next line ran."]),
];

fn corpus(name: &str) -> PathBuf {
    Path::new(&env::var_os("CORPUS").expect("CORPUS names the folder")).join(name)
}

fn files(folder: &str, extensions: &[&str]) -> Vec<PathBuf> {
    let paths = fs::read_dir(corpus(folder)).unwrap().map(|entry| entry.unwrap().path());
    let is_wanted = |path: &PathBuf| extensions.iter().any(|it| path.extension().unwrap() == *it);
    let mut paths: Vec<_> = paths.filter(is_wanted).collect();
    assert!(!paths.is_empty());
    paths.sort();
    paths
}

fn text(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()
}

fn walkthrough(game: &str, extension: &str) -> PathBuf {
    corpus("walkthroughs").join(game).with_extension(extension)
}

#[test]
fn each_walkthrough_wins_on_the_host_and_both_16k_machines() {
    assert_eq!(files("walkthroughs", &["txt"]).len(), WINS.len());
    for (name, win) in WINS {
        println!("{name}");
        let game = fs::read(corpus("games").join(name)).unwrap();
        let transcript =
            agreed(&[TRS80, APPLE2], &game, "--dice 49", &text(&walkthrough(name, "txt")));
        assert!(says(&transcript, win), "{name}");
    }
}

/// The game's rooms, messages and items, but for those that could be part of a stock reply.
fn own_texts(game: &str) -> Vec<String> {
    let header: Vec<usize> =
        game.split_whitespace().take(12).map(|it| it.parse().unwrap_or(0)).collect();
    let (items, words, rooms, messages) =
        (header[1] + 1, header[3] + 1, header[4] + 1, header[10] + 1);
    let strings = game.split('"').skip(1).step_by(2).skip(2 * words).take(rooms + messages + items);
    let shown = |text: &str| {
        letters(text.split('/').next().unwrap().trim_matches(['*', '.'])).replace('`', "\"")
    };
    strings
        .map(shown)
        .filter(|text| text.len() >= 8 && !says("I can't do that yet", text))
        .collect()
}

/// The two draw the room at different moments, so a text may have come in an earlier turn, as long
/// as it is one that stays in view.
#[test]
fn each_turn_shows_the_same_texts_as_scottfree() {
    let mut compared = 0;
    for (name, _) in WINS {
        let log = walkthrough(name, "scottfree.log");
        if !log.exists() {
            continue;
        }
        let game = corpus("games").join(name);
        let script = text(&walkthrough(name, "txt"));
        let ours = agreed(&[], &fs::read(&game).unwrap(), "--dice 49", &script);
        let (log, texts) = (text(&log), own_texts(&text(&game)));
        let (mut our_view, mut their_view) = (String::new(), String::new());
        for (turn, (ours, theirs)) in
            turns(&ours).iter().zip(log.split("Tell me what to do ?")).enumerate()
        {
            let (ours, theirs) = (letters(ours), letters(theirs));
            // We draw the room once more when the game ends, and ScottFree does not.
            let is_last = turn == script.lines().count();
            for text in &texts {
                let (by_us, by_them) = (ours.contains(text), theirs.contains(text));
                assert!(
                    !by_them || by_us || our_view.contains(text),
                    "{name}, turn {turn}: we lack {text}"
                );
                assert!(
                    !by_us || by_them || is_last || their_view.contains(text),
                    "{name}, turn {turn}: we add {text}"
                );
                compared += usize::from(by_us && by_them);
            }
            for (view, turn, mark) in
                [(&mut our_view, ours, "EXITS:"), (&mut their_view, theirs, "OBVIOUSEXITS:")]
            {
                *view = if turn.contains(mark) { turn } else { view.clone() + &turn };
            }
        }
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn every_game_fits_and_plays_random_commands_alike() {
    for (seed, path) in (0..).zip(files("games", &["dat", "sao"])) {
        println!("{}", path.display());
        let game = fs::read(&path).unwrap();
        let ram = if path.ends_with("r.dat") { 32 } else { 16 };
        let [trs80, apple2] = [TRS80, APPLE2].map(|runner| format!("{runner} --ram {ram}"));
        Folder::with("game.dat", &game).succeed(&format!("size game.dat --ram {ram}"));
        agreed(
            &[&trs80, &apple2],
            &game,
            &format!("--seed {seed}"),
            &random_script(&game, seed, 200),
        );
    }
}

#[test]
fn every_game_plays_random_commands_alike_on_a_web_page() {
    for (seed, path) in (0..).zip(files("games", &["dat", "sao"])) {
        println!("{}", path.display());
        let game = fs::read(&path).unwrap();
        // These are what the page's buttons type.
        let script = format!("SAVE GAME 2\n{}RESTORE 2\n", random_script(&game, seed, 60));
        let folder = Folder::with("game.dat", &game);
        let found = page::agreed_with_host(&folder, &format!("game.dat --seed {seed}"), &script);
        assert!(says(&found, "Saved") && says(&found, "Restored"));
    }
}

#[test]
fn each_edge_case_gives_the_right_result() {
    let paths = files("cases", &["dat"]);
    assert_eq!(paths.len(), CASES.len());
    for (path, (number, said, unsaid)) in paths.iter().zip(CASES) {
        assert!(path.file_name().unwrap().to_string_lossy().starts_with(number));
        let script = text(&path.with_extension("cmds"));
        let transcript = agreed(&[TRS80, APPLE2], &fs::read(path).unwrap(), "--dice 49", &script);
        let answers = letters(&transcript[transcript.find("\n>").unwrap()..]);
        let mut rest = answers.as_str();
        for words in said {
            let found = rest.split_once(&letters(words));
            rest = found.unwrap_or_else(|| panic!("case {number} lacks {words}:\n{transcript}")).1;
        }
        for words in unsaid {
            assert!(!says(&answers, words), "case {number} has {words}:\n{transcript}");
        }
    }
}

/// Commands that a JSON game's rules match, among others in its own words.
fn random_json_script(game: &[u8], seed: u64, length: usize) -> String {
    let game: serde_json::Value = serde_json::from_slice(game).unwrap();
    let list = |value: &serde_json::Value| value.as_array().unwrap().clone();
    let word = |kind: &str, entry: u64| {
        game[kind][entry as usize].as_str().unwrap_or_default().trim_start_matches('*')
    };
    let matches: Vec<_> = list(&game["vocab"]).iter().flat_map(|it| list(&it["matches"])).collect();
    let mut dice = fastrand::Rng::with_seed(seed);
    let mut command = || {
        let pair = dice.choice(&matches).unwrap().as_u64().unwrap();
        let (verb, noun) = (word("verbs", pair / 150), word("nouns", pair % 150));
        match dice.u8(..10) {
            0..4 => format!("{}\n", dice.choice(["n", "s", "e", "w", "u", "d"]).unwrap()),
            4 => format!("{} {noun}\n", dice.choice(["get", "drop"]).unwrap()),
            5 => format!("{}\n", dice.choice([verb, noun, "i", "look", "score"]).unwrap()),
            _ => format!("{verb} {noun}\n"),
        }
    };
    (0..length).map(|_| command()).collect()
}

/// One script serves for both checks, since building a disk is most of the cost: it wins, starts
/// again, plays half of the walkthrough, and wanders from there.
#[test]
fn each_json_game_is_won_and_plays_random_commands_alike_from_16k_disks() {
    let games = [
        ("mmsadv01.json", include_str!("json/mmsadv01.walkthrough"), "Score: 185 of 185."),
        ("mmsadv02.json", include_str!("json/mmsadv02.walkthrough"), "Score: 365 of 365."),
    ];
    for (seed, (name, walkthrough, score)) in (1..).zip(games) {
        let game = fs::read(corpus("json").join(name)).unwrap();
        let length = walkthrough.lines().count();
        let half: String = walkthrough.split_inclusive('\n').take(length / 2).collect();
        let script = format!("{walkthrough}\n{half}{}", random_json_script(&game, seed, 200));
        let folder = Folder::with(name, game);
        let play =
            |runner: &str| folder.transcript(runner, &format!("{name} --seed {seed}"), &script);
        let expected = play(HOST);
        assert!(says(turns(&expected)[length], &format!("{score} The game is over")), "{name}");
        for machine in [TRS80, APPLE2] {
            assert_same(&expected, &play(&format!("{machine} --disk --ram 16")), name);
        }
    }
}

#[test]
fn every_game_plays_alike_once_imported() {
    let games =
        [files("games", &["dat", "sao"]), files("json", &["json"]), files("cases", &["dat"])];
    for path in games.concat() {
        imports::assert_import_plays_alike(&path, &fs::read(&path).unwrap(), 30);
    }
}

#[test]
fn each_walkthrough_gives_the_same_transcript_once_imported() {
    let wins = WINS.map(|(name, _)| (corpus("games").join(name), walkthrough(name, "txt")));
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/json");
    let json = files("json", &["json"]).into_iter().map(|game| {
        let script = own.join(game.file_name().unwrap()).with_extension("walkthrough");
        (game, script)
    });
    for (game, script) in wins.into_iter().chain(json) {
        let name = game.file_name().unwrap().to_str().unwrap();
        let folder = Folder::with(name, fs::read(&game).unwrap());
        folder.succeed(&format!("import {name} -o imported.story"));
        let [original, imported] = [name, "imported.story"]
            .map(|file| folder.transcript("play --dice 49", file, &text(&script)));
        assert_eq!(original, imported, "{name}");
    }
}
