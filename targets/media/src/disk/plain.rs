//! Files of bare sectors, track after track: JV1, and the Apple's DOS and ProDOS orders.

use anyhow::{Result, ensure};

use super::{Address, Disk, Kind, MOST_TRACKS, SECTOR_SIZE, Sector};

pub struct Layout {
    kind: Kind,
    /// The sector at each place in a track.
    order: &'static [u8],
}

pub const JV1: Layout = Layout { kind: Kind::Model1, order: &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9] };
pub const DOS: Layout =
    Layout { kind: Kind::Apple, order: &[0, 13, 11, 9, 7, 5, 3, 1, 14, 12, 10, 8, 6, 4, 2, 15] };
pub const PRODOS: Layout =
    Layout { kind: Kind::Apple, order: &[0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15] };

impl Layout {
    pub fn read(&self, file: &[u8]) -> Result<Disk> {
        let tracks = file.len() / self.track_size();
        let most = self.most_tracks();
        ensure!(
            file.len() <= most * self.track_size(),
            "the image has more than {most} tracks, which is too large for a {}",
            self.kind
        );
        // A JV1 may stop after the last track in use, but an Apple image is always a whole disk.
        let fewest = if self.kind == Kind::Apple { self.kind.tracks().into() } else { 1 };
        ensure!(
            self.whole_tracks(file) >= Some(fewest),
            "the image is cut off at track {tracks}, sector {}",
            self.order[file.len() % self.track_size() / SECTOR_SIZE]
        );
        let mut disk = Disk::unformatted(self.kind);
        for (address, &bytes) in self.addresses().zip(file.as_chunks().0) {
            disk.keep_better(address, Sector { bytes, flaw: None });
        }
        Ok(disk)
    }

    pub fn write(&self, disk: &Disk) -> Vec<u8> {
        let sectors = self.addresses().filter_map(|address| disk.sector(address));
        sectors.flat_map(|sector| sector.bytes).collect()
    }

    pub fn size(&self) -> usize {
        usize::from(self.kind.tracks()) * self.track_size()
    }

    pub fn whole_tracks(&self, file: &[u8]) -> Option<usize> {
        file.len().is_multiple_of(self.track_size()).then_some(file.len() / self.track_size())
    }

    fn addresses(&self) -> impl Iterator<Item = Address> {
        (0..self.kind.tracks())
            .flat_map(|track| self.order.iter().map(move |&sector| Address { track, sector }))
    }

    fn track_size(&self) -> usize {
        self.order.len() * SECTOR_SIZE
    }

    fn most_tracks(&self) -> usize {
        if self.kind == Kind::Apple { 40 } else { MOST_TRACKS.into() }
    }
}
