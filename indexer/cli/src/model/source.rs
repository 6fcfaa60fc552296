//! Where a model's two files come from: a folder, or the Hugging Face hub.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::hub::Hub;

const TOKENIZER: &str = "tokenizer.json";
/// Not the quantised file beside it, whose output for a word depends on the other words in its
/// batch.
const WEIGHTS: &str = "onnx/model.onnx";

pub(super) enum Source {
    Hub(String),
    Folder { name: String, tokenizer: PathBuf, weights: PathBuf },
}

pub(super) struct ModelFiles {
    pub tokenizer: PathBuf,
    pub weights: PathBuf,
    /// A download is deleted once the table is made, which is all that later builds need.
    _download: Option<TempDir>,
}

impl Source {
    pub(super) fn parse(choice: &str) -> Result<Self> {
        // A repository could hold a folder with the default model's name, and must not choose what
        // gets run.
        if choice != super::DEFAULT_MODEL && Path::new(choice).is_dir() {
            return Self::folder(Path::new(choice))
                .with_context(|| format!("cannot use the model in {choice}"));
        }
        let is_name = |part: &str| {
            part.starts_with(|letter: char| letter.is_ascii_alphanumeric())
                && part
                    .chars()
                    .all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        };
        match choice.split_once('/') {
            Some((owner, model)) if is_name(owner) && is_name(model) => {
                Ok(Self::Hub(choice.to_owned()))
            }
            _ => bail!(
                "the model {choice:?} is neither a folder nor a hub name such as {}",
                super::DEFAULT_MODEL
            ),
        }
    }

    fn folder(folder: &Path) -> Result<Self> {
        let weights = [WEIGHTS, "model.onnx"]
            .map(|name| folder.join(name))
            .into_iter()
            .find(|path| path.is_file());
        let weights =
            weights.with_context(|| format!("it has neither {WEIGHTS} nor model.onnx"))?;
        let tokenizer = folder.join(TOKENIZER);
        ensure!(tokenizer.is_file(), "it has no {TOKENIZER}");
        let hash = blake3::Hasher::new()
            .update_reader(File::open(&weights)?)?
            .update_reader(File::open(&tokenizer)?)?
            .finalize();
        Ok(Self::Folder {
            name: format!("local model {}", &hash.to_hex()[..12]),
            tokenizer,
            weights,
        })
    }

    /// What the artifact calls the model. A folder is named by its contents, since no path may
    /// enter an artifact.
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Hub(name) | Self::Folder { name, .. } => name,
        }
    }

    pub(super) fn fetch(&self, scratch: &Path) -> Result<ModelFiles> {
        match self {
            Self::Folder { tokenizer, weights, .. } => Ok(ModelFiles {
                tokenizer: tokenizer.clone(),
                weights: weights.clone(),
                _download: None,
            }),
            Self::Hub(name) => {
                let hub = Hub::from_environment()?;
                let folder = TempDir::new_in(scratch)?;
                let tokenizer = hub.download(name, TOKENIZER, folder.path())?;
                let weights = hub.download(name, WEIGHTS, folder.path())?;
                Ok(ModelFiles { tokenizer, weights, _download: Some(folder) })
            }
        }
    }
}
