//! The disk formats: round trips, other tools' habits, and damage.

use fastrand::Rng;
use rushlight_media::disk::{Disk, Format, Kind};

#[test]
fn apple_formats_round_trip() {
    let mut rng = Rng::with_seed(1);
    let mut disk = Disk::blank(Kind::Apple);
    for address in disk.kind.addresses() {
        rng.fill(&mut disk.sector_mut(address).unwrap().bytes);
    }
    for format in [Format::DosOrder, Format::ProdosOrder, Format::Woz] {
        assert!(Disk::read(&disk.write(format).unwrap(), format).unwrap() == disk);
    }
}
