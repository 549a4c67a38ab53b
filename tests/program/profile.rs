//! `boot --profile` accounts for the time of a turn.

use crate::support::*;

/// The simplifier merges all of these into the library's routines.
const STORY: &str = r#"title "Mill"
room mill "Mill"
  "Dust hangs in the air."
every turn:
  say "The wheel turns, and the whole mill groans and shudders with it, as it has since dawn."
  grind
routine grind: say "[sack] turns more, the stones grind."

instead of jump:
  say "You hit your head on a beam, and flour sifts down."
timer sack 9 turns
  at 7:
    say "A sack is full, and the miller's boy drags it away."
at start:
  start sack
"#;

fn first_number(line: &str) -> u64 {
    line.split_whitespace().next().unwrap().parse().unwrap()
}

fn table<'a>(output: &'a str, kind: &str) -> Vec<&'a str> {
    let (_, rest) = output.split_once(&format!("by {kind}, in the mean turn\n")).unwrap();
    rest.lines().take_while(|line| !line.is_empty()).collect()
}

fn cycles(output: &str, name: &str) -> u64 {
    table(output, "rule").into_iter().find(|line| line.ends_with(name)).map_or(0, first_number)
}

#[test]
fn the_functions_and_the_rules_each_add_up_to_the_turn() {
    let folder = Folder::with("script", "inventory\n");
    folder.write("game.dat", crate::fixtures::LOWTIDE);
    for machine in [TRS80, APPLE2] {
        let output =
            folder.succeed(&format!("{machine} game.dat --script script --profile")).output;
        let turn = first_number(output.lines().find(|line| line.ends_with("median")).unwrap());
        for kind in ["function", "rule"] {
            let listed: u64 = table(&output, kind).into_iter().map(first_number).sum();
            assert!((turn * 9 / 10..=turn).contains(&listed), "{output}");
        }
        assert!(output.contains("scroll"), "{output}");
        for name in
            ["automatic lines (every turn)", "show inventory (stock routine)", "outside any rule"]
        {
            assert!(cycles(&output, name) > 0, "{name}\n{output}");
        }
    }
    folder.refuse("boot lowtide --profile", 2, "--script");
}

#[test]
fn a_merged_rule_is_charged_with_what_it_prints() {
    let folder = Folder::with("mill.story", STORY);
    for (machine, script) in [(TRS80, "jump\njump\n"), (APPLE2, "wait\nwait\n")] {
        folder.write("script", script);
        let output =
            folder.succeed(&format!("{machine} mill.story --script script --profile")).output;
        let [long, short, timer, jump] = [
            "every turn (mill.story:4)",
            "routine grind (mill.story:7)",
            "timer sack 9 turns (mill.story:11)",
            "instead of jump (mill.story:9)",
        ]
        .map(|name| cycles(&output, name));
        // Printing a letter takes more than 100 cycles.
        assert!(long > 8000 && short > 1700 && timer > 2500, "{output}");
        assert!(long > short, "{output}");
        assert!(if script.starts_with("jump") { jump > 5000 } else { jump == 0 }, "{output}");
    }
}
