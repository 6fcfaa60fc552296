//! Finds files and folders. Only the artifact's list of paths is searched, never the disk.

use std::path::Path;

use almanac_format::graph::FileId;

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
            let stem =
                self.graph.files.path.get(*file).rsplit_once('.').map_or("", |(stem, _)| stem);
            stem.strip_suffix(&tail)
                .is_some_and(|before| before.is_empty() || before.ends_with('/'))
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
    fn relative(&self, text: &str) -> Option<String> {
        let text = text.trim();
        let inside = Path::new(text).strip_prefix(self.root).ok().and_then(Path::to_str);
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
        Some(parts.join("/"))
    }
}
