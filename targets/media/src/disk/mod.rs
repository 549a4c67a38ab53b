//! A floppy disk as its sectors, and the files that hold one.

mod cells;
mod dmk;
pub mod gcr;
mod hfe;
mod ibm;
mod identify;
mod jv3;
mod plain;
mod woz;

use std::fmt;

use anyhow::{Result, ensure};

pub const SECTOR_SIZE: usize = 256;
/// More than any 5.25-inch drive reaches.
const MOST_TRACKS: u8 = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Single density, as a TRS-80 Model I boots.
    Model1,
    /// Double density, as a TRS-80 Model III boots.
    Model3,
    Apple,
}

impl Kind {
    pub fn tracks(self) -> u8 {
        if self == Kind::Model3 { 40 } else { 35 }
    }

    pub fn sectors_per_track(self) -> u8 {
        match self {
            Kind::Model1 => 10,
            Kind::Model3 => 18,
            Kind::Apple => 16,
        }
    }

    /// The number that a track's first sector has in its address field.
    pub fn first_sector(self) -> u8 {
        u8::from(self == Kind::Model3)
    }

    /// Every sector, track by track, in the order that they pass the head.
    pub fn addresses(self) -> impl Iterator<Item = Address> {
        (0..self.tracks()).flat_map(move |track| self.addresses_on(track))
    }

    pub fn addresses_on(self, track: u8) -> impl Iterator<Item = Address> {
        let sectors = self.first_sector()..self.first_sector() + self.sectors_per_track();
        sectors.map(move |sector| Address { track, sector })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Kind::Model1 => "single-density TRS-80 disk",
            Kind::Model3 => "double-density TRS-80 disk",
            Kind::Apple => "16-sector Apple II disk",
        })
    }
}

/// As the sector's address field gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub track: u8,
    pub sector: u8,
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "track {}, sector {}", self.track, self.sector)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// There is no sound address field for it.
    Missing,
    /// Its data is absent or fails its checksum, as after a write that was cut short.
    BadData,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sector {
    pub bytes: [u8; SECTOR_SIZE],
    pub flaw: Option<Flaw>,
}

impl Sector {
    const MISSING: Sector = Sector { bytes: [0; SECTOR_SIZE], flaw: Some(Flaw::Missing) };
    const WITHOUT_DATA: Sector = Sector { bytes: [0; SECTOR_SIZE], flaw: Some(Flaw::BadData) };

    fn checked(bytes: [u8; SECTOR_SIZE], is_sound: bool) -> Sector {
        Sector { bytes, flaw: (!is_sound).then_some(Flaw::BadData) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disk {
    pub kind: Kind,
    pub is_protected: bool,
    /// In the order of [`Kind::addresses`].
    sectors: Vec<Sector>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Jv1,
    Jv3,
    Dmk,
    Hfe,
    DosOrder,
    ProdosOrder,
    Woz,
}

impl Format {
    pub const ALL: [Format; 7] =
        [Self::Jv1, Self::Jv3, Self::Dmk, Self::Hfe, Self::DosOrder, Self::ProdosOrder, Self::Woz];

    /// Any of them may also be called `.dsk`.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Jv1 => "jv1",
            Self::Jv3 => "jv3",
            Self::Dmk => "dmk",
            Self::Hfe => "hfe",
            Self::DosOrder => "do",
            Self::ProdosOrder => "po",
            Self::Woz => "woz",
        }
    }

    pub fn holds(self, kind: Kind) -> bool {
        match self {
            Self::Jv1 => kind == Kind::Model1,
            Self::Jv3 | Self::Dmk | Self::Hfe => kind != Kind::Apple,
            Self::DosOrder | Self::ProdosOrder | Self::Woz => kind == Kind::Apple,
        }
    }
}

impl Disk {
    /// Formatted, and filled with zeros.
    pub fn blank(kind: Kind) -> Disk {
        let sectors = kind.addresses().map(|_| Sector { bytes: [0; SECTOR_SIZE], flaw: None });
        Disk { kind, is_protected: false, sectors: sectors.collect() }
    }

    /// Damage to a sector is kept as its flaw. Damage to the file's own structure is an error.
    pub fn read(file: &[u8], format: Format) -> Result<Disk> {
        ensure!(!file.is_empty(), "the file is empty");
        let disk = match format {
            Format::Jv1 => plain::JV1.read(file),
            Format::Jv3 => jv3::read(file),
            Format::Dmk => dmk::read(file),
            Format::Hfe => hfe::read(file),
            Format::DosOrder => plain::DOS.read(file),
            Format::ProdosOrder => plain::PRODOS.read(file),
            Format::Woz => woz::read(file),
        }?;
        let is_formatted = disk.sectors.iter().any(|sector| sector.flaw != Some(Flaw::Missing));
        ensure!(is_formatted, "the image has none of the sectors of a {}", disk.kind);
        Ok(disk)
    }

    /// Keeps flaws and protection as far as the format can.
    pub fn write(&self, format: Format) -> Result<Vec<u8>> {
        ensure!(
            format.holds(self.kind),
            "a .{} file cannot hold a {}",
            format.extension(),
            self.kind
        );
        Ok(match format {
            Format::Jv1 => plain::JV1.write(self),
            Format::Jv3 => jv3::write(self),
            Format::Dmk => dmk::write(self),
            Format::Hfe => hfe::write(self),
            Format::DosOrder => plain::DOS.write(self),
            Format::ProdosOrder => plain::PRODOS.write(self),
            Format::Woz => woz::write(self),
        })
    }

    pub fn flaws(&self) -> impl Iterator<Item = (Address, Flaw)> {
        let sectors = self.kind.addresses().zip(&self.sectors);
        sectors.filter_map(|(address, sector)| Some((address, sector.flaw?)))
    }

    /// `None` for an address that this kind of disk lacks.
    pub fn sector(&self, address: Address) -> Option<&Sector> {
        self.sectors.get(self.index(address)?)
    }

    pub fn sector_mut(&mut self, address: Address) -> Option<&mut Sector> {
        let index = self.index(address)?;
        self.sectors.get_mut(index)
    }

    fn unformatted(kind: Kind) -> Disk {
        let sectors = kind.addresses().map(|_| Sector::MISSING).collect();
        Disk { kind, is_protected: false, sectors }
    }

    /// A sector may be seen more than once. As a driver that retries would, keep a sound reading.
    fn keep_better(&mut self, address: Address, seen: Sector) {
        if let Some(kept) = self.sector_mut(address)
            && (kept.flaw == Some(Flaw::Missing) || kept.flaw.is_some() && seen.flaw.is_none())
        {
            *kept = seen;
        }
    }

    fn index(&self, Address { track, sector }: Address) -> Option<usize> {
        let count = self.kind.sectors_per_track();
        let place = sector.checked_sub(self.kind.first_sector()).filter(|&place| place < count)?;
        Some(usize::from(track) * usize::from(count) + usize::from(place))
    }
}

/// A track is a ring, so a field that lies across its start is whole only on a second turn.
fn two_turns(track: &[bool]) -> impl Iterator<Item = bool> {
    track.iter().chain(track).copied()
}

/// A number of `SIZE` bytes, low byte first, if the file reaches that far.
fn number_at<const SIZE: usize>(file: &[u8], offset: usize) -> Option<usize> {
    let bytes = file.get(offset..)?.first_chunk::<SIZE>()?;
    Some(bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
}
