//! MAME's floptool shares no code with us, and must see the same sectors.

use std::fs;
use std::process::Command;

use super::*;

fn name(format: Format) -> &'static str {
    match format {
        Format::DosOrder => "a2_16sect_dos",
        Format::ProdosOrder => "a2_16sect_prodos",
        _ => format.extension(),
    }
}

fn convert(file: &[u8], from: Format, to: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["input", "output"].map(|name| folder.path().join(name));
    fs::write(&input, file).unwrap();
    let mut command = Command::new("floptool");
    command.args(["flopconvert", name(from), to]).args([&input, &output]);
    let result = command.output().expect("floptool is installed");
    assert!(result.status.success(), "{from:?} to {to}: {result:?}");
    fs::read(output).unwrap()
}

#[test]
#[ignore = "needs floptool: see .ci/run"]
fn reads_our_files_and_we_read_its_conversions() {
    use Format::*;
    for (kind, from, to) in [
        (Kind::Apple, Woz, DosOrder),
        (Kind::Apple, Woz, ProdosOrder),
        (Kind::Apple, DosOrder, Woz),
        (Kind::Apple, ProdosOrder, Woz),
        (Kind::Model1, Hfe, Jv1),
        (Kind::Model1, Dmk, Jv1),
        (Kind::Model1, Jv3, Jv1),
        (Kind::Model1, Jv1, Jv3),
    ] {
        let (disk, file) = sample(kind, from);
        let converted = convert(&file, from, name(to));
        assert!(Disk::read(&converted, to).unwrap() == disk, "{from:?} to {to:?}");
    }
}

/// Its JV3 writer drops sector 18, but a Color Computer's bare sectors have our geometry.
#[test]
#[ignore = "needs floptool: see .ci/run"]
fn reads_our_double_density_files() {
    for format in [Format::Hfe, Format::Dmk, Format::Jv3] {
        let (disk, file) = sample(Kind::Model3, format);
        let sectors = disk.kind.addresses().map(|address| disk.sector(address).unwrap());
        let expected: Vec<u8> = sectors.flat_map(|sector| sector.bytes).collect();
        assert!(convert(&file, format, "coco_rawdsk") == expected, "{format:?}");
    }
}
