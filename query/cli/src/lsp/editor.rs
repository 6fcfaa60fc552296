//! What the client has: its abilities, its unsaved texts, and its own spelling of paths, which may
//! lead through symbolic links.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use gen_lsp_types::{TextDocumentContentChangeEvent as Change, Uri};
use rustc_hash::FxHashMap;
use serde_json::Value;
use url::Url;

use super::text::{Encoding, Text};

pub(super) struct Editor {
    pub encoding: Encoding,
    pub reads_markdown: bool,
    pub nests_symbols: bool,
    /// The one that was used last comes last, since two may be of one file.
    buffers: Vec<Buffer>,
    /// The client's path for each real one that it has named, and for the folders above.
    spellings: FxHashMap<PathBuf, PathBuf>,
}

struct Buffer {
    uri: Uri,
    path: PathBuf,
    text: Rc<Text>,
}

impl Editor {
    /// Reads only what it needs, so that no client is refused over an ability that is of no matter.
    pub(super) fn new(capabilities: &Value) -> Self {
        let words = |pointer| {
            let list = capabilities.pointer(pointer).and_then(Value::as_array);
            list.into_iter().flatten().filter_map(Value::as_str)
        };
        let encoding = words("/general/positionEncodings").find_map(Encoding::from_name);
        let symbols = &capabilities["textDocument"]["documentSymbol"];
        Self {
            encoding: encoding.unwrap_or(Encoding::Utf16),
            reads_markdown: words("/textDocument/hover/contentFormat").any(|it| it == "markdown"),
            nests_symbols: symbols["hierarchicalDocumentSymbolSupport"] == true,
            buffers: Vec::new(),
            spellings: FxHashMap::default(),
        }
    }

    /// The real path of what the client names; `None` if it is no file.
    pub(super) fn visit(&mut self, uri: &Uri) -> Option<PathBuf> {
        let url = Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file")?;
        let spelled = url.to_file_path().ok()?;
        let mut real = None;
        // A buffer's file may be gone from the disk.
        for part in spelled.ancestors() {
            let Ok(resolved) = part.canonicalize() else { continue };
            let below = spelled.strip_prefix(part).ok()?;
            real.get_or_insert_with(|| resolved.iter().chain(below).collect::<PathBuf>());
            self.spellings.insert(resolved, part.to_owned());
        }
        if let Some(position) = self.buffers.iter().position(|buffer| buffer.uri == *uri) {
            self.buffers[position..].rotate_left(1);
        }
        real
    }

    /// As the client would name a real path, or it would open the file a second time.
    pub(super) fn uri(&self, path: &Path) -> Option<Uri> {
        if let Some(buffer) = self.buffer(path) {
            return Some(buffer.uri.clone());
        }
        let spelled = path.ancestors().find_map(|part| {
            let below = path.strip_prefix(part).ok()?;
            Some(self.spellings.get(part)?.iter().chain(below).collect::<PathBuf>())
        });
        Some(Uri(Url::from_file_path(spelled.as_deref().unwrap_or(path)).ok()?.into()))
    }

    pub(super) fn text(&self, path: &Path) -> Option<Rc<Text>> {
        self.buffer(path).map(|buffer| buffer.text.clone())
    }

    fn buffer(&self, path: &Path) -> Option<&Buffer> {
        self.buffers.iter().rfind(|buffer| buffer.path == path)
    }

    /// Returns the file's real path.
    pub(super) fn open(&mut self, uri: Uri, text: String) -> Option<PathBuf> {
        self.close(&uri);
        let path = self.visit(&uri)?;
        self.buffers.push(Buffer { uri, path: path.clone(), text: Rc::new(Text::new(text)) });
        Some(path)
    }

    pub(super) fn change(&mut self, uri: &Uri, changes: Vec<Change>) {
        let Some(buffer) = self.buffers.iter_mut().find(|it| it.uri == *uri) else { return };
        for change in changes {
            let text = match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
                Change::TextDocumentContentChangePartial(part) => {
                    let start = buffer.text.offset(part.range.start, self.encoding);
                    let end = buffer.text.offset(part.range.end, self.encoding).max(start);
                    [&buffer.text.string[..start], &part.text, &buffer.text.string[end..]].concat()
                }
            };
            buffer.text = Rc::new(Text::new(text));
        }
    }

    pub(super) fn close(&mut self, uri: &Uri) {
        self.buffers.retain(|buffer| buffer.uri != *uri);
    }
}
