//! A folder's source files as nested rectangles: area for lines, colour for risk.

use almanac_engine::phrase::{clip, counted};
use almanac_engine::target::Place;
use almanac_format::graph::FileId;
use almanac_insight::Evidence;
use almanac_insight::overview::{Part, children, lines};
use almanac_insight::risk::Scores;
use almanac_tools::html::blocks::{empty, number};
use almanac_tools::html::history::{RISK_BANDS, risk_class};
use almanac_tools::html::{Links, address};
use anyhow::Result;
use maud::{Markup, html};

use super::squarify::{Rectangle, squarify};

/// In the picture's units, which are about pixels.
const WIDTH: f64 = 1280.0;
const LABEL_HEIGHT: f64 = 18.0;
const LABEL_INDENT: f64 = 5.0;
const LETTER_WIDTH: f64 = 6.7;
/// A label cut shorter than this says nothing.
const MIN_LETTERS: usize = 5;
const FOLDER_MARGIN: f64 = 3.0;
/// A folder with a shorter side is one cell, which also bounds how many cells there are.
const MIN_OPEN_SIDE: f64 = 64.0;

/// `route` is the view in which a click on a folder opens it.
pub(crate) fn treemap(
    evidence: &Evidence,
    links: Links,
    place: &Place,
    route: &'static str,
    height: f64,
) -> Result<Markup> {
    let files = evidence.main_files(place);
    let (Place::Folder { prefix, .. }, false) = (place, files.is_empty()) else {
        return Ok(empty("There is no folder of source files here to draw."));
    };
    let map = Map { evidence, scores: &*Scores::of(evidence)?, links, route };
    let whole = Rectangle { x: 0.0, y: 0.0, width: WIDTH, height };
    Ok(html! {
        figure.treemap {
            svg viewBox={ "0 0 " (WIDTH) " " (height) } role="group" aria-label="Source files by \
                size and risk" {
                (map.contents(Part { path: prefix, files: &files }, whole, true))
            }
            figcaption.legend {
                @for band in 0..RISK_BANDS {
                    @let [from, to] = [band, band + 1].map(|edge| edge as f64 / RISK_BANDS as f64);
                    span { i class={ "risk-" (band) } {} (format!("{from:.1}–{to:.1}")) }
                }
            }
        }
    })
}

struct Map<'a> {
    evidence: &'a Evidence<'a>,
    scores: &'a Scores,
    links: Links<'a>,
    route: &'static str,
}

impl<'a> Map<'a> {
    /// Only the outermost cells are tab stops: there may be thousands within them.
    fn contents(&self, folder: Part<'a>, space: Rectangle, is_outermost: bool) -> Markup {
        let parts =
            children(self.evidence, folder).into_iter().map(|part| self.through_lone_folders(part));
        let mut parts: Vec<_> =
            parts.map(|part| (lines(self.evidence, part.files).max(1) as f64, part)).collect();
        parts.sort_by(|one, other| other.0.total_cmp(&one.0));
        let pieces = squarify(&parts.iter().map(|&(weight, _)| weight).collect::<Vec<_>>(), space);
        html! {
            @for (&(_, part), piece) in parts.iter().zip(pieces) {
                (self.cell(part, &part.path[folder.path.len()..], piece, is_outermost))
            }
        }
    }

    /// `src/` with nothing in it but `app/` is drawn as `src/app/`.
    fn through_lone_folders(&self, mut part: Part<'a>) -> Part<'a> {
        while part.path.ends_with('/')
            && let [only] = children(self.evidence, part)[..]
            && only.path.ends_with('/')
            && only.path != part.path
        {
            part = only;
        }
        part
    }

    fn cell(&self, part: Part<'a>, name: &str, piece: Rectangle, is_tab_stop: bool) -> Markup {
        let is_folder = part.path.ends_with('/');
        let is_open = is_folder && piece.width.min(piece.height) >= MIN_OPEN_SIDE;
        let risk = self.mean_risk(part.files);
        let size = number(lines(self.evidence, part.files));
        let (target, facts) = if is_folder {
            let files = counted(part.files.len(), "file");
            (
                Some(address(self.route, &[("path", part.path)])),
                format!("{files}, {size} lines, mean risk {risk:.2}"),
            )
        } else {
            (self.links.to_code(part.path), format!("{size} lines, risk {risk:.2}"))
        };
        let shape = piece.inset(0.5, 0.5);
        let round = |length: f64| format!("{length:.1}");
        html! {
            a href=[target] class=(if is_open { "folder".into() } else { risk_class(risk) })
                tabindex=[(!is_tab_stop).then_some(-1)] {
                title { (part.path) "\n" (facts) }
                rect x=(round(shape.x)) y=(round(shape.y)) width=(round(shape.width)) height=(round(shape.height)) {}
                @if let Some(label) = label(name, piece) {
                    text x=(round(piece.x + LABEL_INDENT)) y=(round(piece.y + LABEL_HEIGHT - LABEL_INDENT)) { (label) }
                }
            }
            @if is_open { (self.contents(part, piece.inset(LABEL_HEIGHT, FOLDER_MARGIN), false)) }
        }
    }

    /// Weighted by lines, so that a folder has the colour which its files would blur into.
    fn mean_risk(&self, files: &[FileId]) -> f64 {
        let weight = |file: FileId| f64::from(self.evidence.graph.files.lines.get(file).max(1));
        let total: f64 = files.iter().map(|&file| weight(file)).sum();
        files.iter().map(|&file| weight(file) * self.scores.score(file)).sum::<f64>() / total
    }
}

fn label(name: &str, piece: Rectangle) -> Option<String> {
    let room = ((piece.width - 1.5 * LABEL_INDENT) / LETTER_WIDTH) as usize;
    let length = name.chars().count();
    let fits = piece.height >= LABEL_HEIGHT && room >= length.min(MIN_LETTERS + 1);
    fits.then(|| clip(name, if length <= room { room } else { room - 1 }).into_owned())
}
