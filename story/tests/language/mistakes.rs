//! Each error and warning, and where it points.

use crate::{refusal, story};

const WORLD: &str = r#"
room hall "Hall"
  north to yard and back
  thing hat "felt hat"
room yard "Yard"
"#;

/// Each case is a story's lines, with `;;` between them and `^` where the caret belongs, and then
/// `=>` and part of the message. It must be the only one.
fn check(world: &str, cases: &str, diagnose: impl Fn(&str) -> Vec<String>) {
    let mut wrong = Vec::new();
    for case in cases.lines().filter(|case| !case.is_empty()) {
        let (lines, wanted) = case.split_once(" => ").unwrap();
        let source = [world, &lines.replace(";;", "\n")].concat();
        let (before, after) = source.split_once('^').unwrap();
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        let place = format!("my.story:{}:{column}\n", before.split('\n').count());
        let found = diagnose(&[before, after].concat());
        if !matches!(&found[..], [only] if only.contains(wanted) && only.contains(&place)) {
            wrong.push(format!("{case}\n{}", found.join("\n")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

fn errors(cases: &str) {
    errors_in(WORLD, cases);
}

fn errors_in(world: &str, cases: &str) {
    check(world, cases, |source| match crate::try_story(source.as_bytes()) {
        Ok(_) => Vec::new(),
        Err(errors) => errors.split("\n\n").map(String::from).collect(),
    });
}

#[test]
fn mistakes_come_all_at_once_in_order_with_carets() {
    let source =
        "room hall \"Hall\"\n  north to yrad\nthing hat \"hat\"\n  wareable\nroom yard \"Yard\"";
    let wanted = "\
error: `yrad` is not the name of a room
 --> my.story:2:12
  |
2 |   north to yrad
  |            ^^^^
  |
  = help: did you mean `yard`?

error: `wareable` is not the name of a trait, state or property
 --> my.story:4:3
  |
4 |   wareable
  |   ^^^^^^^^
  |
  = help: did you mean `wearable`?";
    assert_eq!(refusal(source), wanted);
}

#[test]
fn an_empty_story_is_told_how_to_begin() {
    assert!(refusal("").contains("begin with: room"));
}

#[test]
fn an_error_cannot_drive_the_terminal() {
    for source in ["room hall \"\x1b[2J\"", "include \"\x1b]0;\x07\""] {
        let error = refusal(source);
        assert!(error.contains("my.story:1") && !error.contains(['\x1b', '\x07']), "{error:?}");
    }
}

#[test]
fn mistakes_of_form() {
    errors(
        r#"
room den ^"Den;;  south to hall;;room loft "Loft";;  down to den => no closing quote
room den ^'Den';;  south to hall => double quotes
number x 0 to ^5th => not a number
room den "Den";;    north to hall;;  ^south to hall => not in line
flag x;;  ^flag y => takes no lines under it
^rom den "Den" => did you mean `room`?
^south to hall => indent this
^"Stray." => text belongs under
^> look => belongs under a `test`
title "A";;^title "B" => said this already
parser ^three words => `two words`, `full sentences` or `classic`
flag x ^y => the end of the line
include "^missing.story" => cannot read
at start: "a^\nb" => a line break is [line]
instead of ^get hat: "x" => rules call it `take`
^before take hat: "x" => write `instead of`
flag f;;at start: now ^f is true => write `now f` or `now not f`
flag ^ーー => no spelling in Latin letters
at start: "^€5" => cannot show '€'
at start: "^[hat" => never closed
at start: "[^]" => brackets are empty
at start: "[^if dark]x" => has no `[end]`
at start: "[^else]" => has no `[if]`
at start: "[^end]" => has no `[if]`
at start: "[^one of]x[or]y" => this `[one of]` has no `[end]`
at start: "[if dark]x[^or]y[end]" => has no `[one of]`
at start: "[one of]x[^else]y[end]" => has no `[if]`
at start: "[one of][or][or][or][or][or][or][or][or][or][or][or][^or][end]" => 12 choices
room den "[^hat]" => cannot change in play
at start^: => something to do
at start:;;  ^else: "x" => has no `if`
test "t";;  expect ^"" => empty text
^test "t" => this test is empty
test "t", ^luck 4;;  > z => `dice` or `seed`
test "t";;  ^expct dark => did you mean `expect`?
test "t";;  start in ^hat => needs a room
"#,
    );
}

#[test]
fn mistakes_of_name_and_kind() {
    errors(
        r#"
start in ^hal => did you mean `hall`?
flag ^hat => already a thing, at my.story:4
flag ^north => a word of the language
  south to ^hat => `hat` is a thing, but this needs a room
  ^sooth to hall => did you mean `south`?
thing box "box";;  ^description "x" => just its text
thing box "box";;  locked with ^hall => `hall` is a room, but this needs a thing
region outside: ^hat => needs a room
at start: move ^hall to yard => this is a room, but a thing is needed
at start: "[^hta]" => did you mean `hat`?
at start: ^remvoe hat => did you mean `remove`?
at start: add 1 to ^hat => needs a number
at start: start ^score => needs a timer
at start: "[^it]" => nothing here for `it`
every turn when ^drak: "x" => did you mean `dark`?
every turn when ^wearable: "x" => say which thing
every turn when hat is ^visble: "x" => did you mean `visible`?
every turn when ^place of hat is visible: "x" => with `let`
reply ^takne "x" => did you mean `taken`?
reply taken "x";;reply ^taken "y" => already replaced
reply ^taken it "x" => not given a thing
replace ^room hall => can be replaced
synonym cap for ^hatt => did you mean `hat`?
synonym cap for ^bonnet;;synonym bonnet for hat => itself a synonym
adverb ^take => already part of the grammar
"#,
    );
}

#[test]
fn mistakes_in_the_world() {
    errors(
        r#"
  ^south to hall => already has an exit south, at my.story:3
  "One.";;  ^"Two." => second description
  ^gives light => under a thing
  ^wanders hall => under a thing
thing box "box";;  ^dark => only a room
thing box "^the" => no word that a player could type
thing box "box", also "^two words" => must be one word
thing box "box";;  article "^ye" => the article may be
thing box "box";;  in hall;;  in ^yard => a place already
thing box "box";;  leads to hall;;  ^leads to yard => said already
thing box "box";;  initially "x";;  ^initially "y" => said already
thing ^box "box";;  container, in box => inside itself
thing ^pin "pin";;  in hat => cannot hold things
thing ^box "box";;  on => not `switchable`
thing ^box "box";;  open => not `openable`
thing ^box "box";;  openable, open, shut => in its opposite
thing ^box "box";;  open, locked with hat => both open and locked
door ^gate "gate" => joins no rooms
thing box "box";;  from ^hall east to yard => only a door
region pen: yard;;person cat "cat";;  wanders ^pen => no exit joins
region pen: yard, hall;;person cat "cat";;  wanders pen;;    ^coming "x" => `arriving` or `leaving`
"#,
    );
}

#[test]
fn values_outside_their_sets() {
    errors(
        r#"
number x 0 to 2 starts at ^3 => from 0 to 2
number x 0 to 2;;at start: now x is ^3 => from 0 to 2
number x 0 to 2;;every turn when x is ^9: "x" => from 0 to 2
number x 0 to ^99999 => to 16000
sky is one of fair, ^fair => already one of
sky is one of fair, foul;;at start: now sky is ^fowl => did you mean `foul`?
at start: now hat is ^locked => not `lockable`
at start: now hat is ^fixed => needs a state
every turn, ^1 in 500: "x" => at least 1 in 100
timer t 5 turns;;  at ^5: "x" => from 0 to 4
timer t 5 turns;;  ^at 1: "x";;  at 1: "y" => another mark at 1
"#,
    );
}

#[test]
fn mistakes_in_rules_and_actions() {
    errors(
        r#"
instead of ^tkae: "x" => did you mean `take`?
instead of ^get: "x" => rules call it `take`
instead of ^x: "x" => rules call it `examine`
instead of ^save: "x" => meta action
thing box "box";;  instead of ^jump: "x" => no place for `box`
thing box "box";;  ^when asked about hat: "x" => only a person
after take: ^continue => belongs in an `instead`
every turn: ^do look => use `try`
instead of jump: try ^look => use `do`
instead of jump: do ^put hat => this could be
instead of jump: ^do take portable => the very thing
at start: ^nearby "x" => under a room or thing
at start: now hat is ^in yard => move THING to PLACE
at start: ^remove player => must be somewhere
at start: ^move hat to hat => inside itself
^routine ping: pong;;routine pong: ping => ping > pong > ping
action ^"take THING": "x" => already an action `take`
replace action ^"frob": "x" => no action `frob`
action "frob ^THNIG": "x" => did you mean `THING`?
action "frob ^THING:shiny": "x" => `shiny` is not
action "frob THING on THING in ^THING": "x" => at most two things
action "^frob TOPIC now": "x" => can only come last
action "^the": "x" => has no words
^action "frob THING on THINGS": "x" => cannot be THINGS
understand ^"grab" as take => does not give
parser two words;;adverb softly;;every turn when adverb is ^softly: "x" => full-sentence parser
"#,
    );
}

#[test]
fn warnings() {
    assert_eq!(story(WORLD).warnings, [""; 0]);
    check(
        WORLD,
        r#"
room ^den "Den";;  south to hall;;  thing rug "rug" => nothing leads to `den`
thing ^pin "pin" => nothing brings it into play
instead of take: "x";;^instead of take hat: "y" => hidden by the one at my.story:6
^after climb hat: "x" => its action never reports
action "ring THING": "x";;^after ring: "y" => its action never reports
^after take hat: score 5 => scores every time
flag ^x;;every turn when x: "x" => `x` is never set
flag ^x;;at start: now x => `x` is never read
variable ^x;;at start: "[x]" => `x` is never set
variable ^x;;at start: now x is hat => `x` is never read
number ^x 0 to 5;;at start: "[x]" => `x` never changes
timer ^x 5 turns;;  at 0: "x" => `x` is never started
routine ^x: "x" => `x` is never used
  thing ^plain_hat "hat" => no word tells `plain_hat` from `hat`
  ^thing pin "a pin" => its own article
instead of jump:;;  win;;  ^"x" => can never run
parser two words;;^action "tie THING to THING": "x" => two words cannot say this
"#,
        |source| story(source).warnings,
    );
}

#[test]
fn what_rules_bring_about_is_not_warned_of() {
    let rules = r#"room den "Den"
thing pin "pin"
timer fuse 2 turns
instead of jump when dark: move player to den
instead of jump:
  move pin to here
  start fuse"#;
    assert_eq!(story(&[WORLD, rules].concat()).warnings, [""; 0]);
}

#[test]
fn mistakes_in_measures_and_extensions() {
    errors(
        r#"
measure heft;;at start: now ^heft of hat is 2 => a measure is fixed
measure heft;;at start when ^heft of hat > heft of player: "x" => cannot be compared
measure heft;;thing pea "pea";;  heft ^300 => from 0 to 255
trait beast;;number vigour 0 to 9 for beast;;thing ^pea "pea";;  vigour 3 => is not `beast`
number pips 1 to 6;;at start: ^roll pips => hold 0 to 99
extend routine ^tuch it: stop => did you mean `touch`
extend routine ^list_exits it: stop => is not given a thing
extend routine ^turn_rules: stop => made from rules
include ^nonsense => has no part
"#,
    );
}

#[test]
fn a_classic_story_has_no_library_and_moves_only_things() {
    let world = "parser classic, 3 letters\nvariable spot\nroom hall \"Hall\"\nthing hat \"Hat\"\n";
    errors_in(
        world,
        r#"
^timer fuse 3 turns => no declaration in a classic story
include ^combat => has no library
at start: ^score 1 => needs the library
^scenery wall "Wall" => needs the library
at start: move ^spot to hall => this is a room, but a thing is needed
at start: move ^nothing to hall => this is nothing
at start: remove ^player => this is a room
at start: move hat to ^hat => a room is needed
routine lift it: remove it;;at start: lift ^hall => a thing is needed
at start:;;  let held be nothing;;  remove ^held => perhaps nothing
at start: ^panel: stop => must run to its end
thing cup "Cup";;  ^thing pea "Pea" => cannot hold another
room yard "Yard";;  ^north to hall when over => always open
verb "rub": stop;;verb "^rubble": stop => RUB has another meaning
noun "lamp";;noun "^lame" => LAM has another meaning
at start: if verb is "^fly": stop => no `verb` has this word
at start: stop;;^at start: stop => said already
"#,
    );
}
