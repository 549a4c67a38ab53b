//! Whatever is outside the subset gets one line that says where and what.

use crate::compile;

/// The body is on line 3, and the items are on line 5.
fn error(body: &str, items: &str) -> String {
    let head = "struct Program<P> { port: P }\nimpl<P: Port> Program<P> { fn run(&mut self) {";
    compile(&format!("{head}\n{body}\n}} }}\n{items}"), &[]).unwrap_err().to_string()
}

#[test]
fn names_the_construct_and_its_line() {
    for (body, what) in [
        ("let x: u32 = 1;", "the type `u32`"),
        ("let x = 1u64;", "the type `u64`"),
        ("let x = \"text\";", "this kind of literal"),
        ("let f = |x: u8| x;", "a closure"),
        ("println!();", "the macro `println!`"),
        ("self.port.input().pow(2);", "the method `pow`"),
        ("let v = Vec::new();", "`Vec::new`"),
        ("unsafe {}", "this kind of expression"),
        ("let ((a, 0u8) | (_, a)) = (1u8, 2u8);", "a binding inside `|`"),
        ("for x in 0u8.. {}", "a loop over an endless range"),
    ] {
        assert_eq!(error(body, ""), format!("test.rs:3: {what} is outside the subset"));
    }
}

#[test]
fn refuses_numbers_that_the_host_would_treat_differently() {
    let message = "test.rs:3: this number would be an `i32`: give it a type";
    assert_eq!(error("for _ in 0..3 {}", ""), message);
    assert_eq!(
        error("let x: usize = 70000;", ""),
        "test.rs:3: this number does not fit in 16 bits"
    );
}

#[test]
fn names_a_cycle() {
    assert_eq!(
        error("ping();", "fn ping() { pong() } fn pong() { ping() }"),
        "test.rs:5: recursion is outside the subset: ping calls pong calls ping"
    );
}

#[test]
fn refuses_a_reference_that_is_chosen_at_run_time() {
    let body =
        "let (a, b) = (S(1, 2), S(3, 4)); let r = if self.port.input() > 0 { &a } else { &b };";
    assert_eq!(
        error(body, "struct S(u8, u8);"),
        "test.rs:3: what this refers to must be known at compile time"
    );
}

#[test]
fn refuses_an_enum_with_fields() {
    assert_eq!(
        error("let e = E::A;", "enum E { A, B(u8) }"),
        "test.rs:5: an enum's variants must fit in a byte and have no fields"
    );
}

#[test]
fn refuses_a_written_comparison_even_inside_a_derived_one() {
    assert_eq!(
        error(
            "(S(1), 2u8) == (S(3), 2);",
            "struct S(u8); impl PartialEq for S { fn eq(&self, _: &S) -> bool { true } }"
        ),
        "test.rs:3: a comparison that is not derived is outside the subset"
    );
}

#[test]
fn refuses_what_rustc_would_add_or_leave_out_unseen() {
    for (body, items, what) in [
        ("", "impl<P> Drop for Program<P> { fn drop(&mut self) {} }", "5: `Drop`"),
        ("#[cfg(test)] self.port.output(1);", "", "3: this `cfg`"),
        ("", "#[cfg(unix)] const N: u8 = 1; #[cfg(not(unix))] const N: u8 = 2;", "5: this `cfg`"),
        ("", "enum E { #[cfg(test)] A, B }", "5: this `cfg`"),
    ] {
        assert_eq!(error(body, items), format!("test.rs:{what} is outside the subset"));
    }
    assert!(error("nothing();", "#[cfg(test)] mod tests {}").contains("`nothing`"));
}

#[test]
fn reports_bad_syntax() {
    assert!(error("let = ;", "").starts_with("test.rs:3: "));
}
