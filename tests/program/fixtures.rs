//! The bundled game as a .dat, and small games made for one test.

pub const LOWTIDE: &[u8] = include_bytes!("../dat/lowtide.dat");
pub const WALKTHROUGH: &str = include_str!("../dat/lowtide.walkthrough");

/// A hall and a yard to its north, with a coin, and whatever else a test adds.
#[derive(Default)]
pub struct Hall {
    /// What READ prints: at most 51 messages, of which it prints the first.
    pub messages: Vec<String>,
    /// More things in the hall.
    pub things: Vec<String>,
    /// Turns of light in the lamp, which is the tenth thing.
    pub light: u8,
}

impl Hall {
    pub fn reading(message: &str) -> Hall {
        Hall { messages: vec![message.to_owned()], ..Hall::default() }
    }

    pub fn dat(&self) -> String {
        let mut verbs = ["AUTO", "GO", "READ", "SAVE", "INVE", "LOOK"].to_vec();
        verbs.resize(19, "");
        (verbs[10], verbs[18]) = ("GET", "DROP");
        let mut nouns = ["ANY", "NORT", "SOUT", "EAST", "WEST", "UP", "DOWN", "COIN"].to_vec();
        nouns.resize(verbs.len(), "");
        let line = |verb: u32, noun: u32, condition: u32, op: u32| {
            format!("{} {condition} 0 0 0 0 {} 0\n", verb * 150 + noun, op * 150)
        };
        let read = u32::from(!self.messages.is_empty());
        // The last is GET COIN in the yard, where it fails in the hall.
        let lines = [(2, 0, 0, read), (3, 0, 0, 71), (4, 0, 0, 66), (5, 0, 0, 64), (10, 7, 44, 64)];

        let (things, messages, light) = (self.things.len(), self.messages.len(), self.light);
        let mut file =
            format!("0 {things} {} 18 2 5 1 0 4 {light} {messages} 1\n", lines.len() - 1);
        file.extend(lines.map(|(verb, noun, condition, op)| line(verb, noun, condition, op)));
        file.extend(verbs.iter().zip(nouns).map(|(verb, noun)| format!("\"{verb}\" \"{noun}\"\n")));
        file += "0 0 0 0 0 0 \"\"\n2 0 0 0 0 0 \"hall\"\n0 1 0 0 0 0 \"yard\"\n\"\"\n";
        file.extend(self.messages.iter().map(|message| format!("\"{message}\"\n")));
        file += "\"Old coin/COIN/\" 1\n";
        file.extend(self.things.iter().map(|thing| format!("\"{thing}\" 1\n")));
        file
    }
}

/// A game of about this many bytes, in text that hardly packs.
pub fn noise(bytes: usize) -> String {
    let mut dice = fastrand::Rng::with_seed(1);
    let message = |_| (0..bytes / 40).map(|_| dice.char('#'..='Z')).collect();
    let texts: Vec<String> = (0..40).map(message).collect();
    Hall { things: texts, ..Hall::default() }.dat()
}
