//! Good Rust must cost no more than the plainest code that does the same.

use crate::{compile, optimised};
use rushlight_cross::optimise::Pass;

fn listing(body: &str, items: &str) -> String {
    let text = format!(
        "struct Program<P> {{ port: P, cells: [u8; 100], count: u8 }}
         impl<P: Port> Program<P> {{ fn run(&mut self) {{ {body} }} }} {items}"
    );
    optimised(&compile(&text, &[]).unwrap(), &Pass::ALL).to_string()
}

fn assert_as_cheap(body: &str, items: &str, plain: &str) {
    let (found, wanted) = (listing(body, items), listing(plain, ""));
    assert!(found == wanted, "{found}\nshould be\n{wanted}");
}

#[test]
fn an_iterator_is_a_plain_loop() {
    assert_as_cheap(
        "for n in Upto(0) { self.port.output(n); self.port.output(n) }",
        "struct Upto(u8);
         impl Iterator for Upto {
             fn next(&mut self) -> Option<u8> {
                 if self.0 == 66 { return None }
                 self.0 += 1;
                 Some(self.0)
             }
         }",
        "let mut n = 0; while n != 66 { n += 1; self.port.output(n); self.port.output(n) }",
    );
}

#[test]
fn a_test_that_is_called_once_is_plain_jumps() {
    assert_as_cheap(
        "if wanted(self.port.input()) { self.port.output(1) }",
        "fn wanted(n: u8) -> bool { if n < 5 { return false } n != 9 }",
        "let n = self.port.input(); if n >= 5 && n != 9 { self.port.output(1) }",
    );
}

#[test]
fn a_match_keeps_only_the_arms_that_its_table_names() {
    assert_as_cheap(
        "let op = OPS[usize::from(self.port.input())];
         match op {
             Op::A => self.port.output(1),
             Op::B => self.port.output(2),
             Op::C => self.port.output(3),
         }",
        "enum Op { A, B, C } const OPS: [Op; 2] = [Op::C, Op::A];",
        "if self.port.input() == 1 { self.port.output(1) } else { self.port.output(3) }",
    );
}

#[test]
fn a_last_macro_gives_its_value_whatever_its_brackets() {
    assert_as_cheap(
        "if { matches! { self.port.input(), 3 } } { self.port.output(1) }",
        "",
        "if matches!(self.port.input(), 3) { self.port.output(1) }",
    );
}

#[test]
fn variables_that_are_not_both_written_and_read_vanish() {
    assert_as_cheap(
        "self.count += 1; let n = self.port.input(); self.port.output(self.cells[usize::from(n)])",
        "",
        "self.port.input(); self.port.output(0)",
    );
}

#[test]
fn constants_leave_an_index_and_the_rest_is_a_byte() {
    let body = "let n = usize::from(self.port.input());
        self.cells[20 + n - 3] = 1;
        self.port.output(self.cells[n * 2])";
    let found = listing(body, "");
    assert!(found.contains("cells+17[b0] = 1") && found.contains("cells[(b0 << 1)]"), "{found}");
}
