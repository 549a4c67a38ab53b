//! The operations that neither processor has, as IR functions that are compiled like any other.

use crate::ir::Comparison::{GreaterOrEqual, Less};
use crate::ir::Operator::*;
use crate::ir::Statement::{If, Loop, Return, Set};
use crate::ir::*;

const OPERATORS: [Operator; 5] = [Multiply, Divide, Remainder, ShiftLeft, ShiftRight];
const WIDTHS: [Width; 2] = [Width::Byte, Width::Word];

const LEFT: LocalId = LocalId(0);
const RIGHT: LocalId = LocalId(1);
const TOTAL: LocalId = LocalId(2);
const COUNT: LocalId = LocalId(3);

/// Appends the routines. Only those that are called will be compiled. The remainder of a word is
/// what its division leaves in a variable.
pub fn add_routines(program: &mut Program) {
    let remainder = Address::start_of(StaticId(program.statics.len()));
    program
        .statics
        .push(Static { name: "remainder".into(), storage: Storage::Variable { size: 2 } });
    for width in WIDTHS {
        program.functions.extend(OPERATORS.map(|operator| routine(operator, width, &remainder)));
    }
    let [divide, wrapper] = [Divide, Remainder].map(|it| routine_for(program, it, Width::Word));
    let arguments = [LEFT, RIGHT].map(|local| Expression::Local(Width::Word, local));
    program.functions[wrapper.0].body = Some(vec![
        Statement::Call(divide, arguments.to_vec()),
        Return(Some(Expression::Load(Width::Word, remainder))),
    ]);
}

pub fn routine_for(program: &Program, operator: Operator, width: Width) -> FunctionId {
    let first = program.functions.len() - WIDTHS.len() * OPERATORS.len();
    let position = OPERATORS.iter().take_while(|&&other| other != operator).count();
    FunctionId(first + width as usize * OPERATORS.len() + position)
}

fn routine(operator: Operator, width: Width, remainder: &Address) -> Function {
    let is_shift = matches!(operator, ShiftLeft | ShiftRight);
    let locals = Locals([width, if is_shift { Width::Byte } else { width }, width, Width::Byte]);
    let result = if operator == Remainder { LEFT } else { TOTAL };
    let pass = match (operator, width) {
        (Multiply, _) => locals.multiply(),
        (Divide | Remainder, Width::Byte) => locals.divide_by_subtracting(result),
        (Divide | Remainder, Width::Word) => locals.divide_by_shifting(remainder),
        _ => locals.shift(operator),
    };
    let start = [Set(TOTAL, Expression::Constant(width, 0)), Set(COUNT, byte(16))];
    Function {
        name: format!("{operator:?}{width:?}"),
        parameters: 2,
        locals: locals.0.to_vec(),
        result: Some(width),
        body: Some(start.into_iter().chain([Loop(Label(0), pass)]).collect()),
        is_hot: false,
        is_hottest: false,
    }
}

fn byte(number: u16) -> Expression {
    Expression::Constant(Width::Byte, number)
}

fn binary(operator: Operator, left: Expression, right: Expression) -> Expression {
    Expression::Binary(operator, Box::new(left), Box::new(right))
}

/// Each method gives one pass of a routine's loop.
struct Locals([Width; 4]);

impl Locals {
    fn multiply(&self) -> Vec<Statement> {
        let is_odd = binary(BitAnd, self.get(RIGHT), self.number(RIGHT, 1));
        vec![
            If(is_odd, vec![self.change(TOTAL, Add, self.get(LEFT))], vec![]),
            self.change(LEFT, ShiftLeft, byte(1)),
            self.change(RIGHT, ShiftRight, byte(1)),
            If(self.get(RIGHT), vec![], self.give(TOTAL)),
        ]
    }

    fn divide_by_subtracting(&self, result: LocalId) -> Vec<Statement> {
        let mut pass = vec![
            If(self.compare(LEFT, Less, self.get(RIGHT)), self.give(result), vec![]),
            self.change(LEFT, Subtract, self.get(RIGHT)),
        ];
        pass.extend((result == TOTAL).then(|| self.change(TOTAL, Add, byte(1))));
        pass
    }

    /// The dividend moves from `LEFT` into `TOTAL` a bit at a time, and the quotient follows it.
    fn divide_by_shifting(&self, remainder: &Address) -> Vec<Statement> {
        let increment = |local| self.change(local, Add, self.number(local, 1));
        let top_bit = self.compare(LEFT, GreaterOrEqual, self.number(LEFT, 0x8000));
        let keep = Statement::Store(remainder.clone(), self.get(TOTAL));
        let fits = self.compare(TOTAL, GreaterOrEqual, self.get(RIGHT));
        vec![
            self.change(TOTAL, ShiftLeft, byte(1)),
            If(top_bit, vec![increment(TOTAL)], vec![]),
            self.change(LEFT, ShiftLeft, byte(1)),
            If(fits, vec![self.change(TOTAL, Subtract, self.get(RIGHT)), increment(LEFT)], vec![]),
            self.change(COUNT, Subtract, byte(1)),
            If(self.get(COUNT), vec![], [vec![keep], self.give(LEFT)].concat()),
        ]
    }

    fn shift(&self, operator: Operator) -> Vec<Statement> {
        vec![
            If(self.get(RIGHT), vec![], self.give(LEFT)),
            self.change(LEFT, operator, byte(1)),
            self.change(RIGHT, Subtract, byte(1)),
        ]
    }

    fn get(&self, local: LocalId) -> Expression {
        Expression::Local(self.0[local.0], local)
    }

    fn number(&self, like: LocalId, number: u16) -> Expression {
        Expression::Constant(self.0[like.0], number)
    }

    fn change(&self, local: LocalId, operator: Operator, by: Expression) -> Statement {
        Set(local, binary(operator, self.get(local), by))
    }

    fn compare(&self, local: LocalId, comparison: Comparison, with: Expression) -> Expression {
        Expression::Compare(comparison, Box::new(self.get(local)), Box::new(with))
    }

    fn give(&self, local: LocalId) -> Vec<Statement> {
        vec![Return(Some(self.get(local)))]
    }
}
