//! From a game to an image: packs the story, compiles the engine for it, and links the two.

use crate::link::{Layout, Linker, Payload};
use crate::profile::{hot_functions, mark_hottest};
use crate::{Footprint, Image, Item, Part, Target};
use anyhow::Result;
use rushlight_cross::request::{Binding, Request};
use rushlight_cross::{front, native, optimise};
use rushlight_engine::Screen;
use rushlight_story::{Dice, Model, Packed, Packing, pack};

/// A game that does not fit is an error.
pub fn build(model: &Model, target: Target, dice: Dice) -> Result<Image> {
    lay_out(model, target, dice, false)?.link()
}

/// A larger and slower image, in which each function keeps its code to itself, for profiling.
pub fn build_apart(model: &Model, target: Target, dice: Dice) -> Result<Image> {
    lay_out(model, target, dice, true)?.link()
}

/// Works whether or not the game fits.
pub fn measure(model: &Model, target: Target, dice: Dice) -> Result<Footprint> {
    Ok(lay_out(model, target, dice, false)?.footprint)
}

fn lay_out(model: &Model, target: Target, dice: Dice, keeps_apart: bool) -> Result<Layout> {
    let linker = Linker::new(target)?;
    let board = linker.board;
    let lower_case = target.machine.has_lower_case();
    let packed = pack(model, Packing { origin: linker.story_origin, lower_case, dice })?;
    let hot = hot_functions();
    let mut program = front::translate(&request(&packed, board.screen, &hot))?;
    program.keeps_apart = keeps_apart;
    if !keeps_apart {
        mark_hottest(&mut program, board.cpu);
    }
    optimise::optimise(&mut program);
    let object = native::generate(&program, board.cpu, board.environment())?;
    linker.lay_out(payload(packed), &object)
}

fn request<'a>(packed: &Packed, screen: Screen, hot: &'a [&str]) -> Request<'a> {
    let game = packed.bindings();
    let mut bindings = vec![
        ("story".to_owned(), Binding::Constant(game.story)),
        ("story.bytes".to_owned(), Binding::Memory),
        ("console.screen".to_owned(), Binding::Constant(format!("{screen:?}"))),
    ];
    let lengths = game.lengths.into_iter();
    bindings.extend(lengths.map(|(path, length)| (path.to_owned(), Binding::Length(length))));
    Request {
        sources: rushlight_engine::SOURCES,
        root: "Game<Terminal<Drivers>>",
        entry: "run",
        bindings,
        hot,
    }
}

fn payload(packed: Packed) -> Payload {
    let data = packed.parts.into_iter().map(|(part, size)| {
        let part = Part::from(part);
        Item { name: format!("packed {}", part.name()), part, size }
    });
    let text = |(name, size)| Item { name, part: Part::Text, size };
    let texts = packed.texts.into_iter().map(text).collect();
    Payload { bytes: packed.bytes, data: data.collect(), texts }
}
