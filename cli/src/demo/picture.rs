//! Temperatures as a PNG.

use std::io::Write;

use super::plate::{COLDEST, HOTTEST, Plate};

/// Evenly spaced from cold to hot, each lighter than the last.
const COLOURS: [[f32; 3]; 5] = [
    [8.0, 8.0, 40.0],
    [90.0, 20.0, 120.0],
    [200.0, 55.0, 70.0],
    [250.0, 150.0, 20.0],
    [255.0, 250.0, 200.0],
];

fn colour(temperature: f32) -> [u8; 3] {
    let share = ((temperature - COLDEST) / (HOTTEST - COLDEST)).clamp(0.0, 1.0);
    let position = share * (COLOURS.len() - 1) as f32;
    let index = (position as usize).min(COLOURS.len() - 2);
    let (from, to, blend) = (COLOURS[index], COLOURS[index + 1], position - index as f32);
    std::array::from_fn(|channel| (from[channel] + (to[channel] - from[channel]) * blend) as u8)
}

/// Writes a pixel for each cell inside the walls.
pub fn write(file: impl Write, plate: Plate, cells: &[f32]) -> anyhow::Result<()> {
    let rows = cells.chunks(plate.width()).skip(1).take(plate.size);
    let pixels: Vec<u8> =
        rows.flat_map(|row| &row[1..=plate.size]).flat_map(|&cell| colour(cell)).collect();
    let mut encoder = png::Encoder::new(file, plate.size as u32, plate.size as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}
