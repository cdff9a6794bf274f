//! Lays rows out in columns.

use unicode_width::UnicodeWidthStr;

pub(super) fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut rows: Vec<[String; N]> = rows
        .into_iter()
        .map(|row| row.map(|cell| cell.replace(['\n', '\t'], " ")))
        .collect();
    rows.insert(0, headings.map(str::to_owned));
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or_default()
    });
    // A long last column may wrap on a terminal, and its rule should not.
    let rule = |column: usize| {
        "─".repeat(if column + 1 == N {
            headings[column].width()
        } else {
            widths[column]
        })
    };
    rows.insert(1, std::array::from_fn(rule));
    let line = |row: &[String; N]| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.width())));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
