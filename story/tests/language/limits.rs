//! A story past a limit is told which, and one just within it plays.

use rushlight_story::Dice;

use crate::{HALL, begin, numbered, plays, refusal};

fn in_hall(lines: &str) -> String {
    [HALL, lines].concat()
}

fn nested_ifs(depth: usize) -> String {
    let ifs = (1..=depth).map(|level| format!("{}if not dark:\n", " ".repeat(level)));
    format!("instead of wait:\n{}{}\"Deep.\"", String::from_iter(ifs), " ".repeat(depth + 1))
}

fn call_chain(depth: usize) -> String {
    let link = |it| format!("routine r{it}:\n  if not f: refuse r{0}\n  r{0}\n", it + 1);
    let links = String::from_iter((0..depth).map(link));
    format!(
        "flag f\nat start: now f\ninstead of wait: r0\n{links}routine r{depth}:\n  if f: \"Deep.\"\n"
    )
}

/// Distinct words that can be said aloud.
fn word(number: usize) -> String {
    let syllable = |it: usize| [b"bdfgklmnprstvz"[it % 14], b"aeiou"[it / 14 % 5]].map(char::from);
    [number, number / 70 + 3, number / 4900].into_iter().flat_map(syllable).collect()
}

/// About as hard to compress as English.
fn prose(random: &mut fastrand::Rng, length: usize) -> String {
    let known = Vec::from_iter(include_str!("../../../games/lowtide.story").split_whitespace());
    let mut text = String::new();
    while text.len() < length {
        let word = known[random.usize(..known.len())];
        text.extend(word.bytes().all(|it| it.is_ascii_alphabetic()).then(|| format!("{word} ")));
    }
    text.trim_end().into()
}

#[test]
fn each_limit_is_named() {
    let long_text = |it| format!("instead of wait, 1%: \"{it}{}\"\n", "ab ".repeat(400));
    let words = |count| String::from_iter((0..count).map(|it| format!(", {}", word(it))));
    let cases = [
        (numbered(242, "thing t# \"t#\"\n"), "243 rooms and things; the limit is 242"),
        (numbered(15_000, "room r# \"R\"\n"), "the limit is 242"),
        (format!("thing t \"t\", also t{}", words(60)), "50 words for one thing"),
        (
            numbered(200, "thing t# \"a# t#\"\nsynonym s# for t#\n")
                + &numbered(60, "instead of say \"w#\": \"x\"\n"),
            "names for things, synonyms apart; the limit is 253",
        ),
        (numbered(2000, "instead of say \"w#\": \"x\"\n"), "the limit is 253"),
        (numbered(5000, "action \"v#\": \"x\"\n"), "200 actions"),
        (numbered(5000, "understand \"v#\" as wait\n"), "1000 phrases"),
        (
            numbered(260, "understand \"v# w#\" as wait\n"),
            "verbs and other words, synonyms apart; the limit is 253",
        ),
        (
            numbered(90, "understand \"v# w#\" as wait\n"),
            "words, slots and actions; the limit is 256",
        ),
        (format!("action \"{}\": \"x\"", "ab/cd ".repeat(8)), "200 ways"),
        (format!("action \"{}\": \"x\"", "ab ".repeat(13)), "12 words"),
        (numbered(300, "flag f#\n"), "255 flags"),
        (numbered(300, "every turn, once: \"#\"\n"), "255 flags and `once` rules"),
        (numbered(300, "trait t#\n"), "255 traits"),
        (numbered(300, "state s#\n"), "255 states"),
        (numbered(300, "property p#\n"), "255 properties"),
        (numbered(300, "adverb a#\n"), "255 adverbs"),
        (format!("c is one of x{}", words(300)), "255 values"),
        (numbered(151, "variable v#\n"), "150 variables"),
        (numbered(129, "number n# 0 to 9\n"), "128 numbers"),
        (
            format!(
                "at start:\n{}",
                numbered(300, "  let v# be here\n") + &numbered(300, "  \"[v#]\"\n")
            ),
            "variables; the limit is",
        ),
        (numbered(240, "thing t# \"t#\"\nstate s#\n"), "state takes"),
        (numbered(4001, "every turn: \"#\"\n"), "4000 rules"),
        (
            numbered(300, "routine r# it: \"#[it]\"\nat start:\n  r# hall\n  r# here\n"),
            "routines; the limit is 256",
        ),
        (format!("at start: \"{}\"", "[score] ".repeat(40_000)), "60000 steps"),
        (String::from_iter((0..300).map(long_text)), "300000 characters"),
        (nested_ifs(40), "limit of 40"),
        (format!("every turn when {}dark: \"x\"", "not ".repeat(200)), "limit of 120"),
        (format!("every turn when {}: \"x\"", "(".repeat(900)), "limit of 120"),
        (format!("at start: \"{}\"", "[if dark]".repeat(21)), "limit of 20"),
        (
            format!("at start:\n  if dark: \"x\"\n{}", numbered(100, "  else if dark: \"#\"\n")),
            "100 branches",
        ),
        (format!("timer t 200 turns\n{}", numbered(101, "  at #: \"x\"\n")), "100 marks"),
        (call_chain(40), "limit of 32 deep"),
        (call_chain(1000), "limit of 100 deep"),
        (format!("flag {}", "x".repeat(101)), "100 letters"),
        (format!("flag x{}", words(600)), "1000 words and signs"),
        ("?\n".repeat(100_000), "20000 lines"),
        (" ".repeat(5 << 20), "4 MB"),
    ];
    let unnamed = cases.into_iter().filter_map(|(lines, limit)| {
        let error = refusal(&in_hall(&lines));
        (!error.contains(limit)).then(|| format!("{limit} is not in:\n{error:.600}\n"))
    });
    let unnamed = String::from_iter(unnamed);
    assert!(unnamed.is_empty(), "{unnamed}");
}

#[test]
fn text_past_what_the_engine_can_address_is_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = String::from_iter((0..95_000).map(|_| random.alphanumeric()));
    assert!(refusal(&in_hall(&format!("  \"{noise}\""))).contains("the limit is 65535"));
}

#[test]
fn includes_have_a_limit() {
    let folder = tempfile::tempdir().unwrap();
    let compile = |count| {
        for number in 0..=count {
            let text =
                if number < count { format!("include \"{}\"", number + 1) } else { HALL.into() };
            std::fs::write(folder.path().join(number.to_string()), text).unwrap();
        }
        rushlight_story::compile(&folder.path().join("my.story"), b"include \"0\"")
    };
    assert!(compile(99).is_ok());
    assert!(compile(100).unwrap_err().to_string().contains("100 included files"));
}

#[test]
fn a_flood_of_mistakes_is_cut_short() {
    let error = refusal(&in_hall(&numbered(3000, "routine r#: x#\n")));
    assert!(error.ends_with("and 2950 more"), "{error:.200}");
}

#[test]
fn the_last_of_everything_works() {
    let source = [
        numbered(241, "  thing t# \"t#\"\n"),
        numbered(200, "flag f#\n"),
        numbered(120, "number n# 0 to 999\n"),
        numbered(140, "variable v#\n"),
        "instead of take t240:\n  now f199\n  add 300 to n119\n  now v139 is noun\n".into(),
        "instead of jump when f199 and not f198: \"[n118] [n119] [v139]\"\n".into(),
        nested_ifs(38),
    ];
    plays(
        &in_hall(&source.concat()),
        "take t240; jump => 0 300 t240\n z => Deep.\n take t239; i => ~t239",
    );
    plays(&in_hall(&call_chain(20)), "z => Deep.");
}

#[test]
fn the_longest_branches_work() {
    let branches = numbered(99, "  else if n is #: \"#\"\n");
    let source =
        format!("number n 0 to 99 starts at 98\ninstead of wait:\n  if dark: \"x\"\n{branches}");
    plays(&in_hall(&source), "z => 98");
}

/// 110 rooms, 120 things, 600 words, 470 rules and 70,000 characters of prose.
#[test]
fn a_story_the_size_of_a_disk_game_plays() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut source = String::new();
    let mut script = Vec::new();
    let mut text = |length| prose(&mut random, length);
    for verb in 0..30 {
        let [one, two, three] = [0, 1, 2].map(|it| word(1000 + verb * 3 + it));
        source += &format!("action \"{one}/{two}/{three} THING\": \"{}\"\n", text(40));
    }
    for number in 0..120 {
        if number < 110 {
            let (view, sound) = (text(270), text(50));
            source += &format!("room r{number} \"Room {number}\"\n  \"{view}\"\n");
            source += &format!("  north to r{} and back\n", (number + 1) % 110);
            source += &format!("  instead of listen when not dark: \"{sound}\"\n");
            script.extend([("n".into(), view), ("listen".into(), sound)]);
        }
        let [noun, other, third] = [0, 1, 2].map(|it| word(number * 3 + it));
        let (adjective, verb) = (word(500 + number % 70), word(1000 + number % 30 * 3));
        let [look, used, taken, dropped] = [120, 80, 60, 40].map(&mut text);
        source += &format!(
            "  thing t{number} \"{adjective} {noun}\", also {other}, {third}
    \"{look}\"
    instead of {verb} when it is here: \"{used}\"
    after take, once: \"{taken}\"
    after drop:\n      for each thing carried: remove it\n      \"{dropped}\"\n"
        );
        script.extend([
            (format!("x {adjective} {other}"), look),
            (format!("{verb} the {third}"), used),
            (format!("take {noun}"), taken),
            (format!("drop {noun}"), dropped),
        ]);
    }
    assert!(script.iter().map(|(_, reply)| reply.len()).sum::<usize>() > 70_000);
    let mut player = begin(&source, Dice::Fixed(0));
    for (command, wanted) in &script[1..] {
        let reply = player.types(command);
        assert!(reply.contains(wanted), "{command}: {reply}");
    }
}
