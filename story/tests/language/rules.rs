//! Rules, statements, conditions and text.

use rushlight_story::Dice;

use crate::{HALL, begin, plays, plays_with};

#[test]
fn rules_go_from_the_second_thing_out_to_the_story() {
    let rule = |heading: &str, name| format!("{heading}:\n      say \"{name} \"\n      continue\n");
    let source = [
        rule("instead of put in", "story"),
        HALL.into(),
        rule("  instead of anything", "room"),
        "  thing pea \"pea\"\n    carried by player\n".into(),
        rule("    instead of put in", "noun"),
        rule("    instead of put pea in pod", "again"),
        "  thing pod \"pod\"\n    container\n".into(),
        rule("    instead of put anything in", "second"),
        "after put in: \"done\"".into(),
    ];
    plays(&source.concat(), "put pea in pod => second noun again room story done");
}

#[test]
fn an_after_rule_replaces_the_reply_only_if_it_prints() {
    let source = r#"
reply taken "Got."
room hall "Hall"
  thing pea "pea"
    after take, once: "First."
    after take: score 2
after take when score is 2: "Second.""#;
    plays(source, "take pea => First. / Second.\n drop pea => !Got\n take pea => Got.");
}

#[test]
fn a_rule_can_be_about_a_trait_or_all_but_some_actions() {
    let source = r#"
trait hot: coal
room hall "Hall"
  thing coal "coal"
  thing ice "ice"
  thing mist "mist"
    instead of anything except examine: "Too thin."
instead of take hot: "Ouch.""#;
    plays(
        source,
        "take coal => Ouch.\n take ice => !Ouch\n take mist => Too thin.\n x mist => !Too thin",
    );
}

#[test]
fn every_turn_rules_follow_timers_and_pass_over_meta_actions() {
    let source = r#"
every turn: "Tick."
timer bomb 2 turns
  at 0: "Bang."
instead of wait: ""
instead of jump: start bomb
instead of sing: cancel bomb
room hall "Hall"
  north to yard
room yard "Yard"
  every turn: "Rain.""#;
    plays(
        source,
        "score => !Tick
         z; z; z => !Bang
         jump => Tick.
         z => ~Bang. / Tick.
         jump; sing; z; z => !Bang
         z => !Rain
         n => ~Tick. / Rain.",
    );
}

#[test]
fn numbers_stop_at_the_ends_of_their_range() {
    let source = r#"
number heat -300 to 1000 starts at 900
number step 0 to 700 starts at 700
room hall "Hall"
instead of jump:
  add step to heat
  "[heat]"
instead of dig:
  subtract 700 from heat
  "[heat]"
instead of sing:
  now step is heat
  "[step]""#;
    plays(source, "jump => 1000\n sing => 700\n dig; dig => 300 / -300\n sing => 0");
}

#[test]
fn every_comparison_agrees_with_arithmetic() {
    let operators = ["is", "is not", "=", "<", "<=", ">", ">="];
    let ask = |it| format!("[if x {it} 0]y[else]n[end][if x {it} zero]y[else]n[end]");
    let source = format!(
        "{HALL}number x -1 to 1 starts at -1, zero -5 to 5
instead of wait:\n  \"{}\"\n  add 1 to x",
        operators.map(ask).concat()
    );
    let mut player = begin(&source, Dice::Fixed(0));
    for x in -1..=1 {
        let answers = [x == 0, x != 0, x == 0, x < 0, x <= 0, x > 0, x >= 0];
        assert_eq!(player.types("z"), answers.map(|it| if it { "yy" } else { "nn" }).concat());
    }
}

#[test]
fn flags_variables_choices_states_and_properties_hold_their_values() {
    let source = r#"
flag rung
variable favourite
weather is one of fair, foul
state wet or dry: sock
property mate
room hall "Hall"
  thing sock "sock"
    mate boot
  thing boot "boot"
instead of jump:
  now rung
  now favourite is mate of sock
  now weather is foul
  now sock is dry
  now favourite is wet
instead of sing: now not rung
instead of wait:
  if rung and weather is not fair: "[The favourite] is [if boot is wet and sock is dry]wet[end]."
  else if favourite is nothing and (sock is wet or rung): "At first."
  else: "At last.""#;
    plays(source, "z => At first.\n jump; z => The boot is wet.\n sing; z => At last.");
}

#[test]
fn chance_follows_the_dice() {
    let source = format!("{HALL}instead of wait, 1 in 4: \"A\"\ninstead of wait when 60%: \"B\"");
    for (roll, reply) in [(24, "A"), (25, "B"), (59, "B"), (60, "!B")] {
        plays_with(Dice::Fixed(roll), &source, &format!("z => {reply}"));
    }
}

#[test]
fn loops_go_over_things_and_exits() {
    let source = r#"
trait gem: ruby, opal, jet
room hall "Hall"
  north to yard
  up to yard
  thing bag "bag"
    container
    thing ruby "ruby"
    thing opal "opal"
  thing jet "jet"
room yard "Yard"
instead of wait:
  for each gem called outer in bag:
    for each gem when it is not outer: say "[outer]-[it] "
  for one gem: say "[it] "
  for each exit: say "[it] "
  if bag holds 2 things and not bag holds 3 things and player holds nothing: "full""#;
    plays(source, "z => ruby-opal ruby-jet opal-ruby opal-jet ruby north up full");
}

#[test]
fn things_are_moved_swapped_and_removed() {
    let source = r#"
room hall "Hall"
  thing frog "frog"
    instead of touch: swap frog with prince
  thing hat "hat"
    worn by player
person prince "prince"
room pond "Pond"
instead of jump:
  move hat to prince
  move player to pond
instead of wait when frog is nowhere and prince has hat and hat is not worn: remove prince
instead of sing: "[if prince is nowhere]Gone[else]Here[end].""#;
    plays(source, "touch frog; look => ~prince\n jump => ~Pond\n sing; z; sing => Here. / Gone.");
}

#[test]
fn routines_and_conditions_are_shared_and_stop_their_callers() {
    let source = r#"
room hall "Hall"
  thing egg "egg"
  thing rock "rock"
condition fragile it: it is egg
routine guard it:
  if it is not fragile: return
  refuse "Mind [the it]."
instead of push:
  guard noun
  "Pushed."
instead of pull:
  run guard noun
  "Pulled.""#;
    plays(
        source,
        "push egg => Mind the egg.\n push rock => Pushed.\n pull egg => Mind the egg. / Pulled.",
    );
}

#[test]
fn do_turns_into_another_action_and_try_comes_back() {
    let source = r#"
reply taken "Got [the noun]."
room hall "Hall"
  thing egg "egg"
  thing cup "cup"
instead of jump: do take egg
action "point DIRECTION":
  try take cup quietly
  if player has cup: "Pointing [direction] with the cup.""#;
    plays(source, "jump => Got the egg.\n point north => Pointing north with the cup.");
}

#[test]
fn a_rule_that_runs_within_another_leaves_its_names_alone() {
    let source = r#"
room hall "Hall"
  thing egg "egg"
  thing cup "cup"
every turn, once:
  for each portable:
    try take it quietly
    say "[it]."
after take:
  for each thing: now it is visited
instead of wait: say """#;
    plays(source, "z => egg.cup.");
}

#[test]
fn a_game_is_won_or_lost_with_its_score() {
    let source = r#"
room hall "Hall"
instead of sing: score 3
instead of jump:
  score 4
  win "Over the moon."
instead of dig: lose
every turn: "Tick.""#;
    plays(source, "sing; score => ~3 of 7\n jump => ~You have won\n sing; score => ~7 of 7");
    plays(source, "jump => !Tick\n restart; dig => ~You have lost");
    plays(&format!("maximum score 50{source}"), "score => ~0 of 50");
}

#[test]
fn text_runs_on_quotes_and_branches() {
    let source = r#"
room hall "Great Hall"  # A comment.
instead of wait:
  "One # \"two\"
   three.[line][if dark]No[else][if here is hall]In [here][end][end]: café — naïve…""#;
    plays(source, "z => One # \"two\" three. / In Great Hall: cafe -- naive...");
}

#[test]
fn varied_text_gives_each_choice_an_even_share() {
    let text = "[one of]a[or][if dark]x[else]b[end][or][one of]c[end][or]d[end].";
    let mut player = begin(&format!("{HALL}instead of wait: \"{text}\""), Dice::Seeded(1));
    let replies = Vec::from_iter((0..1000).map(|_| player.types("z")));
    for choice in ["a.", "b.", "c.", "d."] {
        let count = replies.iter().filter(|it| *it == choice).count();
        assert!((200..300).contains(&count), "{choice} came {count} times");
    }
}

#[test]
fn two_words_can_attack_with_or_without_a_weapon() {
    let source = r#"
parser two words
include combat
room hall "Hall"
  thing club "club"
    weapon
  person rat "rat"
    fighter
"#;
    plays(source, "kill rat => ~You lash out.\nget club; kill rat => ~You swing the club.");
}

#[test]
fn the_library_can_be_replaced() {
    let source = r#"
reply time_passes "Yawn."
replace routine show_status: status "Somewhere"
replace condition portable it: it is anvil
replace action "inventory": "Pockets."
room hall "Hall"
  thing anvil "anvil"
    fixed
instead of jump when player has anvil: "Clang.""#;
    plays(source, "z => Yawn.\n i => Pockets.\n take anvil; jump => ~Clang.");
    assert_eq!(begin(source, Dice::Fixed(0)).panel(), "Somewhere");
}

#[test]
fn a_part_that_replaces_an_action_can_add_a_filter() {
    let source = r#"
include liquids
room hall "Hall"
  thing rock "rock"
  thing spring "spring"
    fixed, yields water
thing water "water"
  liquid"#;
    plays(source, "drink => (the spring) / You drink.");
}

#[test]
fn things_have_measures_and_numbers_of_their_own() {
    let source = r#"
measure heft 2
trait beast
number vigour 0 to 9 starts at 5 for beast
number total 0 to 99
room hall "Hall"
  thing ox "ox"
    beast, vigour 8, heft 7
  thing hen "hen"
    beast
  thing rock "rock"
    heft 4
action "pelt THING with THING":
  subtract heft of second from vigour of noun
  add vigour of noun to total
  "[vigour of noun] [vigour of ox] [vigour of hen] [total]"
action "weigh THING":
  if heft of noun > 4: "heavy"
  else if heft of noun is 4: "middling"
  if heft of noun < total: "under"
  if vigour of ox >= heft of noun: "able"
  if vigour of hen < vigour of ox: "weaker"
action "cast":
  roll total
  "[total]"
"#;
    let script = "weigh ox => heavy / able / weaker
        pelt ox with rock => 4 4 5 4
        weigh rock => middling / able
        weigh hen => under / able
        pelt hen with ox => 0 4 0 4
        pelt ox with hen => 2 2 0 6
        weigh ox => heavy / weaker
        pelt rock with hen => ~ 2 0
        score => ~Turns: 8
        cast => 49";
    plays(source, script);
}

#[test]
fn an_extension_runs_before_its_routine_and_may_stop_it() {
    let source = r#"
room hall "Hall"
  thing coal "coal"
  thing ice "ice"
  thing stone "stone"
extend routine touch it:
  if it is coal: refuse "Too hot."
extend routine touch it:
  if it is stone: return
  say "Hm. "
extend condition portable it: it is player
"#;
    plays(source, "take coal => Hm. Too hot.\ntake ice => Hm. Taken.\ntake stone => Taken.");
}

#[test]
fn many_descriptions_are_each_their_own() {
    let things = crate::numbered(40, "  thing t# \"w#\"\n    \"Text #.\"\n");
    let others = "  thing bare \"bare\"\n  thing odd \"odd\"\n    \"[if dark]No[else]Yes[end].\"\n";
    let verbs = crate::numbered(300, "  if turns is #: \"Tick #.\"\n");
    let source = format!("{HALL}{things}{others}  thing last \"last\"\n    \"Text 3.\"\n");
    let script = "x w0 => Text 0.\nx w39 => Text 39.\nx last => Text 3.\nx odd => Yes.
        x bare => ~nothing special\nx me => ~nothing special";
    plays(&source, script);
    plays(&format!("{source}action \"tick\":\n{verbs}"), &format!("{script}\ntick => Tick 6."));
}

#[test]
fn a_condition_may_mix_traits_with_what_changes() {
    let source = r#"
room hall "Hall"
  thing bag "bag"
    container
  thing hat "hat"
    wearable
  thing hood "hood"
    wearable, container
  thing rock "rock"
condition bare it: it is not a container and it is not wearable and it is not carried by player
condition odd it: it is a container and it is not wearable or it is carried by player
action "sort":
  for each bare: say "[it] "
  for each odd: say "([it])"
  "."
"#;
    plays(
        source,
        "sort => rock yourself (bag).\ntake rock => Taken.\nsort => yourself (bag)(rock).",
    );
}

#[test]
fn a_routine_keeps_what_it_was_given_when_the_state_is_replaced() {
    for reload in ["restart", "if restored: say \"\"", "if undone: say \"\""] {
        let source = format!(
            r#"{HALL}  thing rock "rock"
variable chosen
routine name_later it:
  {reload}
  "Still [it]."
action "choose":
  now chosen is rock
meta action "reload":
  run name_later chosen
"#
        );
        plays(&source, "save; choose; reload => ~Still rock.");
    }
}
