//! Runs the program as a user would, in a folder of its own.

pub mod imports;
pub mod large;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub const HOST: &str = "play";
pub const TRS80: &str = "boot --machine trs80";
pub const APPLE2: &str = "boot --machine apple2";

pub struct Folder(TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub output: String,
    pub errors: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Outcome {
        let output = command.output().unwrap();
        Outcome {
            status: output.status.code(),
            output: String::from_utf8(output.stdout).unwrap(),
            errors: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Default for Folder {
    fn default() -> Folder {
        Folder(TempDir::new().unwrap())
    }
}

impl Folder {
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Folder {
        let folder = Folder::default();
        folder.write(name, contents);
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in a folder within this one, in order.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rushlight"));
        command.args(arguments.split_whitespace()).current_dir(self.path("")).stdin(Stdio::null());
        command.env("RUSHLIGHT_SAVES", "saves");
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// With a file as standard input.
    pub fn feed(&self, arguments: &str, input: &str) -> Outcome {
        Outcome::of(self.command(arguments).stdin(fs::File::open(self.path(input)).unwrap()))
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> Outcome {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, Some(0), "{arguments}: {}", outcome.errors);
        outcome
    }

    /// `runner` is a command with its options.
    #[track_caller]
    pub fn transcript(&self, runner: &str, game: &str, script: &str) -> String {
        self.write("script.txt", script);
        self.succeed(&format!("{runner} {game} --script script.txt")).output
    }

    /// The command must fail with one line that has the words in it, and change no folder.
    #[track_caller]
    pub fn refuse(&self, arguments: &str, status: i32, words: &str) {
        let before = self.list("");
        let Outcome { status: found, errors, .. } = self.run(arguments);
        assert_eq!(found, Some(status), "{arguments}: {errors}");
        assert_eq!(errors.lines().count(), 1, "{arguments}: {errors}");
        assert!(errors.contains(words), "{arguments}: {errors}");
        assert_eq!(self.list(""), before, "{arguments}");
    }
}

/// The tests may run under `nohup` or in the background, and the program would then ignore these.
#[cfg(unix)]
pub fn heed_signals(command: &mut Command) {
    // SAFETY: `signal` may be called between a fork and an exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
}

/// Without case or spacing, which differ from one machine to another.
pub fn letters(text: &str) -> String {
    text.split_whitespace().collect::<String>().to_uppercase()
}

pub fn says(transcript: &str, words: &str) -> bool {
    letters(transcript).contains(&letters(words))
}

/// The opening, then each command with its answer.
pub fn turns(transcript: &str) -> Vec<&str> {
    transcript.split("\n>").collect()
}

#[track_caller]
pub fn assert_same(expected: &str, found: &str, label: &str) {
    let (expected, found) = (turns(expected), turns(found));
    for (turn, (expected, found)) in expected.iter().zip(&found).enumerate() {
        assert!(
            letters(expected) == letters(found),
            "{label}, turn {turn}:\n{expected}\n--\n{found}"
        );
    }
    assert_eq!(expected.len(), found.len(), "{label}: the number of turns");
}

/// Plays a .dat file on the host and on each machine, and gives the transcript they agree on.
#[track_caller]
pub fn agreed(machines: &[&str], game: &[u8], options: &str, script: &str) -> String {
    let play = |runner| {
        Folder::with("game.dat", game).transcript(runner, &format!("game.dat {options}"), script)
    };
    let expected = play(HOST);
    for machine in machines {
        assert_same(&expected, &play(machine), &format!("{machine} {options}"));
    }
    expected
}

/// Commands in a .dat game's own words, with plenty of walking.
pub fn random_script(game: &[u8], seed: u64, length: usize) -> String {
    let text = String::from_utf8_lossy(game);
    let last_word: usize = text.split_whitespace().nth(3).unwrap().parse().unwrap();
    let strings = text.split('"').skip(1).step_by(2).map(|word| word.trim_start_matches('*'));
    let words: Vec<&str> = strings.take(2 * (last_word + 1)).collect();
    let mut dice = fastrand::Rng::with_seed(seed);
    let mut command = || {
        let (verb, noun) =
            (words[2 * dice.usize(..=last_word)], words[2 * dice.usize(..=last_word) + 1]);
        match dice.u8(..10) {
            0..3 => format!("{}\n", dice.choice(["n", "s", "e", "w", "u", "d"]).unwrap()),
            3..5 => {
                format!("{} {noun}\n", words[2 * dice.choice([1, 10, 18]).unwrap().min(last_word)])
            }
            5 => format!("{verb}\n"),
            _ => format!("{verb} {noun}\n"),
        }
    };
    (0..length).map(|_| command()).collect()
}
