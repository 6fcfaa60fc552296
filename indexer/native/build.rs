//! Compiles FAISS from the source that `faiss-sys` carries, for one thread and without BLAS.
//!
//! That crate's own `static` build needs CMake, OpenMP, BLAS and LAPACK, which every package would
//! then have to carry, and links them by names that macOS and Windows do not have.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// The name by which `faiss-sys` links it.
const LIBRARY: &str = "faiss_c";
/// The same as in the workspace's `Cargo.toml`.
const BINDINGS_VERSION: &str = "0.7.0";
const FOLDERS: &[&str] = &[
    "c_api",
    "c_api/impl",
    "c_api/utils",
    "faiss",
    "faiss/impl",
    "faiss/invlists",
    "faiss/utils",
    "faiss/utils/distances_fused",
];
/// Where a build spends its time. The rest is linked and hardly run, and compiles several times
/// faster unoptimised.
const OPTIMISED: &[&str] = &["ScalarQuantizer"];
/// A folder is compiled as one unit, since most of a file's time goes to the headers. These files'
/// private names clash with their neighbours', or they bring in the macros of `windows.h`.
const APART: &[&str] = &[
    "HNSW",
    "IndexBinaryHash",
    "IndexFastScan",
    "IndexIVFAdditiveQuantizerFastScan",
    "IndexIVFFastScan",
    "IndexIVFPQFastScan",
    "IndexIVFSpectralHash",
    "IndexNNDescent",
    "IndexNSG",
    "IndexPQFastScan",
    "IndexReplicas",
    "IndexShards",
    "NNDescent",
    "mapped_io",
    "utils",
];
const NOT_ON_WINDOWS: &str = "OnDiskInvertedLists";
/// What takes the place of OpenMP and BLAS.
const OWN_FOLDER: &str = "faiss";
const RECIPE: &[&str] =
    &[include_str!("build.rs"), include_str!("faiss/omp.h"), include_str!("faiss/no_blas.cpp")];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={OWN_FOLDER}");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").opt_level(0).debug(false).warnings(false).cargo_metadata(false);
    build.define("NDEBUG", None).define("FINTEGER", "int").define("FAISS_MAIN_LIB", None);
    let compiler = build.try_get_compiler()?;
    if compiler.is_like_msvc() {
        build.flags(["/EHs", "/bigobj"]);
    }

    // Clippy and each new checkout run this script again, so the library is kept outside OUT_DIR.
    let mut key = DefaultHasher::new();
    (RECIPE, env::var("TARGET")?, compiler.path(), compiler.args()).hash(&mut key);
    let kept = scratch::path("faiss").join(format!("{:016x}", key.finish()));
    if !kept.exists() {
        let partial = kept.with_extension("partial");
        fs::create_dir_all(&partial)?;
        compile(build, &source_folder(&out)?, &partial)?;
        fs::rename(partial, &kept)?;
    }

    println!("cargo::rustc-link-search=native={}", kept.display());
    println!("cargo::rustc-link-lib=static:-bundle={LIBRARY}");
    match env::var("CARGO_CFG_TARGET_VENDOR")?.as_str() {
        "apple" => println!("cargo::rustc-link-lib=c++"),
        _ if compiler.is_like_msvc() => {}
        _ => println!("cargo::rustc-link-lib=stdc++"),
    }
    Ok(())
}

fn compile(mut build: cc::Build, source: &Path, destination: &Path) -> Result<()> {
    let is_windows = env::var_os("CARGO_CFG_WINDOWS").is_some();
    build.include(OWN_FOLDER).include(source).out_dir(destination);
    let mut optimised = build.clone();
    for folder in FOLDERS {
        let entries = fs::read_dir(source.join(folder))?.map(|entry| Ok(entry?.path()));
        let mut unit = String::new();
        for file in entries.collect::<Result<BTreeSet<_>>>()? {
            match file.file_name().and_then(|name| name.to_str()?.strip_suffix(".cpp")) {
                None => {}
                Some(NOT_ON_WINDOWS) if is_windows => {}
                Some(name) if OPTIMISED.contains(&name) => _ = optimised.file(&file),
                Some(name) if APART.contains(&name) => _ = build.file(&file),
                Some(name) => unit += &format!("#include <{folder}/{name}.cpp>\n"),
            }
        }
        let path = destination.join(folder.replace('/', "-")).with_extension("cpp");
        fs::write(&path, unit)?;
        build.file(path);
    }
    build.objects(optimised.opt_level(3).try_compile_intermediates()?);
    Ok(build.file(Path::new(OWN_FOLDER).join("no_blas.cpp")).try_compile(LIBRARY)?)
}

/// Asks Cargo about a package that needs `faiss-sys` alone: about the workspace, it would download
/// crates that this build does not need.
fn source_folder(out: &Path) -> Result<PathBuf> {
    let manifest = out.join("Cargo.toml");
    let package =
        "[workspace]\n[package]\nname = 'probe'\nedition = '2024'\n[lib]\npath = 'lib.rs'";
    fs::write(&manifest, format!("{package}\n[dependencies]\nfaiss-sys = '={BINDINGS_VERSION}'"))?;
    let output = Command::new(env::var("CARGO")?)
        .args(["metadata", "--format-version=1", "--offline", "--manifest-path"])
        .arg(manifest)
        .output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let bindings = packages.find(|package| package["name"] == "faiss-sys");
    let manifest = bindings.and_then(|package| package["manifest_path"].as_str());
    Ok(Path::new(manifest.context("Cargo does not know faiss-sys")?).with_file_name("faiss"))
}
