//! Downloads from the Hugging Face hub.

use std::cell::Cell;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::{env, fmt};

use almanac_host::http::{self, Client, Failure, Patience, Response, Url};
use almanac_host::terminal::tell;
use anyhow::{Context, Result, ensure};

const HUB: &str = "https://huggingface.co";
/// No ONNX file is larger: that is protobuf's limit.
const MAX_DOWNLOAD_BYTES: u64 = 2 << 30;

/// The hub was reached, so this machine is meant to have the model, and it did not arrive.
#[derive(Debug)]
pub(super) struct NotDelivered;

impl fmt::Display for NotDelivered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the hub did not deliver it")
    }
}

pub(super) struct Hub {
    client: Client,
    address: Url,
    token: Option<String>,
    has_answered: Cell<bool>,
}

impl Hub {
    /// Honours the variables of the hub's own clients.
    pub(super) fn from_environment() -> Result<Self> {
        let variable = |name| {
            env::var(name)
                .ok()
                .map(|value| value.trim().to_owned())
                .filter(|value| !value.is_empty())
        };
        let offline = variable("HF_HUB_OFFLINE").unwrap_or_default().to_ascii_lowercase();
        ensure!(
            !["1", "true", "yes", "on"].contains(&offline.as_str()),
            "HF_HUB_OFFLINE forbids downloading the model"
        );
        let address = Url::parse(variable("HF_ENDPOINT").as_deref().unwrap_or(HUB))
            .context("HF_ENDPOINT is no address; write it as https://HOST")?;
        let token = variable("HF_TOKEN").filter(|_| http::is_confidential(&address));
        Ok(Self { client: Client::default(), address, token, has_answered: Cell::new(false) })
    }

    /// Returns where in `folder` the file lies.
    pub(super) fn download(&self, model: &str, file: &str, folder: &Path) -> Result<PathBuf> {
        let mut url = self.address.clone();
        url.set_path(&format!("{}/{model}/resolve/main/{file}", url.path().trim_end_matches('/')));
        let path = folder.join(file.replace('/', "-"));
        let saved = http::with_retries(|wait| tell(wait), || save(self.get(&url)?, &path));
        let saved = if self.has_answered.get() {
            saved.context(NotDelivered)
        } else {
            saved.map_err(Into::into)
        };
        saved.map(|()| path).with_context(|| format!("cannot download {file} of {model}"))
    }

    fn get(&self, url: &Url) -> Result<Response, Failure> {
        let patience = Patience::for_bytes(MAX_DOWNLOAD_BYTES);
        let response = self.client.get(url, self.token.as_deref(), patience)?;
        self.has_answered.set(true);
        let status = response.status();
        let remedy = match status.as_u16() {
            200 => return Ok(response),
            // The hub says 401 also of a model that does not exist.
            401 | 403 => "check the model's name, and that HF_TOKEN may read it",
            404 => "check the model's name, and that it has an ONNX export",
            429 if self.token.is_none() => "set HF_TOKEN, which has a limit of its own",
            _ => "try again later",
        };
        Err(Failure::of_response(&response, format!("it answered {status}; {remedy}")))
    }
}

fn save(response: Response, path: &Path) -> Result<(), Failure> {
    let body = response.into_body().into_with_config().limit(MAX_DOWNLOAD_BYTES).reader();
    let mut body = BufReader::new(body);
    let mut file = File::create(path).map_err(Failure::of_disk)?;
    loop {
        let chunk = body.fill_buf().map_err(Failure::of_transfer)?;
        if chunk.is_empty() {
            return Ok(());
        }
        let written = file.write(chunk).map_err(Failure::of_disk)?;
        body.consume(written);
    }
}
