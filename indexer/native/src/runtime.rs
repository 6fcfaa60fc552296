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

/// The variable alone if it is set; else where the release archive and `ci/quickstart` put the
/// library.
fn places() -> Vec<PathBuf> {
    if let Some(named) = env::var_os(VARIABLE).filter(|named| !named.is_empty()) {
        return vec![std::path::absolute(&named).unwrap_or(named.into())];
    }
    let program = env::current_exe().and_then(|program| program.canonicalize()).ok();
    let beside = program.as_deref().and_then(|program| program.parent());
    let folders = [
        beside.and_then(|bin| Some(bin.parent()?.join("lib"))),
        beside.map(PathBuf::from),
        layout::user_cache().map(|cache| cache.join("onnxruntime")),
    ];
    let name = format!("{}onnxruntime{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    folders.into_iter().flatten().map(|folder| folder.join(&name)).collect()
}
