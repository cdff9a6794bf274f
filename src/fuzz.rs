//! For the fuzz targets alone, and no part of the API.

use crate::base::{Faults, Limit, Limits, Names, Sources};
use crate::syntax::SourceReader;

/// Whether a `.osl` or `.dat` file is free of errors of syntax. Loading a game would tell too, but
/// it compiles the base catalogue each time, which takes far longer than reading a short file.
pub fn parses(path: &str, bytes: &[u8]) -> bool {
    let limits = Limits::default();
    let mut sources = Sources::default();
    let Ok(file) = sources.decode(path, bytes, (&limits, Limit::SourceBytes), |text| text) else {
        return false;
    };
    let mut names = Names::default();
    let mut faults = Faults::default();
    let reader = SourceReader::new(&sources, file, &mut names, &limits, &mut faults);
    if path.ends_with(".dat") {
        reader.catalogue_file();
    } else {
        reader.script_file();
    }
    faults.finish(&sources).is_ok()
}
