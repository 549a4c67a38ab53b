//! Draws a view as pixels: a 4:3 tube in a dark case, with the key help below it.

use anyhow::Result;
use rushlight_emulator::{Cell, HIRES_SIZE};
use rushlight_roms::Font;

use super::phosphor::{Dots, Span, shine};
use super::{HELP_COLUMNS, View, is_inverse};

/// The measures below are for a picture of this size, where a TRS-80's dot is 2 by 3 pixels.
pub const USUAL_SIZE: (usize, usize) = (848, 704);
const GLASS: Area = Area { left: 12.0, top: 12.0, width: 824.0, height: 620.0 };
const GLASS_CORNER: f32 = 24.0;
const RASTER: Area = Area { left: 40.0, top: 34.0, width: 768.0, height: 576.0 };
const HELP: Area = Area { left: 40.0, top: 645.0, width: 768.0, height: 48.0 };

/// Colours from no light to the brightest, which bleaches toward white.
type Ramp = [[u8; 3]; 3];
const WHITE_PHOSPHOR: Ramp = [[9, 12, 18], [190, 212, 255], [240, 246, 255]];
const GREEN_PHOSPHOR: Ramp = [[6, 14, 9], [56, 232, 104], [150, 255, 170]];
const LETTERING: Ramp = [[36, 35, 34], [140, 136, 128], [150, 146, 138]];
/// The light that the last colour of a ramp stands for. The middle one stands for 1.
const BRIGHTEST: f32 = 1.4;
const SHADES: usize = 128;

#[derive(Clone, Copy)]
struct Area {
    left: f32,
    top: f32,
    width: f32,
    height: f32,
}

pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// Row by row, as `0x00RRGGBB`.
    pub pixels: Vec<u32>,
}

impl Picture {
    pub fn draw(view: &View, is_flash_on: bool, (width, height): (usize, usize)) -> Picture {
        let scale = (width as f32 / USUAL_SIZE.0 as f32).min(height as f32 / USUAL_SIZE.1 as f32);
        let margin = |pixels: usize, usual: usize| (pixels as f32 - usual as f32 * scale) / 2.0;
        let place = |area: Area| Area {
            left: (margin(width, USUAL_SIZE.0) + area.left * scale).round(),
            top: (margin(height, USUAL_SIZE.1) + area.top * scale).round(),
            width: area.width * scale,
            height: area.height * scale,
        };
        let (font, phosphor) = match view.model.is_apple() {
            true => (Font::APPLE2, GREEN_PHOSPHOR),
            false => (Font::TRS80, WHITE_PHOSPHOR),
        };
        let screen = match view.screen.dots.clone() {
            Some(lit) => Dots { width: HIRES_SIZE.0, height: HIRES_SIZE.1, lit },
            None => dots(&view.screen.cells, view.screen.columns, font, is_flash_on),
        };
        let help = view.help().map(|line| format!("{line:HELP_COLUMNS$.HELP_COLUMNS$}")).concat();
        let help = Vec::from_iter(help.chars().map(Cell::Character));
        let help = dots(&help, HELP_COLUMNS, Font::TRS80, false);

        let mut picture =
            Picture { width, height, pixels: vec![shade(LETTERING, 0.0); width * height] };
        picture.light(&screen, place(RASTER), place(GLASS), GLASS_CORNER * scale, phosphor);
        picture.light(&help, place(HELP), place(HELP), 0.0, LETTERING);
        picture
    }

    /// Spreads the dots over `raster`, and paints as much as `glass` covers.
    fn light(&mut self, dots: &Dots, raster: Area, glass: Area, corner: f32, ramp: Ramp) {
        let (left, top) = (glass.left as usize, glass.top as usize);
        let width = (glass.width as usize).min(self.width.saturating_sub(left));
        let height = (glass.height as usize).min(self.height.saturating_sub(top));
        if width == 0 {
            return;
        }
        let across = Span { pixels: width, start: raster.left - glass.left, length: raster.width };
        let down = Span { pixels: height, start: raster.top - glass.top, length: raster.height };
        let step = BRIGHTEST / SHADES as f32;
        let shades = Vec::from_iter((0..=SHADES).map(|index| shade(ramp, index as f32 * step)));
        for (row, levels) in shine(dots, across, down).chunks(width).enumerate() {
            let into_corner = (corner - row.min(height - 1 - row) as f32 - 0.5).max(0.0);
            let inset =
                (corner - (corner * corner - into_corner * into_corner).sqrt()).round() as usize;
            let pixels = &mut self.pixels[(top + row) * self.width + left..][..width];
            for column in inset..width.saturating_sub(inset) {
                pixels[column] = shades[((levels[column] / step) as usize).min(SHADES)];
            }
        }
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let colours = self.pixels.iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1));
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&colours.collect::<Vec<_>>())?;
        writer.finish()?;
        Ok(file)
    }
}

fn shade([dark, lit, brightest]: Ramp, light: f32) -> u32 {
    let (from, to, share) = match light <= 1.0 {
        true => (dark, lit, light),
        false => (lit, brightest, (light - 1.0) / (BRIGHTEST - 1.0)),
    };
    let mix = |index: usize| {
        (f32::from(from[index]) * (1.0 - share) + f32::from(to[index]) * share) as u8
    };
    u32::from_be_bytes([0, mix(0), mix(1), mix(2)])
}

fn dots(cells: &[Cell], columns: usize, font: Font, is_flash_on: bool) -> Dots {
    let (width, height) = (columns * font.width, cells.len() / columns * font.height);
    let mut lit = vec![false; width * height];
    for (index, &cell) in cells.iter().enumerate() {
        let corner = index / columns * font.height * width + index % columns * font.width;
        let glyph = font.rows(cell.character());
        for (row, bits) in glyph.into_iter().enumerate() {
            for column in 0..font.width {
                lit[corner + row * width + column] = match cell {
                    Cell::Blocks(blocks) => {
                        blocks >> (2 * (3 * row / font.height) + 2 * column / font.width) & 1 == 1
                    }
                    _ => (bits >> column & 1 == 1) != is_inverse(cell, is_flash_on),
                };
            }
        }
    }
    Dots { width, height, lit }
}

#[cfg(test)]
mod tests {
    use rushlight_emulator::{Model, Screen};

    use super::*;

    fn filled(model: Model, cell: Cell) -> View {
        let (columns, rows) = (model.columns(), model.rows());
        let screen = Screen { columns, rows, cells: vec![cell; columns * rows], dots: None };
        View { screen, model, notice: "é".repeat(100) }
    }

    #[test]
    fn the_raster_is_four_by_three_in_a_window_of_any_shape() {
        for model in [Model::Trs80Model1, Model::Apple2Plus] {
            for size in [USUAL_SIZE, (1500, 500), (500, 900)] {
                let picture = Picture::draw(&filled(model, Cell::Inverse(' ')), false, size);
                let is_bright = |pixel: &&u32| pixel.to_be_bytes()[2] > 160;
                let width =
                    picture.pixels[size.1 / 2 * size.0..][..size.0].iter().filter(is_bright);
                let height = picture.pixels[size.0 / 2..].iter().step_by(size.0).filter(is_bright);
                let ratio = width.count() as f32 / height.count() as f32;
                assert!((ratio - 4.0 / 3.0).abs() < 0.02, "{model} at {size:?}: {ratio}");
            }
        }
    }

    #[test]
    fn a_tiny_window_is_filled() {
        for size in [(0, 0), (1, 1), (2, 300), (300, 2), (37, 31)] {
            let picture = Picture::draw(&filled(Model::Apple2e, Cell::Flashing('x')), true, size);
            assert_eq!(picture.pixels.len(), size.0 * size.1);
        }
    }

    #[test]
    fn each_bit_of_a_graphics_cell_lights_its_own_sixth() {
        for bit in 0..6 {
            let Dots { lit, .. } = dots(&[Cell::Blocks(1 << bit)], 1, Font::TRS80, false);
            assert_eq!(lit.iter().position(|&dot| dot), Some(bit / 2 * 24 + bit % 2 * 3));
            assert_eq!(lit.iter().filter(|&&dot| dot).count(), 12);
        }
    }
}
