//! A store in an S3-compatible bucket.
//!
//! Keys come from the `AWS_*` variables alone. No metadata service is asked, and without keys
//! requests are anonymous.

use std::io::Read;
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashSet;
use rusty_s3::actions::ListObjectsV2;
use rusty_s3::{Credentials, S3Action, UrlStyle};
use ureq::http::{Method, StatusCode};
use ureq::{AsSendBody, Body};
use url::Url;

use super::backend::{Backend, Object, Writable};
use super::{Result, StoreError};
use crate::http::{Client, Kind, Patience, Route};
use crate::settings::StoreSettings;

/// A request need only start within this time.
const SIGNATURE_LIFE: Duration = Duration::from_secs(15 * 60);
const DEFAULT_REGION: &str = "us-east-1";
/// A million objects, at the usual thousand to a page.
const MAX_LISTING_PAGES: usize = 1_000;
/// A page of a thousand keys. Any other reply without an object is shorter.
const REPLY_BYTES: u64 = 1 << 20;
/// What Amazon's own clients try again, or are told to, whatever the status.
const PASSING_CODES: &[&str] = &[
    "BandwidthLimitExceeded",
    "ConditionalRequestConflict",
    "OperationAborted",
    "PriorRequestNotComplete",
    "RequestLimitExceeded",
    "RequestThrottled",
    "RequestTimeout",
    "RequestTimeoutException",
    "SlowDown",
    "Throttling",
    "ThrottlingException",
];

pub(super) struct Bucket {
    client: Client,
    bucket: rusty_s3::Bucket,
    /// Empty, or ends in `/`.
    prefix: String,
    credentials: Option<Credentials>,
}

impl Bucket {
    pub(super) fn new(address: &Url, settings: &StoreSettings) -> Result<Self> {
        let is_plain = |part: &str| {
            part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-=+".contains(&byte))
        };
        let name = address.authority();
        let folders = || address.path().split('/').filter(|folder| !folder.is_empty());
        if !name.starts_with(|first: char| first.is_ascii_alphanumeric())
            || !is_plain(name)
            || !folders().all(is_plain)
        {
            return Err(StoreError::new(
                "write a bucket's address as s3://BUCKET/PREFIX, in letters, digits and `._-=+`",
            ));
        }
        let region = variable(["AWS_REGION", "AWS_DEFAULT_REGION"])
            .unwrap_or_else(|| DEFAULT_REGION.to_owned());
        let endpoint = settings
            .s3_endpoint
            .clone()
            .or_else(|| variable(["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"]));
        // Amazon's certificate does not cover a bucket whose name has a dot; other services all
        // take paths.
        let style = if endpoint.is_some() || name.contains('.') {
            UrlStyle::Path
        } else {
            UrlStyle::VirtualHost
        };
        let endpoint = endpoint.unwrap_or_else(|| format!("https://s3.{region}.amazonaws.com"));
        let bucket = endpoint
            .parse()
            .ok()
            .and_then(|url| rusty_s3::Bucket::new(url, style, name.to_owned(), region).ok());
        Ok(Self {
            client: Client::default(),
            bucket: bucket.ok_or_else(|| {
                StoreError::new(
                    "the S3 endpoint or the bucket's name is malformed; an endpoint is written \
                     https://HOST",
                )
            })?,
            prefix: folders().flat_map(|folder| [folder, "/"]).collect(),
            credentials: Credentials::from_env(),
        })
    }

    fn object(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    /// `None` if there is no such object. `bytes` is how much may go either way.
    fn send(
        &self,
        method: Method,
        url: &Url,
        body: impl AsSendBody,
        bytes: u64,
    ) -> Result<Option<Body>> {
        let patience = Patience::for_bytes(bytes);
        let mut response = self.client.send(method, url, &[], body, patience, Route::Usual)?;
        let status = response.status();
        if status.is_success() {
            return Ok(Some(response.into_body()));
        }
        let complaint = response.body_mut().read_to_string().unwrap_or_default();
        let code = complaint.split_once("<Code>").map_or("", |(_, rest)| rest);
        let code: String = code.chars().take_while(char::is_ascii_alphanumeric).take(64).collect();
        let (kind, remedy) = match (status, code.as_str()) {
            (_, code) if PASSING_CODES.contains(&code) => (Kind::Passing, "try again later"),
            (_, "RequestTimeTooSkewed") => (Kind::Lasting, "set this machine's clock"),
            (_, "NoSuchBucket") => (Kind::Lasting, "check its name, or create it"),
            (StatusCode::NOT_FOUND, _) => return Ok(None),
            (_, "PermanentRedirect" | "AuthorizationQueryParametersError") => {
                (Kind::Lasting, "set AWS_REGION to its region")
            }
            (StatusCode::FORBIDDEN, code) => {
                // Amazon names the right that is lacking, which for a missing object is ListBucket.
                let may_be_missing = code == "AccessDenied" && !complaint.contains("s3:GetObject");
                let kind = if may_be_missing { Kind::Forbidden } else { Kind::Lasting };
                (kind, "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY to keys that may use it")
            }
            _ => (Kind::of_status(status), "check the endpoint and the keys, or try again later"),
        };
        let name = self.bucket.name();
        let message = format!("the bucket {name} answered {status} {code}; {remedy}");
        let mut failure = StoreError::of_response(&response, message);
        failure.kind = kind;
        Err(failure)
    }

    fn expect(&self, answer: Option<Body>) -> Result<Body> {
        answer.ok_or_else(|| {
            StoreError::new(format!(
                "the bucket {} was not found; check its name and the endpoint",
                self.bucket.name()
            ))
        })
    }
}

impl Backend for Bucket {
    fn address(&self) -> String {
        format!("s3://{}/{}", self.bucket.name(), self.prefix).trim_end_matches('/').to_owned()
    }

    fn get(&self, key: &str, bytes: u64) -> Result<Option<Box<dyn Read>>> {
        let url = self
            .bucket
            .get_object(self.credentials.as_ref(), &self.object(key))
            .sign(SIGNATURE_LIFE);
        Ok(self.send(Method::GET, &url, (), bytes)?.map(|body| Box::new(body.into_reader()) as _))
    }

    fn writable(&self) -> Result<&dyn Writable> {
        Ok(self)
    }
}

impl Writable for Bucket {
    fn put(&self, key: &str, bytes: &[u8]) -> Result<()> {
        let url = self
            .bucket
            .put_object(self.credentials.as_ref(), &self.object(key))
            .sign(SIGNATURE_LIFE);
        self.expect(self.send(Method::PUT, &url, bytes, bytes.len() as u64)?).map(drop)
    }

    fn list(&self, folder: &str) -> Result<Vec<Object>> {
        let prefix = self.object(folder);
        let mut objects = Vec::new();
        let mut tokens = FxHashSet::default();
        let mut request = self.bucket.list_objects_v2(self.credentials.as_ref());
        request.with_prefix(&prefix);
        loop {
            let mut body = self.expect(self.send(
                Method::GET,
                &request.sign(SIGNATURE_LIFE),
                (),
                REPLY_BYTES,
            )?)?;
            let page =
                body.read_to_vec().map_err(|error| StoreError::of_transfer(error.into_io()))?;
            let page = ListObjectsV2::parse_response(&String::from_utf8_lossy(&page)).map_err(
                |error| StoreError::new(format!("the bucket's listing is malformed: {error}")),
            )?;
            objects.extend(page.contents.into_iter().filter_map(|object| {
                // What is listed may be removed, so a service that ignores the prefix must not be
                // believed.
                let name = object.key.strip_prefix(&prefix).filter(|name| is_file_name(name))?;
                let modified = object.last_modified.as_deref().and_then(parse_time);
                Some(Object { key: format!("{folder}{name}"), modified })
            }));
            let Some(token) = page.next_continuation_token else { return Ok(objects) };
            if !tokens.insert(token.clone()) || tokens.len() == MAX_LISTING_PAGES {
                return Err(StoreError::new(
                    "the bucket's listing does not end; check the endpoint",
                ));
            }
            request.with_continuation_token(token);
        }
    }

    fn delete(&self, key: &str) -> Result<()> {
        let url = self
            .bucket
            .delete_object(self.credentials.as_ref(), &self.object(key))
            .sign(SIGNATURE_LIFE);
        self.send(Method::DELETE, &url, (), REPLY_BYTES).map(drop)
    }
}

fn variable(names: [&str; 2]) -> Option<String> {
    names.into_iter().filter_map(|name| std::env::var(name).ok()).find(|value| !value.is_empty())
}

fn is_file_name(name: &str) -> bool {
    !name.contains('/') && !["", ".", ".."].contains(&name)
}

fn parse_time(text: &str) -> Option<SystemTime> {
    let seconds = text.parse::<jiff::Timestamp>().ok()?.as_second();
    Some(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.try_into().ok()?))
}
