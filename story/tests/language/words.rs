//! Verbs, grammar and synonyms, under both parsers.

use crate::{HALL, plays};

const DOCK: &str = r#"
trait post
room dock "Dock"
  thing rope "coil of rope", also cord
  thing bollard "bollard"
    post
  thing winch "winch"
    instead of use: "It creaks."
action "tie/knot THING to THING:post": "Tied [the noun] to [the second]."
action "xyzzy": "Hollow."
understand "turn crank" as use winch
understand "plugh" as xyzzy
synonym lash for tie
synonym hawser for rope
"#;

#[test]
fn new_verbs_and_synonyms_serve_both_parsers() {
    let script = "xyzzy; plugh => Hollow. / Hollow.
        turn crank => It creaks.
        tie rope => ~Tied the coil of rope to the bollard.
        knot cord => ~Tied the coil
        lash hawser => ~Tied the coil";
    plays(DOCK, script);
    plays(&format!("parser two words{DOCK}"), script);
}

#[test]
fn a_phrase_can_give_its_things_in_reverse() {
    let source = format!("{DOCK}understand \"wrap THING with THING\" as tie reversed");
    plays(&source, "wrap winch with rope => Tied the coil of rope to the winch.");
}

#[test]
fn slots_take_lists_topics_and_adverbs() {
    let source = r#"
adverb softly
room hall "Hall"
  thing red "red book"
  thing blue "blue book"
  thing mouse "mouse"
    plural mice
action "dust THINGS": "[if adverb is softly]Puff[else]Whack[end]."
action "chant TOPIC": "Noise."
instead of chant "om": "Peace.""#;
    plays(
        source,
        "softly dust books => red book: Puff. / blue book: Puff.
         dust mice => ~Whack.
         chant om => Peace.
         chant book => Noise.",
    );
}

#[test]
fn a_game_has_a_rare_verb_only_if_it_asks() {
    let source = format!("{HALL}reply unknown_word \"Eh?\"\nreply nothing_happens \"Nope.\"\n");
    plays(&source, "swim => Eh?");
    plays(&format!("{source}use swim"), "swim => !Eh?");
}

#[test]
fn accented_words_are_typed_plain() {
    let source = "room café \"Café\"\n  thing épée \"épée\", also fleuret\n    \"Très fine.\"";
    plays(source, "x epee => Tres fine.\n look => ~Cafe");
}

#[test]
fn every_word_is_found_however_many_buckets_there_are() {
    for count in [1, 40, 200] {
        let things =
            crate::numbered(count, "  thing t# \"n#\", also a#, first#, second#\n    \"Is #.\"\n");
        let source = format!("{HALL}{things}  thing clock \"wait\"\n    \"A name too.\"\n");
        let script = crate::numbered(count, "x a# first# second# n# => Is #.\n");
        plays(&source, &format!("{script}x wait => A name too.\nwait => Time passes."));
    }
}
