//! Finds and loads ONNX Runtime, which only a build that distils a model needs.

use std::env::{self, consts};
use std::path::PathBuf;
use std::sync::OnceLock;

use almanac_host::layout;
use ort::environment::Environment;

const VARIABLE: &str = "ALMANAC_ONNXRUNTIME";

#[derive(Debug)]
pub struct Unavailable(String);

impl std::fmt::Display for Unavailable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unavailable {}

/// ONNX Runtime reports usage to its maker unless this variable is set when it is loaded.
///
/// # Safety
/// No other thread may be using the environment, so call this first in `main`.
pub unsafe fn disable_telemetry() {
    // SAFETY: the caller's promise.
    unsafe { env::set_var("ORT_DISABLE_TELEMETRY", "1") };
}

/// A process can make only one environment, so it is kept for the next call.
pub fn load() -> Result<Environment, Unavailable> {
    static LOADED: OnceLock<Environment> = OnceLock::new();
    if let Some(environment) = LOADED.get() {
        return Ok(environment.clone());
    }
    let places = places();
    let Some(library) = places.iter().find(|place| place.is_file()) else {
        let places: Vec<_> = places.iter().map(|place| place.display().to_string()).collect();
        return Err(Unavailable(format!("ONNX Runtime is not at {}", places.join(" or "))));
    };
    let failed = |error: &dyn std::fmt::Display| {
        Unavailable(format!("cannot load {}: {error}", library.display()))
    };
    let builder = ort::init_from(library).map_err(|error| failed(&error))?;
    let environment = builder.with_telemetry(false).build().map_err(|error| failed(&error))?;
    Ok(LOADED.get_or_init(|| environment).clone())
}

/// The variable alone if it is set; else where the release archive, `ci/quickstart` and the wheel's
/// `models` extra put the library.
fn places() -> Vec<PathBuf> {
    if let Some(named) = env::var_os(VARIABLE).filter(|named| !named.is_empty()) {
        return vec![std::path::absolute(&named).unwrap_or(named.into())];
    }
    let stem = format!("{}onnxruntime", consts::DLL_PREFIX);
    let name = format!("{stem}{}", consts::DLL_SUFFIX);
    let cache = layout::user_cache().map(|cache| cache.join("onnxruntime"));
    let named = layout::installed("lib").into_iter().chain(cache).map(|folder| folder.join(&name));
    // There the name has a version in it.
    let of_python = layout::python_packages()
        .into_iter()
        .flat_map(|packages| packages.join("onnxruntime/capi").read_dir().into_iter().flatten())
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter(|file| file.file_prefix().is_some_and(|prefix| *prefix == *stem));
    named.chain(of_python).collect()
}
