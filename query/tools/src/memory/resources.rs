//! Memories as MCP resources: `memory://<tier>/<uuid>`.

use almanac_engine::page::Page;
use almanac_engine::session::Context;
use almanac_host::terminal::without_escapes;
use almanac_memory as memory;
use anyhow::{Result, ensure};

use super::text::{HEADING, one_line, write_note};

pub const TEMPLATE: &str = "memory://{tier}/{id}";
const SCHEME: &str = "memory://";
/// Some clients fetch every page of a list when they start, so it has one, of the newest memories.
const LISTED: usize = 100;
const TITLE_CHARS: usize = 80;

pub struct Listed {
    pub uri: String,
    pub name: String,
    pub description: String,
}

pub fn list(context: &Context) -> Result<Vec<Listed>> {
    let listed = memory::latest(context, LISTED)?.into_iter().map(|note| Listed {
        uri: format!("{SCHEME}{}/{}", note.tier, note.id),
        name: format!(
            "{} {}",
            if note.derived { "derived digest" } else { note.kind.name() },
            note.id.short()
        ),
        description: format!(
            "Stored on {}: \"{}\"",
            note.created.date(),
            without_escapes(&one_line(&note.content, TITLE_CHARS))
        ),
    });
    Ok(listed.collect())
}

/// The tier is not compared, so an address outlasts a promotion.
pub fn read(context: &Context, uri: &str) -> Result<String> {
    ensure!(uri.starts_with(SCHEME), "a resource's address has the form {TEMPLATE}");
    let mut page = Page::new(false);
    page.heading(HEADING);
    write_note(&mut page, &memory::by_id(context, uri)?, usize::MAX, usize::MAX);
    Ok(page.finish())
}
