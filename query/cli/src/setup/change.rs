//! One file's change: worked out first, so that it can be shown, and then applied.

use std::path::Path;

use almanac_format::secrets;
use anyhow::Result;
use similar::TextDiff;

use super::clients::{CLIENTS, Client, Home};
use super::document::Document;
use super::hook_files::{HOOK_FILES, HookFile};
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
    Hooks(&'static HookFile),
    /// For a client that keeps both in one file.
    ServerAndHooks(&'static Client, &'static HookFile),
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
        if client.name == "opencode" {
            return Some(Self { file: hooks::OPENCODE_PLUGIN, kind: Kind::OpenCodePlugin });
        }
        let hooks = HOOK_FILES.iter().find(|hooks| hooks.client == client.name)?;
        Some(Self { file: hooks.file, kind: Kind::Hooks(hooks) })
    }

    /// A file is changed only once, so a server and hooks that share one become one part.
    pub(crate) fn joined(parts: Vec<Self>) -> Vec<Self> {
        let mut joined: Vec<Self> = Vec::new();
        for part in parts {
            let earlier = joined.iter_mut().find(|earlier| earlier.file == part.file);
            match (earlier, part.kind) {
                (Some(earlier), Kind::Hooks(hooks)) if let Kind::Server(client) = earlier.kind => {
                    earlier.kind = Kind::ServerAndHooks(client, hooks);
                }
                _ => joined.push(part),
            }
        }
        joined
    }

    /// `None` if the file already is as it should be.
    pub(crate) fn addition(self, root: &Path, launch: &Launch) -> Result<Option<Change>> {
        let document = Document::open(root, self.file)?;
        let text = document.text();
        let contents = document.with_text(&match self.kind {
            Kind::Server(client) => server::add(client, self.file, &text, launch, root)?,
            Kind::Instructions => instructions::add(&document, root)?,
            Kind::Hooks(file) => hooks::add(file, &text, launch)?,
            Kind::ServerAndHooks(client, file) => {
                hooks::add(file, &server::add(client, self.file, &text, launch, root)?, launch)?
            }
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
        let receipt = receipt.filter(|receipt| receipt.covers(document.contents.as_deref()));
        let text = match (receipt, self.kind) {
            (None, _) => document.text(),
            // The original lacks the server too.
            (Some(_), Kind::Hooks(_)) if self.is_in_a_server_file() => document.text(),
            // The original may have the one part that an earlier run did not add.
            (Some(receipt), Kind::ServerAndHooks(..)) => {
                let original = receipt.original.clone().unwrap_or_default();
                if self.stripped(&original).ok().is_none_or(|rest| rest == original) {
                    return Ok(receipt.original.clone());
                }
                document.text()
            }
            (Some(receipt), _) => return Ok(receipt.original.clone()),
        };
        Ok(document.with_text(&self.stripped(&text)?))
    }

    fn is_in_a_server_file(self) -> bool {
        CLIENTS
            .iter()
            .any(|it| matches!(it.home, Home::Project(files) if files.contains(&self.file)))
    }

    fn stripped(self, text: &str) -> Result<String> {
        match self.kind {
            Kind::Server(client) => server::remove(client, self.file, text),
            Kind::Instructions => instructions::remove(text),
            Kind::Hooks(file) => hooks::remove(file, text),
            Kind::ServerAndHooks(client, file) => {
                server::remove(client, self.file, &hooks::remove(file, text)?)
            }
            Kind::OpenCodePlugin => Ok(hooks::remove_plugin(text)),
        }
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
