//! What machine code must know of the p-code that it is linked with.

use crate::ir::{FunctionId, StaticId};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default)]
pub struct Outside {
    /// The p-code functions that machine code calls. Here they have no body.
    pub functions: BTreeMap<FunctionId, Reach>,
    /// Statics that must have cheap addresses, together and in this order.
    pub near: Vec<StaticId>,
    /// The other statics that p-code uses.
    pub far: BTreeSet<StaticId>,
}

/// Depths are in bytes of stack, beyond the function's own return address.
#[derive(Clone)]
pub struct Reach {
    /// The deepest that p-code goes.
    pub stack: u16,
    /// The machine code that it may call, and the depth on arrival there.
    pub calls: BTreeMap<FunctionId, u16>,
}

impl Outside {
    pub(super) fn callees(&self, function: FunctionId) -> impl Iterator<Item = FunctionId> {
        self.functions.get(&function).into_iter().flat_map(|reach| reach.calls.keys().copied())
    }

    /// Whether p-code calls the function, which must then take its arguments as p-code gives them.
    pub(super) fn calls(&self, function: FunctionId) -> bool {
        self.functions.values().any(|reach| reach.calls.contains_key(&function))
    }
}
