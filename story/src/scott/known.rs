//! Published games that need a quirk, known by their headers. Nothing else in a file tells.

use super::Quirks;
use super::file::Header;

pub fn quirks(header: &Header) -> Quirks {
    Quirks { no_fallback: NO_FALLBACK.contains(header), remove_lamp: REMOVE_LAMP.contains(header) }
}

const NO_FALLBACK: &[Header] = &[
    [65, 169, 69, 33, 6, 11, 13, 3, 125, 75, 3], // Adventureland
    [66, 177, 79, 26, 6, 1, 2, 3, 150, 88, 1],   // Pirate Adventure
    [53, 161, 64, 23, 7, 2, 0, 3, 10000, 81, 1], // Mission Impossible
    [65, 189, 89, 25, 9, 1, 0, 3, 15000, 99, 0], // Voodoo Castle
    [72, 219, 79, 22, 7, 1, 0, 3, 175, 88, 0],   // The Count
    [55, 223, 79, 35, 6, 1, 5, 4, 10000, 94, 22], // Strange Odyssey
    [74, 209, 89, 35, 6, 1, 0, 4, 500, 99, 0],   // Mystery Fun House
    [100, 229, 84, 27, 8, 3, 13, 3, 555, 88, 15], // Pyramid of Doom
    [77, 237, 119, 38, 7, 1, 13, 4, 175, 97, 15], // Ghost Town
    [58, 271, 84, 34, 6, 1, 0, 4, 1023, 99, 0],  // Savage Island I
    [48, 247, 79, 30, 6, 30, 0, 4, 150, 95, 0],  // Savage Island II
    [79, 253, 74, 37, 7, 4, 0, 4, 100, 82, 0],   // The Golden Voyage
    [75, 267, 109, 32, 10, 1, 13, 5, 3000, 79, 19], // Claymorgue Castle
    [71, 277, 104, 24, 10, 1, 13, 4, 1, 89, 13], // Return to Pirate's Isle
    [60, 266, 110, 35, 5, 1, 0, 4, 35, 95, 0],   // Buckaroo Banzai
    [65, 169, 69, 33, 6, 11, 13, 4, 125, 75, 3], // Adventureland, Italian
    [77, 237, 119, 38, 7, 1, 13, 5, 175, 97, 15], // Ghost Town, Italian
    [54, 261, 128, 20, 10, 1, 17, 5, 150, 99, 16], // The Hulk, Italian
    [66, 177, 79, 26, 7, 1, 2, 5, 200, 88, 1],   // Pirate Adventure, Italian
    [100, 229, 85, 27, 8, 3, 13, 5, 555, 88, 15], // Pyramid of Doom, Italian
    [72, 219, 79, 22, 8, 1, 0, 5, 175, 88, 0],   // The Count, Italian
    [65, 189, 89, 25, 9, 1, 0, 4, 15000, 99, 0], // Voodoo Castle, Italian
    [54, 261, 128, 20, 10, 1, 17, 4, 150, 99, 16], // The Hulk
    [72, 245, 124, 40, 12, 2, 18, 4, 150, 99, 37], // Spider-Man
    [65, 169, 69, 33, 6, 11, 3, 3, 125, 75, 3],  // Adventureland sampler
];

const REMOVE_LAMP: &[Header] = &[
    [48, 166, 78, 31, 6, 1, 0, 4, 200, 99, 0], // The Golden Baton
    [62, 164, 87, 44, 6, 43, 0, 4, 200, 73, 0], // The Time Machine
    [64, 150, 90, 52, 5, 1, 0, 4, 32767, 82, 0], // Arrow of Death I
    [90, 176, 82, 65, 9, 1, 0, 4, 400, 87, 0], // Arrow of Death II
    [90, 220, 145, 45, 6, 1, 0, 4, 200, 75, 0], // Escape from Pulsar 7
    [65, 165, 97, 36, 6, 1, 0, 4, 150, 72, 0], // Circus
    [65, 156, 79, 59, 6, 10, 10, 4, 200, 65, 54], // Feasibility Experiment
    [49, 201, 85, 40, 6, 1, 4, 4, 500, 99, 7], // The Wizard of Akyrz
    [59, 165, 130, 40, 6, 1, 0, 4, 200, 96, 0], // Perseus and Andromeda
    [73, 161, 85, 63, 5, 61, 0, 4, 500, 67, 0], // Ten Little Indians
    [57, 189, 105, 41, 6, 1, 0, 4, 250, 91, 0], // Waxworks
    [60, 151, 59, 33, 5, 11, 13, 3, 125, 71, 3], // Adventureland, BASIC
    [60, 151, 59, 33, 5, 1, 2, 3, 200, 71, 1], // Pirate Adventure, BASIC
];
