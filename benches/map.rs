//! Loads a painted map of 2,000 by 2,000 pixels with 120 zones, beside only decoding its picture.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "it times things"
)]

mod measuring;

use measuring::best_time;

use thorp::{File, Game, Options, Playthrough};

const SIDE: usize = 2000;
const ZONES: usize = 120;

fn main() {
    let zones = (0..ZONES).map(|zone| format!("[zone.zone{zone}]\ncolor = {:?}\n", color(zone)));
    let world = format!("[map]\nzones = 'zones.png'\n{}", zones.collect::<String>());
    let picture = paint();
    let decoding = best_time(15, || {
        let mut reader = png::Decoder::new(std::io::Cursor::new(&picture))
            .read_info()
            .expect("a picture");
        let mut pixels = vec![0; reader.output_buffer_size().expect("a size")];
        reader.next_frame(&mut pixels).expect("a frame");
    });
    let loading = best_time(15, || {
        let game = Game::load([
            File::new("world.toml", &*world),
            File::new("zones.png", &*picture),
        ])
        .expect("the game loads");
        Playthrough::open(&game, Options::default()).expect("the world opens");
    });
    println!(
        "Decoding takes {:.1} ms, and loading the game {:.1} ms: {:.1} times as long.",
        decoding * 1e3,
        loading * 1e3,
        loading / decoding
    );
}

fn color(zone: usize) -> [u8; 3] {
    [zone * 2, zone * 37 % 128 * 2, zone * 91 % 128 * 2].map(|channel| channel as u8)
}

/// Wavy zones, with a soft edge of no listed colour between them.
fn paint() -> Vec<u8> {
    let zone = |x: usize, y: usize| {
        let wave = |along: usize, across: usize| {
            (along as f64 + 40.0 * (across as f64 / 70.0).sin()).clamp(0.0, SIDE as f64 - 1.0)
                as usize
        };
        wave(y, x) * 10 / SIDE * 12 + wave(x, y) * 12 / SIDE
    };
    let pixel = |x, y| {
        if zone(x, y) == zone(x + 1, y + 1) {
            color(zone(x, y))
        } else {
            [127; 3]
        }
    };
    let pixels: Vec<u8> = (0..SIDE)
        .flat_map(|y| (0..SIDE).flat_map(move |x| pixel(x, y)))
        .collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIDE as u32, SIDE as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels))
        .expect("writing to memory");
    file
}
