//! Finds files and folders. Only the artifact's list of paths is searched, never the disk.

use std::path::Path;

use almanac_format::graph::FileId;
use almanac_format::paths;
use unicode_normalization::UnicodeNormalization;

use super::{Miss, Place, Targets, near};

impl Targets<'_> {
    /// A path from the root or from the current folder, an absolute one, the end of one, or a
    /// dotted module name.
    pub fn place(&self, text: &str) -> Result<Place, Miss> {
        let mut places = self.places(text);
        match places.len() {
            0 => Err(Miss::no_path(&self.graph, text, &near::files(&self.graph, text))),
            1 => Ok(places.remove(0)),
            _ => Err(Miss::several_places(&self.graph, text, &places)),
        }
    }

    pub(super) fn places(&self, text: &str) -> Vec<Place> {
        if let Some(place) = self.exact_place(text).or_else(|| self.place_from_current_folder(text))
        {
            return vec![place];
        }
        let Some(path) = self.relative(text) else { return Vec::new() };
        let places = self.ending_with(&path);
        if places.is_empty() { self.modules(&path) } else { places }
    }

    pub(super) fn exact_place(&self, text: &str) -> Option<Place> {
        let path = self.relative(text)?;
        self.graph.file(&path).map(Place::File).or_else(|| self.folder(&path))
    }

    fn place_from_current_folder(&self, text: &str) -> Option<Place> {
        self.exact_place(std::env::current_dir().ok()?.join(text.trim()).to_str()?)
    }

    fn folder(&self, path: &str) -> Option<Place> {
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        let files = self.graph.files_with_prefix(&prefix);
        (path.is_empty() || !files.is_empty()).then_some(Place::Folder { prefix, files })
    }

    /// The files and folders whose last parts are `tail`.
    fn ending_with(&self, tail: &str) -> Vec<Place> {
        let file_tail = format!("/{tail}");
        let folder_tail = format!("/{tail}/");
        let mut places = Vec::new();
        let mut last_folder = "";
        for (file, path) in self.graph.files.ids().zip(self.graph.files.path.iter()) {
            if path.ends_with(&file_tail) {
                places.push(Place::File(file));
            } else if let Some(at) = path.find(&folder_tail) {
                let folder = &path[..at + file_tail.len()];
                if std::mem::replace(&mut last_folder, folder) != folder {
                    places.extend(self.folder(folder));
                }
            }
        }
        places
    }

    /// What `a.b`, `a::b` or `a/b` names as a module: a source file without its extension, or a
    /// folder.
    fn modules(&self, name: &str) -> Vec<Place> {
        let tail = name.replace("::", "/").replace('.', "/");
        let is_module = |file: &FileId| {
            let (stem, extension) = paths::split_extension(self.graph.files.path.get(*file));
            !extension.is_empty()
                && paths::ends_with_parts(stem, &tail)
                && self.graph.files.language.get(*file).is_code()
        };
        let mut places: Vec<_> =
            self.graph.files.ids().filter(is_module).map(Place::File).collect();
        places.extend(
            self.folder(&tail).map_or_else(|| self.ending_with(&tail), |folder| vec![folder]),
        );
        places
    }

    /// The path as the artifact would spell it, or `None` if it leaves the root.
    pub(super) fn relative(&self, text: &str) -> Option<String> {
        let text = text.trim();
        let inside = below(self.root, text);
        if inside.is_none() && text.starts_with('/') && text != "/" {
            return None;
        }
        let text = inside.unwrap_or(text);
        if self.graph.file(text).is_some() {
            return Some(text.to_owned());
        }
        let mut parts = Vec::new();
        for part in text.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()?),
                _ => parts.push(part),
            }
        }
        Some(self.respelled(parts.join("/")))
    }

    /// An accented letter is one code point as people type it, and two as some file systems store
    /// it. This gives the spelling of the first indexed path that has these parts.
    fn respelled(&self, typed: String) -> String {
        if typed.is_ascii() || self.graph.file(&typed).is_some() || self.folder(&typed).is_some() {
            return typed;
        }
        let stored = || self.graph.files.path.iter().filter(|path| !path.is_ascii());
        let spelling_at = |rest: &str| {
            let ends = rest.match_indices(['/', '.']).map(|(at, _)| at).chain([rest.len()]);
            ends.map(|end| &rest[..end]).find(|it| it.nfc().eq(typed.nfc())).map(str::to_owned)
        };
        let further_down =
            |path: &str| path.match_indices('/').find_map(|(at, _)| spelling_at(&path[at + 1..]));
        let found = stored().find_map(spelling_at).or_else(|| stored().find_map(further_down));
        found.unwrap_or(typed)
    }
}

/// The rest of a path that starts with the root, however either spells its accents.
fn below<'a>(root: &Path, path: &'a str) -> Option<&'a str> {
    let mut parts = Path::new(path).components();
    for own in root.components() {
        let typed = parts.next()?;
        if own != typed && !own.as_os_str().to_str()?.nfc().eq(typed.as_os_str().to_str()?.nfc()) {
            return None;
        }
    }
    parts.as_path().to_str()
}
