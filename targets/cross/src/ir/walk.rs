//! Ways to visit the parts of the IR.

use crate::ir::{Address, Expression, FunctionId, Label, LocalId, Statement};

/// Defines each accessor once, for both shared and exclusive borrows. The walkers below use the
/// visiting forms, since making a list at every node would take most of the optimiser's time.
macro_rules! accessors {
    ($operands:ident, $bodies:ident, $for_operands:ident, $for_bodies:ident,
     $iter:ident, $deref:ident $(, $mut:tt)?) => {
        impl Expression {
            /// In the order of evaluation.
            pub(crate) fn $operands(&$($mut)? self) -> Vec<&$($mut)? Expression> {
                let mut found = Vec::new();
                self.$for_operands(|operand| found.push(operand));
                found
            }

            pub(crate) fn $for_operands<'a>(
                &'a $($mut)? self,
                mut visit: impl FnMut(&'a $($mut)? Expression),
            ) {
                use Expression::*;
                match self {
                    Constant(..) | Local(..) => {}
                    Load(_, at) | AddressOf(at) => at.index.$deref().into_iter().for_each(visit),
                    Call(_, _, arguments) => arguments.$iter().for_each(visit),
                    Binary(_, a, b) | Compare(_, a, b) | And(a, b) | Or(a, b) => {
                        visit(a);
                        visit(b);
                    }
                    Not(inner) | Widen(inner) | LowByte(inner) => visit(inner),
                }
            }
        }

        impl Statement {
            /// What is evaluated before any of the bodies, in order.
            pub(crate) fn $operands(&$($mut)? self) -> Vec<&$($mut)? Expression> {
                let mut found = Vec::new();
                self.$for_operands(|operand| found.push(operand));
                found
            }

            pub(crate) fn $for_operands<'a>(
                &'a $($mut)? self,
                mut visit: impl FnMut(&'a $($mut)? Expression),
            ) {
                use Statement::*;
                match self {
                    Set(_, value) | If(value, ..) | Switch { value, .. } => visit(value),
                    Store(at, value) => {
                        visit(value);
                        at.index.$deref().into_iter().for_each(visit);
                    }
                    Call(_, arguments) => arguments.$iter().for_each(visit),
                    Return(value) => value.$iter().for_each(visit),
                    Block(..) | Loop(..) | Break(_) | Continue(_) => {}
                }
            }

            pub(crate) fn $bodies(&$($mut)? self) -> Vec<&$($mut)? Vec<Statement>> {
                let mut found = Vec::new();
                self.$for_bodies(|body| found.push(body));
                found
            }

            pub(crate) fn $for_bodies<'a>(
                &'a $($mut)? self,
                mut visit: impl FnMut(&'a $($mut)? Vec<Statement>),
            ) {
                match self {
                    Statement::If(_, then, otherwise) => {
                        visit(then);
                        visit(otherwise);
                    }
                    Statement::Switch { arms, default, .. } => {
                        arms.$iter().map(|arm| &$($mut)? arm.body).chain(default).for_each(visit)
                    }
                    Statement::Block(_, body) | Statement::Loop(_, body) => visit(body),
                    _ => {}
                }
            }
        }
    };
}

accessors!(inputs, lists, for_inputs, for_lists, iter, as_deref);
accessors!(inputs_mut, lists_mut, for_inputs_mut, for_lists_mut, iter_mut, as_deref_mut, mut);

impl Statement {
    pub(crate) fn has_lists(&self) -> bool {
        let mut found = false;
        self.for_lists(|_| found = true);
        found
    }
}

impl Expression {
    /// Visits operands before the expression that holds them.
    pub(crate) fn each<'a>(&'a self, visit: &mut impl FnMut(&'a Expression)) {
        self.for_inputs(|input| input.each(visit));
        visit(self);
    }

    pub(crate) fn each_mut(&mut self, visit: &mut impl FnMut(&mut Expression)) {
        self.for_inputs_mut(|input| input.each_mut(visit));
        visit(self);
    }

    pub(crate) fn each_local(&self, visit: &mut impl FnMut(LocalId)) {
        self.each(&mut |part| {
            if let Expression::Local(_, local) = part {
                visit(*local);
            }
        });
    }

    pub(crate) fn contains(&self, test: &impl Fn(&Expression) -> bool) -> bool {
        let mut found = test(self);
        self.for_inputs(|input| found = found || input.contains(test));
        found
    }

    pub(crate) fn reads_local(&self, local: LocalId) -> bool {
        self.contains(&|part| matches!(part, Expression::Local(_, id) if *id == local))
    }

    pub(crate) fn is_pure(&self) -> bool {
        !self.contains(&|part| matches!(part, Expression::Call(..)))
    }

    pub(crate) fn needs_only_locals(&self) -> bool {
        !self.contains(&|part| matches!(part, Expression::Call(..) | Expression::Load(..)))
    }

    /// Whether the linker knows the value.
    pub(crate) fn is_fixed(&self) -> bool {
        use Expression::*;
        matches!(self, Constant(..) | AddressOf(Address { index: None, .. }))
    }

    pub(crate) fn known(&self) -> Option<u16> {
        match self {
            Expression::Constant(_, value) => Some(*value),
            _ => None,
        }
    }

    pub(crate) fn take(&mut self) -> Expression {
        std::mem::replace(self, Expression::Constant(self.width(), 0))
    }

    pub(crate) fn replace_local(&mut self, local: LocalId, value: &Expression) {
        self.each_mut(&mut |part| {
            if matches!(part, Expression::Local(_, id) if *id == local) {
                *part = value.clone();
            }
        });
    }
}

/// Visits each statement before those inside it.
pub fn statements<'a>(body: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in body {
        visit(statement);
        statement.for_lists(|inner| statements(inner, visit));
    }
}

/// Visits each statement after those inside it.
pub fn statements_mut(body: &mut [Statement], visit: &mut impl FnMut(&mut Statement)) {
    for statement in body {
        statement.for_lists_mut(|inner| statements_mut(inner, visit));
        visit(statement);
    }
}

/// Replaces each statement, innermost first, with whatever `change` appends to its list.
pub fn rewrite(body: &mut Vec<Statement>, change: &mut impl FnMut(Statement, &mut Vec<Statement>)) {
    for mut statement in std::mem::replace(body, Vec::with_capacity(body.len())) {
        statement.for_lists_mut(|inner| rewrite(inner, change));
        change(statement, body);
    }
}

pub fn expressions<'a>(body: &'a [Statement], visit: &mut impl FnMut(&'a Expression)) {
    statements(body, &mut |statement| statement.for_inputs(|e| e.each(visit)));
}

pub fn expressions_mut(body: &mut [Statement], visit: &mut impl FnMut(&mut Expression)) {
    statements_mut(body, &mut |statement| {
        statement.for_inputs_mut(|input| input.each_mut(visit));
    });
}

pub fn count(body: &[Statement], test: impl Fn(&Statement) -> bool) -> usize {
    let mut found = 0;
    statements(body, &mut |statement| found += usize::from(test(statement)));
    found
}

pub fn reads(body: &[Statement], local: LocalId) -> usize {
    let mut found = 0;
    expressions(body, &mut |part| {
        found += usize::from(matches!(part, Expression::Local(_, id) if *id == local));
    });
    found
}

pub fn writes(body: &[Statement], local: LocalId) -> usize {
    count(body, |statement| matches!(statement, Statement::Set(id, _) if *id == local))
}

pub fn calls<'a>(body: &'a [Statement], visit: &mut impl FnMut(FunctionId, &'a [Expression])) {
    statements(body, &mut |statement| {
        if let Statement::Call(callee, arguments) = statement {
            visit(*callee, arguments);
        }
    });
    expressions(body, &mut |part| {
        if let Expression::Call(_, callee, arguments) = part {
            visit(*callee, arguments);
        }
    });
}

pub fn calls_mut(
    body: &mut [Statement],
    visit: &mut impl FnMut(&mut FunctionId, &mut Vec<Expression>),
) {
    expressions_mut(body, &mut |part| {
        if let Expression::Call(_, callee, arguments) = part {
            visit(callee, arguments);
        }
    });
    statements_mut(body, &mut |statement| {
        if let Statement::Call(callee, arguments) = statement {
            visit(callee, arguments);
        }
    });
}

pub fn addresses_mut(body: &mut [Statement], visit: &mut impl FnMut(&mut Address)) {
    expressions_mut(body, &mut |part| {
        if let Expression::Load(_, address) | Expression::AddressOf(address) = part {
            visit(address);
        }
    });
    statements_mut(body, &mut |statement| {
        if let Statement::Store(address, _) = statement {
            visit(address);
        }
    });
}

pub fn locals_mut(body: &mut [Statement], visit: &mut impl FnMut(&mut LocalId)) {
    statements_mut(body, &mut |statement| {
        statement.for_inputs_mut(|input| {
            input.each_mut(&mut |part| {
                if let Expression::Local(_, local) = part {
                    visit(local);
                }
            });
        });
        if let Statement::Set(local, _) = statement {
            visit(local);
        }
    });
}

/// One more than the highest label in use.
pub fn label_count(body: &[Statement]) -> usize {
    let mut limit = 0;
    statements(body, &mut |statement| {
        if let Statement::Block(label, _) | Statement::Loop(label, _) = statement {
            limit = limit.max(label.0 + 1);
        }
    });
    limit
}

/// Whether control can reach the end of the list.
pub fn completes(body: &[Statement]) -> bool {
    use Statement::*;
    let leaves = |label, body| occurrences(body, &Break(label)) > 0;
    body.last().is_none_or(|last| match last {
        Set(..) | Store(..) | Call(..) => true,
        Break(_) | Continue(_) | Return(_) => false,
        If(..) | Switch { .. } => last.lists().into_iter().any(|inner| completes(inner)),
        Block(label, inner) => completes(inner) || leaves(*label, inner),
        Loop(label, inner) => leaves(*label, inner),
    })
}

/// How often each local is read and written.
pub struct Usage {
    pub reads: Vec<usize>,
    pub writes: Vec<usize>,
}

impl Usage {
    pub fn of(body: &[Statement], locals: usize) -> Usage {
        let mut usage = Usage { reads: vec![0; locals], writes: vec![0; locals] };
        statements(body, &mut |statement| {
            statement.for_inputs(|input| input.each_local(&mut |local| usage.reads[local.0] += 1));
            if let Statement::Set(local, _) = statement {
                usage.writes[local.0] += 1;
            }
        });
        usage
    }
}

pub fn labels_mut(body: &mut [Statement], visit: &mut impl FnMut(&mut Label)) {
    use Statement::*;
    statements_mut(body, &mut |statement| {
        if let Block(label, _) | Loop(label, _) | Break(label) | Continue(label) = statement {
            visit(label);
        }
    });
}

pub fn occurrences(body: &[Statement], wanted: &Statement) -> usize {
    count(body, |statement| statement == wanted)
}

pub fn replace(body: &mut [Statement], old: &Statement, new: &Statement) {
    statements_mut(body, &mut |statement| {
        if statement == old {
            *statement = new.clone();
        }
    });
}

/// Simplifies every expression and address.
pub fn simplify(body: &mut [Statement]) {
    expressions_mut(body, &mut super::algebra::simplify_node);
    addresses_mut(body, &mut |address| *address = super::algebra::address(address.clone()));
}
