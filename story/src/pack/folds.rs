//! Gives the codes that no op needs to the commonest ops with their operands.
//!
//! A fold is a run of codes for one op and a run of operands. Each use saves a byte, and each
//! fold costs a row of table.

use std::collections::BTreeMap;

use super::program::Form;

const FOLD_COST: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Fold {
    pub form: Form,
    pub first: u8,
    pub last: u8,
    pub uses: usize,
}

impl Fold {
    pub fn codes(&self) -> usize {
        usize::from(self.last - self.first) + 1
    }
}

/// For each op, how often it has each operand.
pub type Uses = BTreeMap<Form, BTreeMap<u8, usize>>;

/// Puts a price on a code, and raises it until the folds worth having fit.
pub fn choose(uses: &Uses, free_codes: usize) -> Vec<Fold> {
    let at_price = |price: f64| -> Vec<Fold> {
        uses.iter().flat_map(|(&form, uses)| best_folds(form, uses, price)).collect()
    };
    let codes = |folds: &[Fold]| folds.iter().map(Fold::codes).sum::<usize>();
    let (mut too_low, mut enough) = (0.0, 4096.0);
    for _ in 0..20 {
        let price = (too_low + enough) / 2.0;
        if codes(&at_price(price)) <= free_codes { enough = price } else { too_low = price }
    }
    let mut folds = at_price(enough);
    // Many operands tie at the final price, so codes are left over for stretching folds.
    while let Some((fold, operand, count)) = best_stretch(uses, &folds, free_codes - codes(&folds))
    {
        let fold = &mut folds[fold];
        (fold.first, fold.last) = (fold.first.min(operand), fold.last.max(operand));
        fold.uses += count;
    }
    folds
}

fn best_folds(form: Form, uses: &BTreeMap<u8, usize>, price: f64) -> Vec<Fold> {
    // The best gain so far with the last fold closed, and with it open up to this operand.
    let mut closed: (f64, Vec<Fold>) = (0.0, Vec::new());
    let mut open: (f64, Vec<Fold>) = (f64::MIN, Vec::new());
    for (&operand, &count) in uses {
        let gap = open.1.last().map_or(0.0, |fold| f64::from(operand - fold.last));
        let (stretched, fresh) = (open.0 - gap * price, closed.0 - FOLD_COST - price);
        if fresh > stretched {
            open.1.clone_from(&closed.1);
            open.1.push(Fold { form, first: operand, last: operand, uses: 0 });
        }
        open.0 = fresh.max(stretched) + count as f64;
        if let Some(fold) = open.1.last_mut() {
            (fold.last, fold.uses) = (operand, fold.uses + count);
        }
        if open.0 > closed.0 {
            closed.clone_from(&open);
        }
    }
    closed.1
}

/// The fold, the operand next to it and that operand's uses, with most uses for the codes taken.
fn best_stretch(uses: &Uses, folds: &[Fold], spare_codes: usize) -> Option<(usize, u8, usize)> {
    let is_folded = |form: Form, operand: u8| {
        folds.iter().any(|fold| fold.form == form && (fold.first..=fold.last).contains(&operand))
    };
    let stretches = folds.iter().enumerate().flat_map(|(index, fold)| {
        let uses = &uses[&fold.form];
        let below = uses.range(..fold.first).next_back().map(|it| (it, fold.first - it.0));
        let above = uses.range(fold.last..).nth(1).map(|it| (it, it.0 - fold.last));
        below.into_iter().chain(above).map(move |(operand, codes)| (index, operand, codes))
    });
    stretches
        .filter(|&(index, (&operand, _), codes)| {
            usize::from(codes) <= spare_codes && !is_folded(folds[index].form, operand)
        })
        .max_by_key(|&(_, (_, count), codes)| count * 1000 / usize::from(codes))
        .map(|(index, (&operand, &count), _)| (index, operand, count))
}
