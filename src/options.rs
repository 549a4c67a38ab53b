//! The options that several commands share.

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use rushlight_machines::{Baud, Machine, Target};
use rushlight_story::{Dice, Quirks};

use crate::report::{refuse_options, usage};

const WIDE_RAM_K: u8 = 32;

/// Accepts the names, and lists them in the help.
fn one_of<T: Clone + Send + Sync + 'static>(
    choices: Vec<(PossibleValue, T)>,
) -> impl TypedValueParser<Value = T> {
    let names: Vec<_> = choices.iter().map(|(name, _)| name.clone()).collect();
    PossibleValuesParser::new(names).try_map(move |text| {
        let choice = choices.iter().find(|(name, _)| name.matches(&text, true));
        choice.map(|(_, value)| value.clone()).ok_or("not one of the choices")
    })
}

pub fn machines() -> impl TypedValueParser<Value = Machine> {
    one_of(Machine::ALL.map(|it| (PossibleValue::new(it.name()).help(it.to_string()), it)).into())
}

fn ram_sizes() -> impl TypedValueParser<Value = u8> {
    let choice = |name, alias, ram_k| (PossibleValue::new(name).alias(alias), ram_k);
    one_of(vec![choice("16", "16K", 16), choice("32", "32K", 32), choice("48", "48K", 48)])
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Screen {
    /// The Apple's own text screen
    #[value(name = "40x24")]
    Narrow,
    /// The TRS-80's layout, which an Apple draws on hi-res, with lower case
    #[value(name = "64x16")]
    Wide,
}

fn speeds() -> impl TypedValueParser<Value = Baud> {
    one_of(vec![("500".into(), Baud::Low), ("1500".into(), Baud::High)])
}

#[derive(Args, Clone, Copy)]
pub struct Hardware {
    /// The computer [default: trs80, unless a file or another option implies one]
    #[arg(long, value_name = "NAME", value_parser = machines(), ignore_case = true)]
    pub machine: Option<Machine>,
    /// Kilobytes of RAM [default: 16, unless a file or another option needs more]
    #[arg(long, value_name = "K", value_parser = ram_sizes(), ignore_case = true)]
    pub ram: Option<u8>,
    /// An Apple's columns and rows [default: 40x24]
    #[arg(long, value_name = "SIZE", ignore_case = true)]
    pub screen: Option<Screen>,
}

impl Hardware {
    fn given(self) -> [(&'static str, bool); 3] {
        [
            ("--machine", self.machine.is_some()),
            ("--ram", self.ram.is_some()),
            ("--screen", self.screen.is_some()),
        ]
    }

    pub fn is_given(self) -> bool {
        self.given().iter().any(|&(_, is_given)| is_given)
    }

    pub fn refuse(self, reason: &str) -> Result<()> {
        refuse_options(&self.given(), reason)
    }

    /// What was asked for, with the gaps filled.
    pub fn or(self, usual: Target) -> Result<Target> {
        let implied = self.screen.map(|_| Machine::Apple2);
        let machine = self.machine.or(implied).unwrap_or(usual.machine);
        let mut target = Target { machine, ram_k: self.ram.unwrap_or(usual.ram_k), ..usual };
        match (self.screen, machine.is_apple()) {
            (Some(Screen::Narrow), false) => {
                Err(usage(format!("--screen 40x24 is for an Apple II: the {machine} shows 64x16")))
            }
            (Some(Screen::Wide), true) => {
                (target.wide, target.ram_k) = (true, self.ram.unwrap_or(WIDE_RAM_K));
                if target.ram_k < WIDE_RAM_K {
                    return Err(usage(format!(
                        "--screen 64x16 needs {WIDE_RAM_K}K or more on an Apple II: the hi-res page takes 8K"
                    )));
                }
                Ok(target)
            }
            _ => Ok(target),
        }
    }
}

#[derive(Args, Clone, Copy)]
pub struct Speed {
    /// The speed of a TRS-80 tape; only the Model III reads 1500 [default: 500]
    #[arg(long, value_name = "RATE", value_parser = speeds())]
    pub baud: Option<Baud>,
}

impl Speed {
    /// The machine to build for and the speed of its tape, if they suit each other.
    pub fn with(self, hardware: Hardware) -> Result<(Target, Baud)> {
        let baud = self.baud.unwrap_or(Baud::Low);
        let usual = if baud == Baud::High { Machine::Trs80Model3 } else { Machine::Trs80 };
        let target = hardware.or(Target::smallest(usual))?;
        if target.machine.is_apple() && self.baud.is_some() {
            return Err(usage("--baud is for the TRS-80: an Apple II tape has only one speed"));
        }
        if baud == Baud::High && target.machine != Machine::Trs80Model3 {
            return Err(usage("--baud 1500 needs --machine trs80-3"));
        }
        Ok((target, baud))
    }
}

/// What is built into a game.
#[derive(Args, Clone, Copy, Default)]
pub struct Rules {
    /// Start the dice from N, so that the game is the same on every machine
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Make every roll of 0 to 99 give N
    #[arg(long, value_name = "N", conflicts_with = "seed")]
    #[arg(value_parser = clap::value_parser!(u8).range(0..=99))]
    dice: Option<u8>,
    #[command(flatten)]
    dialect: Dialect,
}

/// The rules that Scott Adams interpreters disagree on.
#[derive(Args, Clone, Copy, Default)]
pub struct Dialect {
    /// In a .dat game, skip the built-in GET or DROP when the noun's own lines fail
    #[arg(long)]
    no_fallback: bool,
    /// In a .dat game, take the lamp out of play when its light ends
    #[arg(long)]
    remove_lamp: bool,
}

impl Dialect {
    pub fn quirks(self) -> Quirks {
        Quirks { no_fallback: self.no_fallback, remove_lamp: self.remove_lamp }
    }
}

impl Rules {
    pub fn dice(self) -> Option<Dice> {
        self.dice.map(Dice::Fixed).or(self.seed.map(Dice::Seeded))
    }

    pub fn quirks(self) -> Quirks {
        self.dialect.quirks()
    }

    pub fn refuse(self, reason: &str) -> Result<()> {
        let given = [
            ("--seed", self.seed.is_some()),
            ("--dice", self.dice.is_some()),
            ("--no-fallback", self.dialect.no_fallback),
            ("--remove-lamp", self.dialect.remove_lamp),
        ];
        refuse_options(&given, reason)
    }
}
