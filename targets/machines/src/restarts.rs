//! Finds room for the vectors of the Z80's `rst` calls.
//!
//! The TRS-80's ROM sends each `rst` on to a vector in RAM, where start-up code puts a jump.

use crate::Part;
use crate::board::Board;
use crate::memory::Slot;
use rushlight_cross::object::Object;
use rushlight_cross::restarts;

const VECTOR_SIZE: usize = 3;

/// The object with its calls shortened, and the label for each vector that it uses. The vectors
/// become the first slot, and take only the room that the other slots leave.
pub fn shorten_calls(
    object: &Object,
    board: &Board,
    slots: &mut Vec<Slot>,
) -> (Object, Vec<String>) {
    let needs_near = slots.iter().filter(|slot| slot.near || slot.zeroed);
    let room = board.near.len().saturating_sub(needs_near.map(|slot| usize::from(slot.size)).sum());
    let (object, labels) =
        restarts::shorten_calls(object, board.restart_vectors.min(room / VECTOR_SIZE));
    slots.insert(
        0,
        Slot {
            name: "restart vectors".into(),
            label: "link.vectors".into(),
            part: Part::Engine,
            size: (labels.len() * VECTOR_SIZE) as u16,
            near: true,
            zeroed: false,
        },
    );
    (object, labels)
}

/// Tells start-up code where each vector goes.
pub fn definitions(board: &Board, labels: &[String]) -> String {
    let label = |vector: usize| labels.get(vector).map_or("0", String::as_str);
    let targets = (0..board.restart_vectors)
        .map(|vector| format!("link.vector{vector} = {}\n", label(vector)));
    format!("link.vectors_size = {}\n{}", labels.len() * VECTOR_SIZE, targets.collect::<String>())
}
