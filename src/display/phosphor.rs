//! Turns dots into the light of a monochrome tube: a sharp beam with scan lines, and a faint glow.
//!
//! Both are separable, so each is one pass along the rows and one down the columns.

use std::ops::Range;

/// How far the glow spreads, as a share of the tube's width.
const GLOW_RADIUS: f32 = 0.006;
const GLOW_STRENGTH: f32 = 0.32;
/// The share of a scan line that the beam lights fully, and the light in the rest of it.
const BEAM_HEIGHT: f32 = 2.0 / 3.0;
const BETWEEN_LINES: f32 = 0.55;
/// With fewer pixels to a scan line than this, the gaps would show as uneven bands.
const PIXELS_FOR_SCAN_LINES: f32 = 2.5;

/// What the video circuit sends to the tube, row by row.
pub struct Dots {
    pub width: usize,
    pub height: usize,
    pub lit: Vec<bool>,
}

/// Where the dots fall along one axis of the picture, in pixels.
#[derive(Clone, Copy)]
pub struct Span {
    pub pixels: usize,
    pub start: f32,
    pub length: f32,
}

/// For each pixel along an axis, the dots that light it and by how much.
type Weights = Vec<Vec<(usize, f32)>>;

/// The light at each pixel, row by row. A lit dot is about 1.
pub fn shine(dots: &Dots, across: Span, down: Span) -> Vec<f32> {
    let mut light = vec![0.0; across.pixels * down.pixels];
    let has_scan_lines = down.length / dots.height as f32 >= PIXELS_FOR_SCAN_LINES;
    let gap = if has_scan_lines { BETWEEN_LINES } else { 1.0 };
    let columns = weights(dots.width, across, 0.0, |pixel| overlap(&pixel, 0.0..1.0));
    let rows = weights(dots.height, down, 0.0, |pixel| {
        overlap(&pixel, 0.0..BEAM_HEIGHT) + gap * overlap(&pixel, BEAM_HEIGHT..1.0)
    });
    add_light(&mut light, dots, &columns, &rows, 1.0);

    let radius = GLOW_RADIUS * across.length;
    let (columns, rows) = (glow(dots.width, across, radius), glow(dots.height, down, radius));
    add_light(&mut light, dots, &columns, &rows, GLOW_STRENGTH);
    light
}

/// `share` is given a pixel's extent, measured in dots from the start of one dot. `reach` is how
/// many dots away a pixel can be and still be lit.
fn weights(dots: usize, span: Span, reach: f32, share: impl Fn(Range<f32>) -> f32) -> Weights {
    let step = dots as f32 / span.length;
    let lighting = |pixel| {
        let start = (pixel as f32 - span.start) * step;
        let near = (start - reach) as usize..((start + step + reach).ceil() as usize).min(dots);
        near.map(|dot| (dot, share(start - dot as f32..start + step - dot as f32))).collect()
    };
    (0..span.pixels).map(lighting).collect()
}

fn overlap(pixel: &Range<f32>, beam: Range<f32>) -> f32 {
    (pixel.end.min(beam.end) - pixel.start.max(beam.start)).max(0.0) / (pixel.end - pixel.start)
}

fn glow(dots: usize, span: Span, radius: f32) -> Weights {
    let deviation = radius * dots as f32 / span.length;
    weights(dots, span, 3.0 * deviation, |pixel| {
        let distance = (pixel.start.midpoint(pixel.end) - 0.5) / deviation;
        (-distance * distance / 2.0).exp() / (deviation * std::f32::consts::TAU.sqrt())
    })
}

fn add_light(light: &mut [f32], dots: &Dots, columns: &Weights, rows: &Weights, strength: f32) {
    let spread = |line: &[bool]| -> Vec<f32> {
        if !line.contains(&true) {
            return Vec::new();
        }
        let lit = |near: &Vec<(usize, f32)>| {
            near.iter().filter(|(dot, _)| line[*dot]).map(|(_, weight)| weight).sum::<f32>()
        };
        columns.iter().map(|near| strength * lit(near)).collect()
    };
    let lines: Vec<Vec<f32>> = dots.lit.chunks(dots.width).map(spread).collect();
    for (row, near) in light.chunks_mut(columns.len()).zip(rows) {
        for &(line, weight) in near {
            for (pixel, level) in row.iter_mut().zip(&lines[line]) {
                *pixel += weight * level;
            }
        }
    }
}
