//! Follows `docs/tutorial.md` in an empty folder, block by block.

use crate::support::*;

const PAGE: &str = include_str!("../../docs/tutorial.md");
const STORY: &str = "tower.story";

#[derive(Default)]
struct Reader {
    folder: Folder,
    /// The command that is taking input, and what has been typed at it.
    playing: String,
    typed: String,
}

impl Reader {
    fn story(&self) -> String {
        String::from_utf8(self.folder.read(STORY)).unwrap()
    }

    /// Gives whether it succeeded, and all that it printed.
    fn run(&self, line: &str) -> (bool, String) {
        let words = shlex::split(line.strip_prefix("rushlight ").unwrap()).unwrap();
        let output = self.folder.command("").args(words).output().unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    fn edit(&self, diff: &str) {
        let [old, new] = [0, 1].map(|it| format!("\n{}\n", &diff.lines().nth(it).unwrap()[1..]));
        assert_eq!(self.story().matches(&old).count(), 1, "{old}");
        self.folder.write(STORY, self.story().replace(&old, &new));
    }

    /// A command fails just where the page shows it failing.
    fn commands(&self, block: &str) {
        for step in block.split("$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap();
            let (succeeded, printed) = self.run(command);
            let fails = shown.contains("error") || shown.contains("FAILED");
            assert_eq!(succeeded, !fails, "{command}\n{printed}");
            shown.lines().for_each(|line| assert!(printed.contains(line), "{line}\n{printed}"));
        }
    }

    /// A script stands in for the keyboard, and starting afresh for `--watch`.
    fn play(&mut self, block: &str) {
        let earlier = self.typed.lines().count();
        let steps = Vec::from_iter(block.split("> ").skip(1).flat_map(|it| it.split_once('\n')));
        self.typed.extend(steps.iter().map(|(command, _)| format!("{command}\n")));
        self.folder.write("keys.txt", &self.typed);
        let (succeeded, printed) =
            self.run(&(self.playing.replace("--watch", "") + " --script keys.txt"));
        let replies = &turns(&printed)[1 + earlier..];
        assert!(succeeded && replies.len() == steps.len(), "{printed}");
        for ((command, shown), reply) in steps.iter().zip(replies) {
            assert!(says(reply, shown), "{command}\n{reply}");
        }
    }
}

#[test]
fn the_tutorial_can_be_followed() {
    let mut reader = Reader::default();
    for (language, block) in PAGE.split("```").skip(1).step_by(2).flat_map(|it| it.split_once('\n'))
    {
        match language {
            "story" => reader.folder.write(STORY, reader.story() + "\n" + block),
            "walkthrough" => reader.folder.write("tower.walkthrough", block),
            "diff" => reader.edit(block),
            "console" => reader.commands(block),
            "sh" => (reader.playing, reader.typed) = (block.trim().into(), String::new()),
            "play" => reader.play(block),
            other => panic!("there is no way to follow a block of {other}"),
        }
    }
    let (_, verdict) = reader.run("rushlight check tower.story");
    assert!(verdict.trim_end().ends_with("no mistakes, 2 tests passed"), "{verdict}");
    for made in ["tower.svg", "tower.html", "tower.wav", "tower.woz", "tower.transcripts"] {
        assert!(reader.folder.path(made).exists(), "{made}");
    }
}
