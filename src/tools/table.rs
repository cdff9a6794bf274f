//! Lays rows out in columns.

use unicode_width::UnicodeWidthStr;

pub(super) fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let mut rows: Vec<[String; N]> =
        rows.into_iter().map(|row| row.map(|cell| cell.replace(['\n', '\t'], " "))).collect();
    rows.insert(0, headings.map(str::to_owned));
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or_default());
    rows.insert(1, widths.map(|width| "─".repeat(width)));
    let line = |row: &[String; N]| {
        let cells =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.width())));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
