//! The pictures of a game's folder.

use std::borrow::Cow;
use std::io::Cursor;

use crate::base::{Fault, Limit, Limits, Outcome, fault};

/// Gives the bytes of a picture by its path in the game, or says why it cannot.
pub(crate) trait Pictures {
    fn bytes(&self, path: &str) -> Outcome<Cow<'_, [u8]>>;
}

pub(super) struct Pixels {
    pub width: usize,
    pub height: usize,
    /// Bytes to a pixel: grey, grey and alpha, colour, or colour and alpha.
    pub channels: usize,
    pub bytes: Vec<u8>,
}

pub(super) fn decode(path: &str, bytes: &[u8], limits: &Limits) -> Outcome<Pixels> {
    let damaged = |error: png::DecodingError| -> Fault {
        fault!("{path} cannot be read as a PNG picture: {error}"; "export it again as PNG")
    };
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    limits.check(Limit::PicturePixels, u64::from(width) * u64::from(height))?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    bytes.truncate(frame.buffer_size());
    if frame.bit_depth == png::BitDepth::Sixteen {
        bytes = bytes.as_chunks().0.iter().map(rounded).collect();
    }
    Ok(Pixels {
        width: frame.width as usize,
        height: frame.height as usize,
        channels: frame.color_type.samples(),
        bytes,
    })
}

/// The nearest sample of 8 bits. The library would cut off the low byte.
fn rounded(sample: &[u8; 2]) -> u8 {
    ((u32::from(u16::from_be_bytes(*sample)) + 128) / 257) as u8
}
