//! Headless Chromium, driven through ChromeDriver. Both are found on `PATH`.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use almanac_tests::{Process, eventually};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const ENTER: &str = "\u{e007}";
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --disable-dev-shm-usage --window-size=1400,1000";

pub(crate) struct Browser {
    _driver: Process,
    agent: ureq::Agent,
    /// The driver's address, and then the session's.
    address: String,
    profile: TempDir,
}

impl Browser {
    pub(crate) fn start() -> Self {
        let mut driver = Process::spawn(
            Command::new(on_path(&["chromedriver"])).arg("--port=0").stdout(Stdio::piped()),
        );
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines.find_map(|line| {
            Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
        });
        std::thread::spawn(move || lines.for_each(drop));
        let agent = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .build()
            .new_agent();
        let address =
            format!("http://127.0.0.1:{}/session", port.expect("ChromeDriver did not start"));
        let mut browser =
            Self { _driver: driver, agent, address, profile: tempfile::tempdir().unwrap() };

        let profile = format!("--user-data-dir={}", browser.profile.path().display());
        // Chromium's sandbox cannot be used by root.
        let flags: Vec<_> = FLAGS
            .split(' ')
            .chain([&*profile])
            .chain(is_root().then_some("--no-sandbox"))
            .collect();
        let options = json!({"binary": on_path(&["chromium", "chromium-browser", "google-chrome"]), "args": flags});
        let wanted =
            json!({"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}});
        let session = browser.send("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.address += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    pub(crate) fn open(&self, address: &str) {
        self.send("/url", json!({"url": address}));
    }

    pub(crate) fn narrow_to(&self, width: u32) {
        let screen =
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        let command = json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": screen});
        self.send("/goog/cdp/execute", command);
    }

    /// Clicks the first match with the mouse.
    #[track_caller]
    pub(crate) fn click(&self, selector: &str) {
        let element = self.send("/element", json!({"using": "css selector", "value": selector}));
        self.send(&format!("/element/{}/click", element[ELEMENT].as_str().unwrap()), json!({}));
    }

    pub(crate) fn press(&self, keys: &str) {
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key})));
        let keyboard =
            json!({"type": "key", "id": "keyboard", "actions": strokes.collect::<Vec<_>>()});
        self.send("/actions", json!({"actions": [keyboard]}));
    }

    #[track_caller]
    pub(crate) fn evaluate(&self, expression: &str) -> Value {
        self.send("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// The text of each match.
    #[track_caller]
    pub(crate) fn texts(&self, selector: &str) -> Vec<String> {
        let texts = self.evaluate(&format!(
            "[...document.querySelectorAll({})].map(it => it.textContent)",
            json!(selector)
        ));
        serde_json::from_value(texts).unwrap()
    }

    /// Waits until a page whose address ends so has loaded.
    #[track_caller]
    pub(crate) fn arrives_at(&self, end: &str) {
        let address = || self.evaluate("document.readyState == 'complete' ? location.href : ''");
        eventually(|| address().as_str().is_some_and(|address| address.ends_with(end)));
    }

    /// What the console got since the last call: script errors, failed requests and breaches of the
    /// policy.
    pub(crate) fn complaints(&self) -> Value {
        self.send("/se/log", json!({"type": "browser"}))
    }

    #[track_caller]
    fn send(&self, path: &str, body: Value) -> Value {
        let mut response =
            self.agent.post(format!("{}{path}", self.address)).send(body.to_string()).unwrap();
        let mut reply: Value =
            serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap();
        assert!(response.status().is_success(), "{path} {body}: {}", reply["value"]["message"]);
        reply["value"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.address).call();
    }
}

fn on_path(names: &[&str]) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates = names
        .iter()
        .flat_map(|name| std::env::split_paths(&path).map(move |folder| folder.join(name)));
    let found = candidates.find(|candidate| candidate.is_file());
    found.unwrap_or_else(|| {
        panic!("{} is not on PATH; on Debian, install chromium and chromium-driver", names[0])
    })
}

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout.trim_ascii() == b"0")
}
