//! Finds the run of code whose copies are most worth sharing, in machine code and p-code alike.

/// A routine, and a position in it.
pub type Spot = (usize, usize);

pub struct Repeat {
    /// In bytes.
    pub saving: i32,
    pub length: usize,
    pub starts: Vec<Spot>,
    /// The copy that stays where it is. With none, the run becomes a new routine.
    pub kept: Option<Spot>,
}

/// `kinds` has a value for each position of each routine: the same where the code is alike, and
/// `None` where it cannot be shared. `appraise` is given the starts and the length of each run
/// that recurs.
pub fn best<K: Copy + Ord>(
    kinds: &[Vec<Option<K>>],
    appraise: impl Fn(Vec<Spot>, usize) -> Option<Repeat>,
) -> Option<Repeat> {
    let routines = kinds.iter().enumerate();
    let spots: Vec<_> =
        routines.flat_map(|(id, it)| (0..it.len()).map(move |at| (id, at))).collect();
    let mut best: Option<Repeat> = None;
    extend(kinds, &spots, 0, &mut |starts, length| {
        if let Some(repeat) = appraise(starts.to_vec(), length)
            && repeat.saving > best.as_ref().map_or(0, |best| best.saving)
        {
            best = Some(repeat);
        }
    });
    best
}

/// Splits spots that begin with the same run into groups that agree on one more position.
fn extend<K: Copy + Ord>(
    kinds: &[Vec<Option<K>>],
    starts: &[Spot],
    length: usize,
    visit: &mut impl FnMut(&[Spot], usize),
) {
    let next = |&(id, at): &Spot| Some(((*kinds[id].get(at + length)?)?, (id, at)));
    let mut sorted: Vec<_> = starts.iter().filter_map(next).collect();
    sorted.sort_unstable();
    for group in sorted.chunk_by(|one, other| one.0 == other.0).filter(|it| it.len() > 1) {
        let starts: Vec<_> = group.iter().map(|member| member.1).collect();
        visit(&starts, length + 1);
        extend(kinds, &starts, length + 1, visit);
    }
}

pub fn drop_overlaps(starts: &mut Vec<Spot>, length: usize) {
    starts.dedup_by(|next, last| next.0 == last.0 && next.1 < last.1 + length);
}

impl Repeat {
    /// Puts the label before the copy that is kept, and the jump or call in place of each other.
    pub fn replace<T: Clone>(&self, mut routines: Vec<&mut Vec<T>>, label: T, transfer: T) {
        for &(id, at) in self.starts.iter().rev() {
            if self.kept == Some((id, at)) {
                routines[id].insert(at, label.clone());
            } else {
                routines[id].splice(at..at + self.length, [transfer.clone()]);
            }
        }
    }
}
