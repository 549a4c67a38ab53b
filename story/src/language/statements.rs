//! The steps of a rule or routine. Each function reads the form in its comment.

use super::Compiler;
use super::lexer::Line;
use super::names::{Callable, Kind, Symbol};
use super::reader::{Name, Reader};
use super::rules::Part;
use super::source::Checked;
use super::values::Typed;
use crate::model::{
    Among, Amount, Arithmetic, BlockId, Call, Operand, Step, Test, Thing, Value, Variable,
};

pub const KEYWORDS: &[&str] = &[
    "add", "cancel", "continue", "do", "else", "expect", "for", "halt", "if", "let", "lose",
    "move", "nearby", "now", "pause", "refuse", "remove", "report", "restart", "return", "roll",
    "run", "say", "score", "start", "status", "stop", "subtract", "swap", "try", "win",
];
const BRANCH_LIMIT: usize = 100;

pub fn as_callable(symbol: Symbol) -> Option<Callable> {
    if let Symbol::Routine(it) | Symbol::Reply(it) = symbol { Some(it) } else { None }
}

impl<'a> Compiler<'a> {
    /// A colon, and then one statement on the same line or several under it.
    pub fn body(&mut self, reader: &mut Reader<'a>) -> Checked<Vec<Step>> {
        reader.expect(":")?;
        let outer = self.context.locals.len();
        let steps = self.nested(reader.span(), |compiler| {
            if !reader.is_done() {
                return compiler
                    .statement(reader)
                    .and_then(|steps| reader.finish().map(|()| steps));
            }
            match reader.take_children() {
                [] => Err(reader.expected("something to do, on this line or indented")),
                lines => Ok(compiler.statements(lines)),
            }
        });
        self.context.locals.truncate(outer);
        steps
    }

    pub fn statements(&mut self, lines: &'a [Line]) -> Vec<Step> {
        let mut steps = Vec::new();
        for group in lines.chunk_by(|_, next| next.word(0) == "else") {
            let read =
                if group.len() == 1 { self.whole_line(&group[0]) } else { self.branches(group) };
            if steps.last().is_some_and(|last| Step::leave(std::slice::from_ref(last))) {
                self.doubts.push(group[0].span().problem("this line can never run"));
            }
            steps.extend(self.note(read).unwrap_or_default());
        }
        steps
    }

    fn whole_line(&mut self, line: &'a Line) -> Checked<Vec<Step>> {
        let mut reader = Reader::new(line);
        let steps = self.statement(&mut reader)?;
        reader.finish().map(|()| steps)
    }

    /// `if CONDITION:`, then any `else if CONDITION:`, then perhaps `else:`
    fn branches(&mut self, lines: &'a [Line]) -> Checked<Vec<Step>> {
        if lines.len() > BRANCH_LIMIT {
            return lines[BRANCH_LIMIT]
                .span()
                .fail(format!("the limit is {BRANCH_LIMIT} branches for one `if`"));
        }
        let mut branches = Vec::new();
        for (count, line) in (1..).zip(lines) {
            let mut reader = Reader::new(line).after(usize::from(count > 1));
            let is_conditional = reader.eat("if");
            if !is_conditional && (count == 1 || count < lines.len()) {
                return lines[count].tokens[0].span.fail("this `else` has no `if`");
            }
            let test = if is_conditional { self.condition(&mut reader) } else { Ok(Test::ALWAYS) };
            // Each branch is within the `else` of the one before.
            self.context.depth += count - 1;
            let branch = test.and_then(|test| Ok((test, self.body(&mut reader)?)));
            self.context.depth -= count - 1;
            branches.extend(self.note(branch));
        }
        Ok(branches
            .into_iter()
            .rfold(Vec::new(), |rest, (test, then)| vec![Step::If(test, then, rest)]))
    }

    pub fn statement(&mut self, reader: &mut Reader<'a>) -> Checked<Vec<Step>> {
        self.guarded_steps(|compiler| compiler.bare_statement(reader))
    }

    fn bare_statement(&mut self, reader: &mut Reader<'a>) -> Checked<Vec<Step>> {
        if reader.sees_text() {
            return self.reply(reader);
        }
        let name = reader.name().map_err(|_| reader.expected("something to do"))?;
        if self.is_classic
            && let Some(steps) = self.classic_statement(name, reader)?
        {
            return Ok(steps);
        }
        let step = match name.text {
            "say" => return self.text(reader.text()?),
            "refuse" => return Ok([self.reply(reader)?, vec![Step::Stop]].concat()),
            "report" => {
                let after = Step::relay(Call {
                    routine: self.stock_routine("after_rules"),
                    argument: None,
                });
                return Ok([
                    vec![after],
                    if reader.is_done() { Vec::new() } else { self.reply(reader)? },
                ]
                .concat());
            }
            "win" | "lose" => {
                let text = if reader.is_done() { Vec::new() } else { self.reply(reader)? };
                let ending =
                    self.stock_routine(if name.text == "win" { "victory" } else { "defeat" });
                return Ok([text, vec![Step::call(ending), Step::Halt]].concat());
            }
            "nearby" => {
                let owner = self.named_value(Name { text: "it", ..name });
                let owner = owner
                    .map_err(|_| name.span.problem("`nearby` belongs under a room or thing"))?;
                let is_near = match owner.kind {
                    Kind::Room => Test::Same(Variable::HERE.into(), owner.operand()?),
                    _ => Test::Visible(owner.operand()?),
                };
                Step::when(is_near, self.reply(reader)?)
            }
            "if" => Step::when(self.condition(reader)?, self.body(reader)?),
            "else" => return name.span.fail("this `else` has no `if`"),
            "for" => return self.each(reader),
            "let" => {
                let local = reader.name()?;
                reader.expect("be")?;
                let value = self.value(reader)?;
                Step::Assign(self.new_local(local.text, value.kind), value.value)
            }
            "now" => return self.now(reader),
            "move" => {
                let thing = self.thing(reader)?.operand()?;
                reader.expect("to")?;
                let place = self.holder(reader)?.value;
                return self.checked_move(thing, place, reader.since(name.span));
            }
            "remove" => {
                let thing = self.thing(reader)?.operand()?;
                return self.checked_move(thing, Thing::NOTHING.into(), reader.since(name.span));
            }
            "swap" => {
                let one = self.thing(reader)?.operand()?;
                reader.expect("with")?;
                Step::Swap(one, self.thing(reader)?.value)
            }
            "add" | "subtract" | "score" => return self.arithmetic(name, reader),
            "start" | "cancel" if !reader.is_done() => {
                let as_timer = |it| {
                    if let Symbol::Timer(timer, range) = it { Some((timer, range)) } else { None }
                };
                let (timer, range) = self.find(reader.name()?, "a timer", as_timer)?;
                let turns = if name.text == "start" { range.most } else { 0 };
                Step::Calculate(timer, Arithmetic::Set, Amount::Constant(turns))
            }
            "roll" => {
                let (number, range) = self.number(reader)?;
                if range.least > 0 || range.most < 99 {
                    return reader
                        .since(name.span)
                        .fail("this number must be able to hold 0 to 99");
                }
                Step::Roll(number)
            }
            "do" => return self.redirect(name, reader),
            "try" => return self.attempt(reader),
            "run" => Step::Call(self.call(reader.name()?, reader)?),
            "status" => {
                return Ok([
                    vec![Step::BeginStatus],
                    self.text(reader.text()?)?,
                    vec![Step::EndPanel],
                ]
                .concat());
            }
            "continue" if !matches!(self.context.part, Part::Instead | Part::Order) => {
                return name
                    .span
                    .fail("`continue` belongs in an `instead` rule; elsewhere use `return`");
            }
            "continue" | "return" => Step::Return,
            "stop" => Step::Stop,
            "halt" => Step::Halt,
            "pause" => Step::Pause,
            "restart" => Step::Restart,
            "copy" if self.in_library(name.span) => return self.copy(reader),
            "perform" if self.in_library(name.span) => {
                Step::when(Test::PerformStops(Variable::VERB), vec![Step::Stop])
            }
            _ if self.lookup(name, as_callable).is_none() => {
                return Err(self.not_found(name, "a statement or routine", KEYWORDS, |it| {
                    as_callable(it).is_some()
                }));
            }
            _ => Step::relay(self.call(name, reader)?),
        };
        Ok(vec![step])
    }

    /// A line of text, or a reply by name.
    fn reply(&mut self, reader: &mut Reader<'a>) -> Checked<Vec<Step>> {
        if reader.sees_text() {
            return self.line_of_text(reader.text()?);
        }
        let name = reader.name().map_err(|_| reader.expected("text in quotes, or a reply"))?;
        Ok(vec![Step::Call(self.call(name, reader)?)])
    }

    /// `ROUTINE [THING]`
    pub fn call(&mut self, name: Name, reader: &mut Reader) -> Checked<Call> {
        let Callable { id, takes_thing } = self.find(name, "a routine", as_callable)?;
        // The descriptions are only looked up, so they may be given a room.
        let kind = if name.text == "description" && id == self.stock_routine(name.text) {
            Kind::Any
        } else {
            self.any_or(Kind::Thing)
        };
        if !takes_thing {
            return Ok(Call { routine: id, argument: None });
        }
        let argument = self.value(reader)?.of_kind(&[kind])?;
        Ok(Call { routine: id, argument: Some(self.as_part_of_the_world(argument)?.value) })
    }

    /// `for each|one (thing | TRAIT | exit) [called NAME] [in X | inside X | carried by X] [when CONDITION]:`
    fn each(&mut self, reader: &mut Reader<'a>) -> Checked<Vec<Step>> {
        let only_one = reader.eat("one");
        if !only_one {
            reader.expect("each")?;
        }
        let what = reader.name()?;
        let local = if reader.eat("called") { reader.name()?.text } else { "it" };
        let among = if what.text == "exit" {
            Among::Exits(Variable::HERE.into())
        } else if reader.eat("in") || reader.eat("on") || reader.eat("carried by") {
            Among::Contents(self.holder(reader)?.value)
        } else if reader.eat("inside") {
            Among::Inside(self.holder(reader)?.value)
        } else if reader.eat("carried") {
            Among::Contents(self.model.player.into())
        } else {
            Among::Everything
        };
        let kind = if what.text == "exit" { Kind::Direction } else { Kind::Thing };
        let variable = self.new_local(local, kind);
        let read = (|| {
            let mut tests = Vec::new();
            if !matches!(what.text, "thing" | "exit") {
                let it = Typed { value: variable.into(), kind, span: what.span };
                tests.push(self.described(&it, self.find_predicate(what)?, what)?);
            }
            tests.push(self.optional_when(reader)?);
            Ok((Test::All(tests), self.body(reader)?))
        })();
        self.context.locals.pop();
        let (test, mut body) = read?;
        let strays = |step: &Step| matches!(step, Step::Assign(it, to) if *it == variable && !matches!(to, Value::Operand(Operand::Thing(_))));
        if Step::any(&body, &strays) {
            let problem =
                what.span.problem(format!("this loop changes `{local}`, and would lose its place"));
            return Err(problem.help("give the other value a name of its own, with `let`"));
        }
        let block = BlockId(variable.0);
        body.extend(only_one.then_some(Step::Leave(block)));
        Ok(vec![Step::Block(
            block,
            vec![Step::Each(variable, among, vec![Step::when(test, body)])],
        )])
    }
}
