//! `boot --profile` accounts for the time of a turn.

use crate::support::*;

fn first_number(line: &str) -> u64 {
    line.split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn the_functions_add_up_to_the_turn() {
    let folder = Folder::with("script", "look\n");
    for machine in [TRS80, APPLE2] {
        let output = folder.succeed(&format!("{machine} lowtide --script script --profile")).output;
        let turn = first_number(output.lines().find(|line| line.ends_with("median")).unwrap());
        let (_, functions) = output.split_once("in the mean turn\n").unwrap();
        let listed: u64 = functions.lines().map(first_number).sum();
        assert!((turn * 9 / 10..=turn).contains(&listed), "{output}");
        assert!(functions.contains("scroll"), "{output}");
    }
    folder.refuse("boot lowtide --profile", 2, "--script");
}
