//! The instructions of the rule language.
//!
//! An instruction has at most one operand, called `x` here, which is a constant or a variable.
//! A second thing is given beforehand as the *subject*, and arithmetic works on the *chosen*
//! number. A test that fails jumps to where the last `If` said.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Op {
    /// Tests that fail from now on go to `x` bytes ahead.
    If,
    /// `Stop`, unless a test has just failed; then `If`. It joins one rule to the next.
    StopOrIf,
    Skip,
    Back,
    Call,
    /// Calls the routine for the verb or action `x`.
    Perform,
    /// Ends a routine that has dealt with the matter.
    Stop,
    Return,
    /// `Stop` if the last routine called did.
    Relay,
    /// Test: the last routine called ended in `Stop`.
    Stopped,
    /// Ends the hook, however deep the calls.
    Halt,
    /// Adds `256 * x` to the next operand that is a distance, text or amount.
    High,
    /// Adds the number `x` to the next amount.
    Amount,

    /// Makes `x` the subject.
    With,
    /// Makes the place of `x` the subject.
    WithParent,
    /// Makes the subject's property `x` the subject.
    Property,
    /// Puts the subject in the variable `x`.
    Assign,
    /// Puts nothing in the variable `x`.
    Forget,
    /// Test: `x` is the subject.
    Same,
    /// Test: the subject, as a value, is less than `x`.
    Below,
    /// Test: the noun typed has the meaning `x`.
    Word,
    /// Test: some `Word` test has been true for this line.
    WordMatched,

    /// Test: `x` is in the subject. The next five are short forms for the usual places.
    In,
    Carried,
    Here,
    CarriedOrHere,
    Gone,
    /// Test: `x` is in the subject, however deep.
    Within,
    /// Test: nothing solid and shut lies between the player and `x`, light or no light.
    InSight,
    Visible,
    Reachable,
    /// Test: the player is in the room `x`.
    At,
    /// Test: the subject holds at least `x` things.
    Holds,
    /// Moves `x` into the subject. The next three are short forms for the usual places.
    Move,
    Take,
    Drop,
    Remove,
    /// Exchanges the places of `x` and the subject.
    Swap,
    /// Moves the player to the room `x`.
    Go,
    /// Test: steps the variable `x` to the next thing in the subject.
    NextThing,
    /// The same, however deep.
    NextWithin,
    /// Test: steps the variable `x` to the next thing of all.
    NextOfAll,
    /// Test: steps the variable `x` to the next direction that leads out of the subject.
    NextExit,

    /// Test: the subject has the trait `x`.
    HasTrait,
    /// Test: the subject is in the state `x`.
    HasState,
    SetState,
    ClearState,
    /// Test: the flag `x` is set.
    Flag,
    SetFlag,
    ClearFlag,
    /// Test: true `x` times in 100.
    Chance,

    /// Chooses the number `x`.
    Number,
    Set,
    Add,
    Subtract,
    /// Sets the chosen number by chance, from 0 to 99.
    Roll,
    /// Exchanges the chosen number with the number `x`.
    Exchange,
    /// Test.
    Equals,
    /// Test.
    AtMost,

    Say,
    SayAndStop,
    SayAndReturn,
    SayName,
    /// Names the things in `x`.
    SayContents,
    /// Test: names the directions that lead out of `x`, if there are any.
    SayExits,
    SayNumber,
    /// Prints the word last read, as it was typed.
    Echo,
    BeginPanel,
    BeginStatus,
    EndPanel,
    Pause,

    /// Test: saves the game.
    Save,
    /// Test: restores a game.
    Restore,
    /// Test: goes back to before the last command.
    Undo,
    Restart,
}
