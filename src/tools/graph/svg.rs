//! Draws a graph as one sheet: a title, a legend, the panels, and the rows of lone scripts.

use serde::Serialize;

use super::layout::{self, Arrow, Block, LINE_HEIGHT, NAME_SIZE, NOTE_SIZE, Panel};
use super::{Graph, Line, Role};
use crate::tools::markup::Escaped;

const PAPER: &str = "#faf6ec";
const INK: &str = "#5b5145";
const RULE: &str = "#ddd2bb";
const MARGIN: f64 = 44.0;
const GAP: f64 = 16.0;
/// Between a panel's edge and what is in it.
const PADDING: f64 = 20.0;
const NARROWEST: f64 = 1000.0;

#[derive(Serialize)]
pub(crate) struct Picture {
    pub svg: String,
    size: [f64; 2],
    scripts: Vec<Spot>,
}

/// Where a script is drawn, for the workbench to lay a button over it.
#[derive(Serialize)]
struct Spot {
    name: String,
    middle: [f64; 2],
    size: [f64; 2],
}

struct Sheet<'g> {
    graph: &'g Graph,
    width: f64,
    /// Where the next thing goes, and the bottom of its row so far.
    at: [f64; 2],
    bottom: f64,
    body: String,
    scripts: Vec<Spot>,
}

pub(crate) fn picture(graph: &Graph, title: &str) -> Picture {
    let mut arrangement = layout::arrange(graph);
    let panels = arrangement
        .panels
        .iter()
        .map(|panel| panel.size.map(|side| side + 2.0 * PADDING));
    let blocks = arrangement
        .rows
        .iter()
        .flat_map(|(_, blocks)| blocks)
        .map(|block| block.size);
    let sizes: Vec<[f64; 2]> = panels.chain(blocks).collect();
    let area: f64 = sizes
        .iter()
        .map(|[width, height]| (width + GAP) * (height + GAP))
        .sum();
    let widest = sizes
        .iter()
        .map(|[width, _]| *width)
        .fold(NARROWEST, f64::max);
    let mut sheet = Sheet {
        graph,
        width: widest.max((1.5 * area).sqrt()),
        at: [0.0; 2],
        bottom: 0.0,
        body: String::new(),
        scripts: Vec::new(),
    };
    sheet.heading(title, 30.0);
    sheet.legend();
    // The first panel holds the start. The rest pack best by height.
    if let [_, rest @ ..] = &mut arrangement.panels[..] {
        rest.sort_by(|a, b| b.size[1].total_cmp(&a.size[1]));
    }
    sheet.panels(arrangement.panels);
    for (heading, blocks) in arrangement.rows {
        sheet.heading(heading, 17.0);
        for mut block in blocks {
            let corner = sheet.room_for(block.size);
            block.middle = block.size.map(|side| side / 2.0);
            sheet.block(&block, corner);
        }
    }
    let [width, height] = [sheet.width, sheet.bottom].map(|side| (side + 2.0 * MARGIN).ceil());
    Picture {
        svg: format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Georgia, 'Noto Serif', serif">
<title>{}</title>
<marker id="head" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 1L10 5L0 9Z" fill="{INK}"/></marker>
<rect width="{width}" height="{height}" fill="{PAPER}"/>
{}</svg>
"#,
            Escaped(title),
            sheet.body
        ),
        size: [width, height],
        scripts: sheet.scripts,
    }
}

impl Sheet<'_> {
    /// Gives the top left corner of the next place of this size, on a new row if need be.
    fn room_for(&mut self, [width, height]: [f64; 2]) -> [f64; 2] {
        if self.at[0] + width > self.width {
            self.new_row(GAP);
        }
        let corner = self.at.map(|side| side + MARGIN);
        self.at[0] += width + GAP;
        self.bottom = self.bottom.max(self.at[1] + height);
        corner
    }

    fn new_row(&mut self, gap: f64) {
        self.at = [0.0, self.bottom + gap * f64::from(self.bottom > 0.0)];
    }

    fn heading(&mut self, text: &str, size: f64) {
        self.new_row(2.0 * GAP);
        let [x, y] = self.room_for([self.width, size]);
        let y = y + 0.85 * size;
        self.body += &format!(
            "<text x=\"{x}\" y=\"{y:.0}\" font-size=\"{size}\" fill=\"#2b2520\">{}</text>\n",
            Escaped(text)
        );
    }

    fn legend(&mut self) {
        let label = |x: f64, y: f64, text: &str| {
            format!(
                "<text x=\"{x:.0}\" y=\"{:.0}\" font-size=\"12\" fill=\"{INK}\">{text}</text>\n",
                y + 12.0
            )
        };
        for (role, text, fill, _) in Role::LOOKS {
            if self.graph.nodes.values().any(|node| node.role == role) {
                let [x, y] = self.room_for([26.0 + 6.2 * text.len() as f64, 16.0]);
                self.body += &format!(
                    r#"<rect x="{x:.0}" y="{y:.0}" width="18" height="15" rx="4" fill="{fill}" stroke="{INK}" stroke-opacity=".4"/>"#
                );
                self.body += &label(x + 24.0, y, text);
            }
        }
        for (line, text) in [
            (Line::Goto, "goto"),
            (Line::Trigger, "trigger"),
            (Line::Call, "call"),
        ] {
            let [x, y] = self.room_for([44.0 + 6.2 * text.len() as f64, 16.0]);
            self.body += &stroke(&format!("M{x:.0} {:.0}h34", y + 8.0), line);
            self.body += &label(x + 40.0, y, text);
        }
        self.new_row(1.5 * GAP);
    }

    /// Each goes as high on the sheet as there is room, so that small ones fill the gaps.
    fn panels(&mut self, panels: Vec<Panel>) {
        let mut taken: Vec<([f64; 2], [f64; 2])> = Vec::new();
        let mut corners = vec![self.at];
        for panel in panels {
            let size = panel.size.map(|side| side + 2.0 * PADDING);
            let is_free = |corner: &&[f64; 2]| {
                let overlaps = |(from, to): &([f64; 2], [f64; 2])| {
                    (0..2).all(|axis| {
                        corner[axis] < to[axis] && from[axis] < corner[axis] + size[axis] + GAP
                    })
                };
                corner[0] + size[0] <= self.width && !taken.iter().rev().any(overlaps)
            };
            let corner = corners
                .iter()
                .find(is_free)
                .copied()
                .unwrap_or([0.0, self.bottom + GAP]);
            let beyond = [0, 1].map(|axis| corner[axis] + size[axis] + GAP);
            taken.push((corner, beyond));
            corners.retain(|other| *other != corner);
            corners.extend([[beyond[0], corner[1]], [corner[0], beyond[1]]]);
            corners.sort_by(|a, b| a[1].total_cmp(&b[1]).then(a[0].total_cmp(&b[0])));
            // Gaps far above have been tried by every panel since.
            corners.drain(..corners.len().saturating_sub(200));
            self.bottom = self.bottom.max(corner[1] + size[1]);
            self.panel(&panel, corner.map(|side| side + MARGIN), size);
        }
    }

    fn panel(&mut self, panel: &Panel, [x, y]: [f64; 2], [width, height]: [f64; 2]) {
        self.body += &format!(
            "<rect x=\"{x:.0}\" y=\"{y:.0}\" width=\"{width:.0}\" height=\"{height:.0}\" rx=\"10\" fill=\"none\" stroke=\"{RULE}\"/>\n"
        );
        let origin = [x + PADDING, y + PADDING];
        for arrow in &panel.arrows {
            self.body += &stroke(&curve(arrow, origin), arrow.line);
        }
        for arrow in panel.arrows.iter().filter(|arrow| !arrow.label.is_empty()) {
            let [width, height] = layout::size_of(&arrow.label, NOTE_SIZE);
            let [x, y] = [0, 1].map(|axis| origin[axis] + arrow.label_at[axis]);
            let top = y - height / 2.0;
            self.body += &format!(
                r#"<rect x="{:.0}" y="{top:.0}" width="{width:.0}" height="{height:.0}" rx="5" fill="{PAPER}"/>"#,
                x - width / 2.0
            );
            self.lines(&arrow.label, [x, top], NOTE_SIZE, INK);
        }
        for block in &panel.boxes {
            self.block(block, origin);
        }
    }

    fn block(&mut self, block: &Block, origin: [f64; 2]) {
        let node = &self.graph.nodes[&block.id];
        let [fill, ink] = if block.is_elsewhere {
            [PAPER, INK]
        } else {
            node.role.colours()
        };
        let middle = [0, 1].map(|axis| origin[axis] + block.middle[axis]);
        let [width, height] = block.size;
        let [x, y] = [middle[0] - width / 2.0, middle[1] - height / 2.0];
        let radius = if matches!(node.role, Role::Start | Role::Ending) {
            17
        } else {
            6
        };
        self.body += &format!(
            r#"<g><title>{}</title><rect x="{x:.0}" y="{y:.0}" width="{width:.0}" height="{height:.0}" rx="{radius}" fill="{fill}" stroke="{INK}" stroke-opacity=".4"/>"#,
            Escaped(format!("{} {}", node.name, node.note).trim_end())
        );
        self.lines(&block.name, [middle[0], y + 8.0], NAME_SIZE, ink);
        let below = y + 8.0 + layout::size_of(&block.name, NAME_SIZE)[1];
        self.lines(&block.note, [middle[0], below], NOTE_SIZE, ink);
        self.body += "</g>\n";
        if !block.is_elsewhere {
            let name = node.name.clone();
            self.scripts.push(Spot {
                name,
                middle,
                size: block.size,
            });
        }
    }

    /// Centred below a point.
    fn lines(&mut self, lines: &[String], [x, top]: [f64; 2], size: f64, ink: &str) {
        for (row, line) in lines.iter().enumerate() {
            let y = top + (row as f64 * LINE_HEIGHT + 1.0) * size;
            self.body += &format!(
                r#"<text x="{x:.0}" y="{y:.0}" font-size="{size}" text-anchor="middle" fill="{ink}">{}</text>"#,
                Escaped(line)
            );
        }
    }
}

fn stroke(path: &str, line: Line) -> String {
    let dashes = match line {
        Line::Goto => "none",
        Line::Trigger => "7 4",
        Line::Call => "1.5 3.5",
    };
    format!(
        "<path d=\"{path}\" fill=\"none\" stroke=\"{INK}\" stroke-width=\"1.3\" stroke-dasharray=\"{dashes}\" marker-end=\"url(#head)\"/>\n"
    )
}

/// Goes through each point, and is level at those between its ends, where a label may stand.
fn curve(arrow: &Arrow, origin: [f64; 2]) -> String {
    let points: Vec<[f64; 2]> = arrow
        .points
        .iter()
        .map(|point| [0, 1].map(|axis| origin[axis] + point[axis]))
        .collect();
    let mut path = String::new();
    for (position, &[x, y]) in points.iter().enumerate() {
        let Some(&[last_x, last_y]) = position.checked_sub(1).map(|last| &points[last]) else {
            path += &format!("M{x:.0} {y:.0}");
            continue;
        };
        let halfway = (last_x + x) / 2.0;
        let leaving = if position == 1 {
            [last_x, last_y]
        } else {
            [halfway, last_y]
        };
        let coming = if position + 1 == points.len() {
            [halfway, (last_y + y) / 2.0]
        } else {
            [halfway, y]
        };
        path += &format!(
            "C{:.0} {:.0} {:.0} {:.0} {x:.0} {y:.0}",
            leaving[0], leaving[1], coming[0], coming[1]
        );
    }
    path
}
