//! Records a clean `.wav` again, as people's decks and sound cards do.

use std::f64::consts::TAU;
use std::io::Cursor;

use fastrand::Rng;
use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

const RATES: [u32; 7] = [11_025, 16_000, 22_050, 32_000, 44_100, 48_000, 96_000];
const DEPTHS: [(u16, SampleFormat); 5] = [
    (8, SampleFormat::Int),
    (16, SampleFormat::Int),
    (24, SampleFormat::Int),
    (32, SampleFormat::Int),
    (32, SampleFormat::Float),
];
/// How much of the signal is on each channel.
const WIRINGS: [&[f64]; 6] =
    [&[1.0], &[-1.0], &[1.0, 0.0], &[0.0, -1.0], &[1.0, 1.0], &[1.0, -1.0]];

#[derive(Clone, Copy, Debug)]
pub struct Wear {
    pub rate: u32,
    pub depth: (u16, SampleFormat),
    pub wiring: &'static [f64],
    pub speed: f64,
    /// These two are shares of full scale.
    pub volume: f64,
    pub offset: f64,
    /// The standard deviation, as a share of the volume.
    pub hiss: f64,
    /// Two poles at this many hertz round the edges.
    pub treble: f64,
    /// One pole at this many hertz makes the levels sag.
    pub bass: f64,
    /// The share of the volume that comes and goes.
    pub fading: f64,
}

impl Wear {
    pub const NONE: Wear = Wear {
        rate: 44_100,
        depth: DEPTHS[1],
        wiring: WIRINGS[0],
        speed: 1.0,
        volume: 0.7,
        offset: 0.0,
        hiss: 0.0,
        treble: 1e6,
        bass: 0.0,
        fading: 0.0,
    };

    /// Each trouble is there or not, in any kind of file.
    pub fn random(rng: &mut Rng) -> Wear {
        let [speed, volume, offset, hiss, treble, bass, fading] = [
            &[0.95, 1.0, 1.05][..],
            &[0.7, 0.1],
            &[-0.2, 0.0, 0.2],
            &[0.0, 0.05],
            &[1e6, 4000.0],
            &[0.0, 150.0],
            &[0.0, 0.25],
        ]
        .map(|values| *rng.choice(values).unwrap());
        let (rate, depth) = (rng.choice(RATES).unwrap(), rng.choice(DEPTHS).unwrap());
        let wiring = rng.choice(WIRINGS).unwrap();
        Wear { rate, depth, wiring, speed, volume, offset, hiss, treble, bass, fading }
    }

    /// Every trouble at once, in the coarsest file.
    pub fn worst(speed: f64) -> Wear {
        Wear {
            rate: RATES[0],
            depth: DEPTHS[0],
            wiring: &[-1.0, 1.0],
            speed,
            volume: 0.1,
            offset: 0.2,
            hiss: 0.05,
            treble: 4000.0,
            bass: 150.0,
            ..Wear::NONE
        }
    }

    pub fn record(self, clean: &[u8], rng: &mut Rng) -> Vec<u8> {
        let (sound, clean_rate) = self.play(clean);
        let (bits_per_sample, sample_format) = self.depth;
        let channels = self.wiring.len() as u16;
        let spec = WavSpec { channels, sample_rate: self.rate, bits_per_sample, sample_format };
        let mut file = Cursor::new(Vec::new());
        let mut writer = WavWriter::new(&mut file, spec).unwrap();
        let full_scale = f64::from(1u32 << (bits_per_sample - 1));
        let step = self.speed * clean_rate / f64::from(self.rate);
        for index in 0..((sound.len() - 2) as f64 / step) as u32 {
            let place = f64::from(index) * step;
            let (before, after) = (sound[place as usize], sound[place as usize + 1]);
            let fade = self.fading * (place / clean_rate * 3.0).sin().abs();
            let sample = (before + (after - before) * place.fract()) * (1.0 - fade);
            for share in self.wiring {
                // Three even draws add up to nearly a bell curve, half as wide as the standard one.
                let hiss = self.hiss * 2.0 * (rng.f64() + rng.f64() + rng.f64() - 1.5);
                let sample =
                    (self.offset + self.volume * (share * sample + hiss)).clamp(-1.0, 0.99);
                match sample_format {
                    SampleFormat::Float => writer.write_sample(sample as f32),
                    SampleFormat::Int => writer.write_sample((sample * full_scale).round() as i32),
                }
                .unwrap();
            }
        }
        writer.finalize().unwrap();
        file.into_inner()
    }

    /// What comes out of the deck, and its samples a second.
    fn play(self, clean: &[u8]) -> (Vec<f64>, f64) {
        let reader = WavReader::new(clean).unwrap();
        let rate = f64::from(reader.spec().sample_rate);
        let [treble, bass] = [self.treble, self.bass].map(|it| 1.0 - (-TAU * it / rate).exp());
        let (mut first, mut second, mut sag) = (0.0, 0.0, 0.0);
        let sound = reader.into_samples::<i8>().map(|sample| {
            first += (f64::from(sample.unwrap()) / 100.0 - first) * treble;
            second += (first - second) * treble;
            sag += (second - sag) * bass;
            second - sag
        });
        (sound.collect(), rate)
    }
}
