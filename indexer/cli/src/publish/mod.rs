//! `almanac-index publish`: the command around [`Store::publish`].

mod checkout;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use almanac_format::Artifact;
use almanac_format::decode::decode;
use almanac_format::manifest::Manifest;
use almanac_host::layout;
use almanac_host::settings::Settings;
use almanac_host::store::{PublicKey, SigningKey, Store};
use almanac_host::terminal::{tell, warn};
use anyhow::{Context, Result, ensure};
use checkout::Checkout;
use indicatif::DecimalBytes;

use crate::model;

#[derive(clap::Args)]
pub(crate) struct Request {
    /// The artifact [default: .almanac/index.alm, here or above]
    file: Option<PathBuf>,
    /// A folder, or s3://BUCKET/PREFIX
    #[arg(long, value_name = "STORE")]
    to: String,
    /// Sign with the minisign secret key in this file; its password is read from
    /// ALMANAC_SIGN_PASSWORD
    #[arg(long, value_name = "KEY")]
    sign: Option<PathBuf>,
    /// Then remove all but this repository's N most recently published artifacts
    #[arg(long, value_name = "N")]
    keep: Option<NonZeroUsize>,
}

/// Returns what to tell the user.
pub(crate) fn run(request: &Request) -> Result<String> {
    let here = std::env::current_dir().context("cannot read the current folder")?;
    let root = layout::find_root(&here);
    let file = request.file.clone().map_or_else(|| own_index(root), Ok)?;
    let artifact =
        Artifact::open(&file).with_context(|| format!("cannot publish {}", file.display()))?;
    check_vectors(artifact.manifest())?;
    let settings = Settings::load(root)?;
    settings.warnings.iter().for_each(warn);
    let key = request.sign.as_deref().map(signing_key).transpose()?;
    warn_if_pull_would_refuse(settings.store.public_key.as_deref(), key.as_ref());

    let store = Store::open(&request.to, &here, &artifact.manifest().prefix, &settings.store)?
        .telling(|wait| tell(wait));
    let checkout = Checkout::of(&artifact, &file, &here);
    let pointer = store
        .publish(&artifact, checkout.owner(), key.as_ref())
        .with_context(|| format!("cannot publish {}", file.display()))?;
    let signed = if key.is_some() { "signed" } else { "unsigned" };
    let mut report = format!(
        "Published {:.10} to {} ({}, {signed})",
        pointer.commit,
        store.address(),
        DecimalBytes(pointer.blob_bytes)
    );
    if let Some(keep) = request.keep {
        let pruned = store
            .prune(keep.get(), &pointer, || checkout.commits())
            .context("published, but cannot remove older artifacts")?;
        report += &format!("; removed {} older", pruned.removed);
        if pruned.unclaimed > 0 {
            report += &format!(", and left {} that may be another repository's", pruned.unclaimed);
        }
    }
    Ok(report)
}

/// Everyone who pulls would search without vectors, and nobody reads the log of a job that passed.
fn check_vectors(manifest: &Manifest) -> Result<()> {
    let note = &manifest.vectors.note;
    ensure!(
        !model::was_turned_away(manifest),
        "the artifact has no vectors: {note}, or build with `--model none` to publish without them"
    );
    if !manifest.vectors.present && !manifest.options.no_vectors && manifest.shard.is_none() {
        warn(format_args!("publishing without vectors: {note}"));
    }
    Ok(())
}

fn own_index(root: &Path) -> Result<PathBuf> {
    let index = layout::checked_index(root)?;
    ensure!(
        index.exists(),
        "there is no artifact at {}; run `almanac-index build` first",
        index.display()
    );
    almanac_host::git::refuse_tracked_folder(root)?;
    Ok(index)
}

fn signing_key(file: &Path) -> Result<SigningKey> {
    // The name is not repeated: it is the key itself, if someone took the flag to want that.
    let bytes = std::fs::read(file).context("cannot read the key file that --sign names")?;
    Ok(SigningKey::parse(
        &decode(bytes).unwrap_or_default(),
        std::env::var(SigningKey::PASSWORD_VARIABLE).ok(),
    )?)
}

fn warn_if_pull_would_refuse(expected: Option<&str>, key: Option<&SigningKey>) {
    if let Some(Ok(expected)) = expected.map(PublicKey::parse)
        && key.is_none_or(|key| key.public().to_string() != expected.to_string())
    {
        warn(
            "`almanac pull` will refuse this artifact: it is not signed with the key that \
             `store.public_key` names",
        );
    }
}
