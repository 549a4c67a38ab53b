//! The front end folds as it goes, so the folding rules are checked on IR that is built directly.

use crate::{interpret, optimised};
use fastrand::Rng;
use rushlight_cross::ir::Expression::*;
use rushlight_cross::ir::Width::{Byte, Word};
use rushlight_cross::ir::*;
use rushlight_cross::optimise::Pass;

fn tree(random: &mut Rng, width: Width, depth: u8) -> Expression {
    use Comparison::*;
    use Operator::*;
    let constant = |random: &mut Rng| {
        let number = random.choice([0, 1, 2, 4, 7, 128, 200, 255, 256, 0x8000, 0xFF00, 0xFFFF]);
        Constant(width, number.unwrap() & if width == Byte { 0xFF } else { 0xFFFF })
    };
    let below = |random: &mut Rng, width| Box::new(tree(random, width, depth - 1));
    match (random.u8(..if depth == 0 { 3 } else { 12 }), width) {
        (0, _) => constant(random),
        (1 | 2, Byte) => Local(Byte, LocalId(random.usize(..2))),
        (1, Word) => Local(Word, LocalId(2)),
        (2, Word) => Widen(Local(Byte, LocalId(0)).into()),
        (3, Byte) => LowByte(below(random, Word)),
        (3 | 4, Word) => Widen(below(random, Byte)),
        (4 | 5, Byte) => {
            let comparisons = [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual];
            let (comparison, sides) =
                (random.choice(comparisons), random.choice([Byte, Word]).unwrap());
            Compare(comparison.unwrap(), below(random, sides), below(random, sides))
        }
        (6 | 7, _) => {
            let mask = Constant(Byte, width.bytes() * 8 - 1);
            let count = Binary(BitAnd, tree(random, Byte, 0).into(), mask.into());
            Binary(
                random.choice([ShiftLeft, ShiftRight]).unwrap(),
                below(random, width),
                count.into(),
            )
        }
        (8, _) => {
            let divisor = Constant(width, random.choice([1, 3, 4, 128, 255]).unwrap());
            Binary(
                random.choice([Divide, Remainder]).unwrap(),
                below(random, width),
                divisor.into(),
            )
        }
        _ => {
            let operator = random.choice([Add, Subtract, Multiply, BitAnd, BitOr, BitXor]).unwrap();
            let right = if random.bool() { constant(random).into() } else { below(random, width) };
            Binary(operator, below(random, width), right)
        }
    }
}

#[test]
fn folding_changes_no_value() {
    let driver = |name: &str, locals: Vec<Width>, result| Function {
        name: name.into(),
        parameters: locals.len(),
        locals,
        result,
        body: None,
        is_hot: false,
        is_hottest: false,
    };
    let input = || Call(Byte, FunctionId(0), Vec::new());
    let output = |byte| Statement::Call(FunctionId(1), vec![LowByte(Box::new(byte))]);
    for seed in 0..5000 {
        let mut random = Rng::with_seed(seed);
        let word = tree(&mut random, Word, 4);
        let high =
            Binary(Operator::ShiftLeft, Widen(input().into()).into(), Constant(Byte, 8).into());
        let turn = vec![
            Statement::Set(LocalId(0), input()),
            Statement::Set(LocalId(1), input()),
            Statement::Set(
                LocalId(2),
                Binary(Operator::BitOr, high.into(), Widen(input().into()).into()),
            ),
            output(word.clone()),
            output(Binary(Operator::ShiftRight, word.into(), Constant(Byte, 8).into())),
        ];
        let body = Some(vec![Statement::Loop(Label(0), turn)]);
        let main = Function { parameters: 0, body, ..driver("main", vec![Byte, Byte, Word], None) };
        let functions =
            vec![driver("input", vec![], Some(Byte)), driver("output", vec![Byte], None), main];
        let plain = Program { functions, entry: FunctionId(2), ..Program::default() };
        let folded = optimised(&plain, &[Pass::Propagate]);
        let inputs =
            [(); 64].map(|()| random.choice([0, 1, 2, 7, 56, 127, 128, 200, 255]).unwrap());
        let [before, after] = [&plain, &folded].map(|program| interpret(program, &[], &inputs));
        assert!(before == after, "{plain}\n{folded}");
    }
}
