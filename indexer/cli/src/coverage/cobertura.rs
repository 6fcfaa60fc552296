//! Cobertura's XML, which coverage.py, Istanbul, gcovr and Coverlet write too.

use anyhow::{Context, Result, ensure};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::report::{FileReport, Report};

pub(super) fn read(text: &str) -> Result<Report> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut report = Report::default();
    let mut class: Option<(String, FileReport)> = None;
    let mut depth = 0_usize;
    let mut is_in_source = false;
    loop {
        let event = reader.read_event();
        match event.with_context(|| format!("bad XML at byte {}", reader.error_position()))? {
            Event::Start(tag) => {
                depth += 1;
                is_in_source = tag.local_name().into_inner() == "source";
                match (tag.local_name().into_inner(), &mut class) {
                    ("class", _) => {
                        class = attribute(&tag, "filename")?.map(|it| (it, FileReport::default()))
                    }
                    ("line", Some((path, file))) => {
                        let line = attribute(&tag, "number")?.and_then(|it| it.parse().ok());
                        let hits = attribute(&tag, "hits")?.and_then(|it| it.parse::<f64>().ok());
                        let (line, hits) = (line.zip(hits)).with_context(|| {
                            format!("a line of {path} lacks its number or hits")
                        })?;
                        file.note(line, line, hits > 0.0);
                    }
                    _ => {}
                }
            }
            Event::Text(root) if is_in_source => {
                report.roots.push(root.xml10_content().trim().into())
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                is_in_source = false;
                if let Some((path, file)) =
                    class.take_if(|_| tag.local_name().into_inner() == "class")
                {
                    report.file(&path).absorb(file);
                }
            }
            Event::Eof => break,
            _ => {}
        }
    }
    ensure!(depth == 0, "it is cut short: an element has no end");
    ensure!(
        !report.files.is_empty(),
        "it is XML, but has no class with a filename as Cobertura's has"
    );
    Ok(report)
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>> {
    let value = tag.try_get_attribute(name)?.map(|it| it.normalized_value(XmlVersion::Implicit1_0));
    Ok(value.transpose()?.map(Into::into))
}
