//! A value of one kind is never used as another, since the engine would trust it as an index.

use crate::{HALL, numbered, plays, refusal};

#[test]
fn a_variable_serves_as_a_direction_only_while_it_holds_one() {
    let source = format!(
        r#"variable v
room hall "Hall"
  north to yard
{}room yard "Yard"
routine peek x:
  let there be exit x of here
  if there is nothing: say "none "
  if exit x of here is yard: say "yard "
instead of wait:
  peek t39
  peek north
  now v is t39
instead of jump: now v is north
every turn: try go v
"#,
        numbered(40, "  scenery t# \"t#\"\n")
    );
    plays(&source, "z => ~none yard\nlook => !Yard\njump => ~Yard");
}

#[test]
fn what_would_be_a_wild_index_is_refused() {
    let story = format!("{HALL}variable v\nroutine show x: \"[x]\"\nevery turn:\n  ");
    let classic = format!("parser classic\n{HALL}routine obey:\n  if verb stops: stop\n");
    for (start, rest, cause) in [
        (&story, "now v is action", "this is an action, but a thing"),
        (&story, "show topic", "this is a typed word, but a thing"),
        (&story, "for each thing: now it is v", "this loop changes `it`"),
        (&classic, "at start: obey", "when no verb has been typed"),
        (&classic, "at start:\n  let way be exit nothing of here", "a direction is needed"),
    ] {
        let refusal = refusal(&format!("{start}{rest}"));
        assert!(refusal.contains(cause), "{rest}: {refusal}");
    }
}
