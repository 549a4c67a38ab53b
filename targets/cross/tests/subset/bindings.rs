//! Fields that the request fixes.

use crate::{compile, interpret, optimised};
use rushlight_cross::ir::Storage;
use rushlight_cross::optimise::Pass;
use rushlight_cross::request::Binding;

const SOURCE: &str = "
    enum Op { Say, Here }
    struct Thing(NonZeroU8);
    struct Story<'a> {
        bytes: &'a [u8], ops: &'a [Op], index: &'a [u16],
        lamp: Option<Thing>, roll: Option<u8>, dark: bool, bonus: i16,
    }
    struct Program<'a, P> { port: P, story: &'a Story<'a>, state: [u8; 4096] }
    impl<P: Port> Program<'_, P> {
        fn run(&mut self) {
            let story = self.story;
            let n = usize::from(self.port.input());
            self.state[n] = story.bytes[usize::from(story.index[n])];
            self.port.output(self.state[1]);
            self.port.output(story.ops[n] as u8 + story.ops.len() as u8);
            self.port.output(story.lamp.map_or(0, |lamp| lamp.0.get()));
            self.port.output(story.roll.unwrap_or(50));
            self.port.output(story.bonus as u8);
            if !story.dark { self.run() }
        }
    }";

const STORY: &str = "Story { bytes: [], ops: [Say, Here], index: [300, 2], \
    lamp: Some(Thing(9)), roll: None, dark: true, bonus: -2 }";

fn bindings(story: &str, length: u16) -> [(&'static str, Binding); 3] {
    [
        ("story", Binding::Constant(story.into())),
        ("story.bytes", Binding::Memory),
        ("state", Binding::Length(length)),
    ]
}

#[test]
fn a_story_becomes_constants_and_tables() {
    let program = optimised(&compile(SOURCE, &bindings(STORY, 5)).unwrap(), &Pass::ALL);
    assert_eq!(interpret(&program, &[10, 20, 30], &[1]), [30, 3, 9, 50, 254]);
    let storage = |name| &program.statics.iter().find(|known| known.name == name).unwrap().storage;
    assert_eq!(*storage("story.index"), Storage::Table(vec![44, 1, 2, 0]));
    assert_eq!(*storage("state"), Storage::Variable { size: 5 });
}

#[test]
fn a_binding_that_does_not_fit_is_refused() {
    let error = |bindings: &[_]| compile(SOURCE, bindings).unwrap_err().to_string();
    assert_eq!(error(&bindings(STORY, 5000)), "`state` has 4096 elements, not 5000");
    assert_eq!(error(&[("tale", Binding::Memory)]), "there is no field `tale` to bind");
    assert_eq!(
        error(&bindings(&STORY.replace("Here", "There"), 5)),
        "the value of `story.ops` does not suit its type"
    );
}

#[test]
fn a_driver_is_not_mistaken_for_another_traits_default() {
    let source = "
        trait Writer { fn write(&mut self, _byte: u8) {} }
        trait Machine { fn write(&mut self, byte: u8); }
        struct Program<M> { port: M }
        impl<M: Machine> Writer for Program<M> {}
        impl<M: Machine> Program<M> {
            fn run(&mut self) { self.port.write(7) }
        }";
    assert_eq!(interpret(&compile(source, &[]).unwrap(), &[], &[]), [7]);
}
