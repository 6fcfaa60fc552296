//! Reads an index one document at a time, since a whole one may have gigabytes.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use almanac_format::decode::{ContentHash, Decoded};
use almanac_format::secrets;
use anyhow::{Context, Result, bail};
use protobuf::CodedInputStream;
use protobuf::rt::WireType;
use scip::symbol::is_local_symbol;
use scip::types::occurrence::Typed_range;
use scip::types::{self, PositionEncoding, SymbolRole};

use super::symbols::{Named, Numbering, Symbols};

/// The tags of the fields of an index: a number, and the wire type of a message.
const METADATA: u32 = 1 << 3 | 2;
const DOCUMENT: u32 = 2 << 3 | 2;

pub(super) struct Index {
    /// The folder that was compiled, mostly as a URL of another machine.
    pub root: String,
    pub symbols: Symbols,
    pub documents: Vec<Document>,
}

pub(super) struct Document {
    pub path: String,
    pub encoding: PositionEncoding,
    /// Of its text as a build would store it. Few indexers include the text.
    pub hash: Option<ContentHash>,
    pub occurrences: Vec<Occurrence>,
    /// A symbol, and one that it implements or overrides.
    pub implementations: Vec<(Named, Named)>,
}

/// Lines and columns count from 0.
pub(super) struct Occurrence {
    pub line: u32,
    pub start: u32,
    pub end: u32,
    pub named: Named,
    roles: i32,
}

impl Occurrence {
    pub(super) fn has(&self, role: SymbolRole) -> bool {
        self.roles & role as i32 != 0
    }

    pub(super) fn defines(&self) -> bool {
        self.has(SymbolRole::Definition) || self.has(SymbolRole::ForwardDefinition)
    }
}

pub(super) fn index(path: &Path) -> Result<Index> {
    let mut file = BufReader::new(File::open(path)?);
    let mut input = CodedInputStream::from_buf_read(&mut file);
    let mut root = String::new();
    let mut numbering = Numbering::default();
    let mut documents = Vec::new();
    let foreign = "it is not in SCIP's binary format";
    while let Some(tag) = input.read_raw_tag_or_eof().context(foreign)? {
        let count = documents.len();
        let is_begun = count > 0 || !root.is_empty();
        let damage = || match is_begun {
            true => format!("it is cut short or damaged after {count} of its documents"),
            false => foreign.to_owned(),
        };
        match tag {
            METADATA => {
                root = message::<types::Metadata>(&mut input).with_context(damage)?.project_root
            }
            DOCUMENT => {
                let document = message(&mut input).with_context(damage)?;
                documents.push(Document::of(document, &mut numbering));
            }
            // Symbols of libraries, and fields that are newer than this code.
            _ if is_begun && WireType::new(tag & 7) == Some(WireType::LengthDelimited) => {
                _ = input.read_bytes().with_context(damage)?;
            }
            _ => bail!(damage()),
        }
    }
    Ok(Index { root, symbols: numbering.finish(), documents })
}

/// By way of its bytes, because a stream takes the end of the file for the end of a message.
fn message<M: protobuf::Message>(input: &mut CodedInputStream) -> protobuf::Result<M> {
    M::parse_from_bytes(&input.read_bytes()?)
}

impl Document {
    fn of(document: types::Document, globals: &mut Numbering) -> Self {
        let mut locals = Numbering::default();
        let mut named = |id: &str, is_defined| match is_local_symbol(id) {
            true => Named::Local(locals.number(id, is_defined)),
            false => Named::Global(globals.number(id, is_defined)),
        };
        let mut occurrences = Vec::with_capacity(document.occurrences.len());
        for occurrence in document.occurrences.iter().filter(|it| !it.symbol.is_empty()) {
            let roles = occurrence.symbol_roles;
            let named = named(&occurrence.symbol, roles & SymbolRole::Definition as i32 != 0);
            let place = place_of(occurrence);
            occurrences.extend(place.map(|[line, start, end]| Occurrence {
                line,
                start,
                end,
                named,
                roles,
            }));
        }
        let mut implementations = Vec::new();
        for symbol in &document.symbols {
            for relationship in symbol.relationships.iter().filter(|it| it.is_implementation) {
                implementations
                    .push((named(&symbol.symbol, false), named(&relationship.symbol, false)));
            }
        }
        let path = document.relative_path;
        let hash = (!document.text.is_empty()).then(|| {
            let text = Decoded::lossy(document.text.as_bytes()).text;
            ContentHash::of(&secrets::redact(&path, &text))
        });
        let encoding = document.position_encoding.enum_value_or_default();
        Self { path, encoding, hash, occurrences, implementations }
    }
}

/// `None` for a range that can be no name: an empty one, or one of several lines.
fn place_of(occurrence: &types::Occurrence) -> Option<[u32; 3]> {
    let [line, start, last_line, end] = match (&occurrence.typed_range, &occurrence.range[..]) {
        (Some(Typed_range::SingleLineRange(it)), _) => {
            [it.line, it.start_character, it.line, it.end_character]
        }
        (Some(Typed_range::MultiLineRange(it)), _) => {
            [it.start_line, it.start_character, it.end_line, it.end_character]
        }
        (_, &[line, start, end]) => [line, start, line, end],
        (_, &[line, start, last_line, end]) => [line, start, last_line, end],
        _ => return None,
    };
    let is_name = line >= 0 && line == last_line && (0..end).contains(&start);
    is_name.then(|| [line, start, end].map(i32::unsigned_abs))
}
