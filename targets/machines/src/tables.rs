//! Orders tables so that those which must lie within a page do, with little or no padding.

const PAGE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    pub id: usize,
    pub size: usize,
    pub needs_one_page: bool,
}

/// The tables in the order that they follow `start`, each with the padding that goes before it.
pub fn arrange(start: usize, tables: &[Table]) -> Vec<(usize, Table)> {
    let waste = |order: &Vec<Table>| pad(start, order).map(|(padding, _)| padding).sum::<usize>();
    let mut order = tables.to_vec();
    for table in tables.iter().chain(tables) {
        order.retain(|other| other != table);
        let tries = (0..=order.len()).map(|at| [&order[..at], &[*table], &order[at..]].concat());
        order = tries.min_by_key(waste).unwrap_or_default();
    }
    pad(start, &order).collect()
}

fn pad(start: usize, order: &[Table]) -> impl Iterator<Item = (usize, Table)> {
    order.iter().scan(start, |address, &table| {
        let room = PAGE - *address % PAGE;
        let padding = if table.needs_one_page && table.size > room { room } else { 0 };
        *address += padding + table.size;
        Some((padding, table))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wherever_they_start_no_table_that_needs_one_page_is_split_and_little_is_wasted() {
        let (confined, others) = ([195, 195, 60, 60, 8], [80, 50, 44, 20, 12, 10, 10, 6, 2]);
        let sizes = confined.iter().chain(&others).enumerate();
        let tables: Vec<_> = sizes
            .map(|(id, &size)| Table { id, size, needs_one_page: id < confined.len() })
            .collect();
        for start in 0..PAGE {
            let mut address = start;
            for (padding, table) in arrange(start, &tables) {
                let first = address + padding;
                address = first + table.size;
                assert!(!table.needs_one_page || first / PAGE == (address - 1) / PAGE);
            }
            let needed: usize = tables.iter().map(|table| table.size).sum();
            assert!((needed..needed + 4).contains(&(address - start)), "from {start}");
        }
    }
}
