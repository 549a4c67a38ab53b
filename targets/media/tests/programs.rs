//! Each format of tape or program file gives back what went in, and says what is wrong with a bad
//! file.

use fastrand::Rng;
use rushlight_media::{Baud, Image, Program, Signal, apple, cas, cmd, system, wav};

fn random_program(rng: &mut Rng) -> Program {
    let length = rng.choice([1, 253, 254, 255, 256, 257, 700]).unwrap();
    let mut bytes = vec![rng.choice([0x00, 0x55, 0xFF]).unwrap(); length];
    rng.fill(&mut bytes[length / 2..]);
    Program::new(rng.u16(0x4300..0x7000), &bytes, rng.u16(..))
}

fn cas_file(program: &Program, baud: Baud) -> Vec<u8> {
    cas::write(&system::write("GAME1", program).unwrap(), baud)
}

fn complaint(file: &[u8]) -> String {
    Image::read(file).unwrap_err().to_string()
}

#[test]
fn system_records_are_laid_out_as_the_rom_reads_them() {
    let program = system::self_starting(Program::new(0x4300, &[1, 2], 0x4301));
    let expected =
        b"\x55AB    \x3C\x02\x00\x43\x01\x02\x46\x3C\x03\xE2\x41\xC3\x01\x43\x2A\x78\x01\x43";
    assert_eq!(system::write("AB", &program).unwrap(), expected);
    assert_eq!(system::self_start(&program), Some(0x4301));
    assert!(system::write("AxE", &program).is_err());
}

#[test]
fn zeros_between_system_records_are_skipped_but_a_spoiled_marker_is_not() {
    let tape = |marker: u8| {
        let block = [marker, 0x02, 0x00, 0x43, 0x01, 0x02, 0x46];
        cas::write(&[&b"\x55AB    \0\0"[..], &block, b"\0\x78\x01\x43"].concat(), Baud::Low)
    };
    assert_eq!(Image::read(&tape(0x3C)).unwrap().program(), &Program::new(0x4300, &[1, 2], 0x4301));
    assert!(complaint(&tape(0x3D)).contains("nothing can be read from block 1 on"));
}

#[test]
fn trs80_tapes_come_back_from_cas_and_wav() {
    let mut rng = Rng::with_seed(1);
    for baud in [Baud::Low, Baud::High].repeat(6) {
        let written = system::self_starting(random_program(&mut rng));
        let file = cas_file(&written, baud);
        for file in [wav::write(&cas::signal(&file, baud)), file] {
            let Image::Trs80Tape { name, baud: found, program, .. } = Image::read(&file).unwrap()
            else {
                panic!("not taken for a TRS-80 tape");
            };
            assert_eq!((name.as_str(), found, &program), ("GAME1", baud, &written));
        }
    }
}

#[test]
fn cmd_files_come_back() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..50 {
        let program = random_program(&mut rng);
        let named = [b"\x05\x02AB".as_slice(), &cmd::write(&program)].concat();
        assert_eq!(Image::read(&named).unwrap().program(), &program);
    }
}

#[test]
fn apple_tapes_come_back() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..6 {
        let Program { blocks, entry } = random_program(&mut rng);
        let signal = apple::write(apple::CODE_ADDRESS, &blocks[0].bytes, entry).unwrap();
        let contents = [apple::call_line(entry), blocks[0].bytes.clone()].concat();
        let image = Image::read(&wav::write(&signal)).unwrap();
        assert_eq!(image.program(), &Program::new(apple::LOAD_ADDRESS, &contents, entry));
    }
}

#[test]
fn bad_files_get_their_cause() {
    let program = Program::new(0x4300, &[7; 600], 0x4300);
    let mut tape = cas_file(&program, Baud::Low);
    assert_eq!(complaint(b""), "the file is empty");
    assert!(complaint(b"go north\n").contains("not a tape"));
    assert!(complaint(b"\x1F\x8B\x08 a gzip file").contains("not a tape"));
    assert_eq!(complaint(&tape[..100]), "the tape is cut off in its leader");
    assert_eq!(complaint(&tape[..600]), "the tape is cut off in block 2");
    assert_eq!(complaint(&cmd::write(&program)[..300]), "the /CMD file is cut off in record 2");
    assert!(complaint(&cas::write(&[0xD3; 9], Baud::Low)).contains("BASIC"));
    assert_eq!(complaint(&wav::write(&Signal::default())), "the WAV file is silent");
    tape[600] ^= 1;
    assert!(complaint(&tape).contains("block 2, for address 4400, has a bad checksum"));

    let apple = apple::write(0x0900, &[7; 600], 0x0901).unwrap();
    assert_eq!(complaint(&wav::write(&apple)[..50_000]), "the WAV file is cut off");
    let mut short = Signal::default();
    for stretch in &apple.stretches()[..apple.stretches().len() - 100] {
        short.push(stretch.level, stretch.microseconds);
    }
    assert!(complaint(&wav::write(&short)).contains("cut off or drops out in record 2, at 0:2"));
}

#[test]
fn every_cut_is_refused() {
    let program = Program::new(0x4300, &[7; 300], 0x4300);
    for file in [cas_file(&program, Baud::Low), cmd::write(&program)] {
        for length in 0..file.len() {
            assert!(!complaint(&file[..length]).contains('\n'));
        }
    }
}
