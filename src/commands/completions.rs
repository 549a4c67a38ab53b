//! `rushlight completions`

use std::io::{self, Write};

use anyhow::Result;
use clap::{Arg, Args, Command, ValueHint};
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  rushlight completions bash > ~/.rushlight.bash   Then `source` that file in ~/.bashrc
  rushlight completions zsh > ~/.rushlight.zsh     The same in ~/.zshrc, after compinit";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell that is to read it
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(arguments: Arguments, program: Command) -> Result<()> {
    let mut program = program.mut_args(hinted).mut_subcommands(|command| command.mut_args(hinted));
    // The generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut program, "rushlight", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Every path names a file, and no other value is to be completed as if it did.
fn hinted(argument: Arg) -> Arg {
    match argument.get_value_hint() {
        ValueHint::AnyPath => argument.value_hint(ValueHint::FilePath),
        ValueHint::Unknown if argument.get_action().takes_values() => {
            argument.value_hint(ValueHint::Other)
        }
        _ => argument,
    }
}
