//! One file's change: worked out first, so that it can be shown, and then applied.

use std::path::Path;

use almanac_format::secrets;
use anyhow::Result;
use similar::TextDiff;

use super::clients::Client;
use super::document::Document;
use super::launch::Launch;
use super::receipt::Receipt;
use super::{hooks, instructions, server};

/// Something that setup puts into a file.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    /// Relative to the root.
    pub file: &'static str,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Server(&'static Client),
    Instructions,
    ClaudeHooks,
    OpenCodePlugin,
}

impl Part {
    pub(crate) fn server(client: &'static Client, root: &Path) -> Option<Self> {
        Some(Self { file: client.file(root)?, kind: Kind::Server(client) })
    }

    /// A client's own file often only imports `AGENTS.md`, which then is the place.
    pub(crate) fn instructions(client: &Client, root: &Path) -> Self {
        let own =
            Document::open(root, client.instructions).map(|own| own.text()).unwrap_or_default();
        let imports =
            own.split_whitespace().any(|word| ["@AGENTS.md", "@./AGENTS.md"].contains(&word));
        let file =
            if imports && !instructions::is_in(&own) { "AGENTS.md" } else { client.instructions };
        Self { file, kind: Kind::Instructions }
    }

    pub(crate) fn hooks(client: &Client) -> Option<Self> {
        match client.name {
            "claude" => Some(Self { file: hooks::CLAUDE_SETTINGS, kind: Kind::ClaudeHooks }),
            "opencode" => Some(Self { file: hooks::OPENCODE_PLUGIN, kind: Kind::OpenCodePlugin }),
            _ => None,
        }
    }

    /// `None` if the file already is as it should be.
    pub(crate) fn addition(self, root: &Path, launch: &Launch) -> Result<Option<Change>> {
        let document = Document::open(root, self.file)?;
        let text = document.text();
        let contents = document.with_text(&match self.kind {
            Kind::Server(client) => server::add(client, self.file, &text, launch, root)?,
            Kind::Instructions => instructions::add(&document, root)?,
            Kind::ClaudeHooks => hooks::add_to_claude(&text, launch)?,
            Kind::OpenCodePlugin => hooks::add_plugin(&text, launch)?,
        });
        let (original, created_folders) = match Receipt::load(&document.path) {
            Some(earlier) => (self.without(&document, Some(&earlier))?, earlier.created_folders),
            None => (document.contents.clone(), document.missing_folders),
        };
        let receipt =
            Receipt::new(original, created_folders, contents.as_deref().unwrap_or_default());
        Ok(Change::new(self.file, document, contents, Afterwards::Keep(receipt)))
    }

    /// `None` if the file does not have this part.
    pub(crate) fn removal(self, root: &Path) -> Result<Option<Change>> {
        let document = Document::open(root, self.file)?;
        let receipt = Receipt::load(&document.path);
        let contents = self.without(&document, receipt.as_ref())?;
        let folders =
            receipt.map_or(self.file.matches('/').count(), |receipt| receipt.created_folders);
        Ok(Change::new(self.file, document, contents, Afterwards::Tidy { folders }))
    }

    pub(crate) fn is_present(self, root: &Path) -> bool {
        let differs = |document: Document| {
            self.without(&document, None).is_ok_and(|rest| rest != document.contents)
        };
        Document::open(root, self.file).is_ok_and(differs)
    }

    fn without(self, document: &Document, receipt: Option<&Receipt>) -> Result<Option<String>> {
        if let Some(receipt) =
            receipt.filter(|receipt| receipt.covers(document.contents.as_deref()))
        {
            return Ok(receipt.original.clone());
        }
        let text = document.text();
        Ok(document.with_text(&match self.kind {
            Kind::Server(client) => server::remove(client, self.file, &text)?,
            Kind::Instructions => instructions::remove(&text)?,
            Kind::ClaudeHooks => hooks::remove_from_claude(&text)?,
            Kind::OpenCodePlugin => hooks::remove_plugin(&text),
        }))
    }
}

pub(crate) struct Change {
    pub file: &'static str,
    document: Document,
    /// `None` removes the file.
    contents: Option<String>,
    afterwards: Afterwards,
}

enum Afterwards {
    Keep(Receipt),
    /// Drop the receipt, and this many folders above the file if they are empty.
    Tidy {
        folders: usize,
    },
}

impl Change {
    fn new(
        file: &'static str,
        document: Document,
        contents: Option<String>,
        afterwards: Afterwards,
    ) -> Option<Self> {
        (document.contents != contents).then_some(Self { file, document, contents, afterwards })
    }

    pub(crate) fn is_of_same_file(&self, other: &Self) -> bool {
        self.document.path == other.document.path
    }

    pub(crate) fn action(&self) -> &'static str {
        match (&self.document.contents, &self.contents) {
            (None, _) => "created",
            (_, None) => "deleted",
            _ => "edited",
        }
    }

    /// With credentials masked, since other servers' tokens stand on the lines around ours.
    pub(crate) fn diff(&self) -> String {
        let [old, new] = [&self.document.contents, &self.contents].map(Option::as_deref);
        let [old_name, new_name] =
            [old, new].map(|contents| contents.map_or("/dev/null", |_| self.file));
        let diff = TextDiff::from_lines(old.unwrap_or_default(), new.unwrap_or_default());
        secrets::redact_text(&diff.unified_diff().header(old_name, new_name).to_string()).into()
    }

    pub(crate) fn apply(&self) -> Result<()> {
        let path = &self.document.path;
        self.document.replace(self.contents.as_deref())?;
        match &self.afterwards {
            Afterwards::Keep(receipt) => receipt.save(path),
            Afterwards::Tidy { folders } => {
                let _ = path.ancestors().skip(1).take(*folders).try_for_each(std::fs::remove_dir);
                Receipt::discard(path)
            }
        };
        Ok(())
    }
}
