//! Gives the codes that no op needs to the commonest ops with their operands.
//!
//! A fold is a few codes in a row, for one op and as many operands in a row. Each use saves a
//! byte, and each fold costs a row of table.

use std::collections::BTreeMap;

use rushlight_engine::format::FOLD_CODES;

use super::program::Form;

const FOLD_COST: usize = 2;

#[derive(Clone, Copy, Debug)]
pub struct Fold {
    pub form: Form,
    pub first: u8,
}

impl Fold {
    pub fn operands(self) -> impl Iterator<Item = u8> {
        (0..FOLD_CODES).map(move |offset| self.first.wrapping_add(offset))
    }
}

/// For each op, how often it has each operand.
pub type Uses = BTreeMap<Form, BTreeMap<u8, usize>>;

/// Gives each fold in turn to the op that gains most by it.
pub fn choose(uses: &Uses, most: usize) -> Vec<Fold> {
    let mut plans: Vec<(Form, Vec<Plan>, usize)> =
        uses.iter().map(|(&form, uses)| (form, best_plans(uses, most), 0)).collect();
    for _ in 0..most {
        let gain = |(_, plans, taken): &(Form, Vec<Plan>, usize)| {
            plans.get(taken + 1).map_or(0, |next| next.uses - plans[*taken].uses)
        };
        match plans.iter_mut().max_by_key(|it| gain(it)) {
            Some(best) if gain(best) > FOLD_COST => best.2 += 1,
            _ => break,
        }
    }
    let folds = plans.iter().flat_map(|(form, plans, taken)| {
        plans[*taken].firsts.iter().map(|&first| Fold { form: *form, first })
    });
    folds.collect()
}

#[derive(Clone, Default)]
struct Plan {
    uses: usize,
    firsts: Vec<u8>,
}

/// For each count of folds, from none, the way to place them that covers most uses.
fn best_plans(uses: &BTreeMap<u8, usize>, most: usize) -> Vec<Plan> {
    let uses: Vec<(u8, usize)> = uses.iter().map(|(&operand, &count)| (operand, count)).collect();
    // For each position in `uses`: the best plan for the operands from there on.
    let mut best = vec![Plan::default(); uses.len() + 1];
    let mut plans = vec![Plan::default()];
    for _ in 0..most.min(uses.len()) {
        let mut better = best.clone();
        for (start, &(first, _)) in uses.iter().enumerate().rev() {
            let covered = uses[start..].iter().take_while(|it| it.0 - first < FOLD_CODES);
            let rest = &best[start + covered.clone().count()];
            let total = covered.map(|it| it.1).sum::<usize>() + rest.uses;
            better[start] = match &better[start + 1] {
                without if without.uses >= total => without.clone(),
                _ => Plan { uses: total, firsts: [&[first], &rest.firsts[..]].concat() },
            };
        }
        best = better;
        plans.push(best[0].clone());
    }
    plans
}
