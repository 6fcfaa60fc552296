//! What package manifests declare: a name, dependencies and programs.

use almanac_engine::walk::imports;
use almanac_format::graph::{FileId, Role};
use almanac_format::paths::{depth_of, prefix_of};
pub use almanac_packages::Ecosystem;
use almanac_packages::{Format, Package};
use anyhow::Result;

use crate::{Evidence, tally};

/// A manifest in one of these folders describes something other than the product.
const SIDE_FOLDERS: [&str; 16] = [
    "test",
    "tests",
    "t",
    "testdata",
    "fixtures",
    "example",
    "examples",
    "doc",
    "docs",
    "bench",
    "benches",
    "benchmarks",
    "fuzz",
    "hack",
    "tools",
    "man",
];

/// Python's packages whose modules have quite other names.
const MODULES: [(&str, &str); 20] = [
    ("attrs", "attr"),
    ("beautifulsoup4", "bs4"),
    ("biopython", "Bio"),
    ("django_filter", "django_filters"),
    ("djangorestframework", "rest_framework"),
    ("djangorestframework_simplejwt", "rest_framework_simplejwt"),
    ("dnspython", "dns"),
    ("faiss_cpu", "faiss"),
    ("gitpython", "git"),
    ("grpcio", "grpc"),
    ("mysqlclient", "MySQLdb"),
    ("opencv_python", "cv2"),
    ("opencv_python_headless", "cv2"),
    ("pillow", "PIL"),
    ("protobuf", "google.protobuf"),
    ("psycopg2_binary", "psycopg2"),
    ("pycryptodome", "Crypto"),
    ("pymupdf", "fitz"),
    ("scikit_image", "skimage"),
    ("scikit_learn", "sklearn"),
];

/// The names under which a package may be imported, the likeliest first.
pub(crate) fn modules_of(ecosystem: Ecosystem, package: &str) -> Vec<String> {
    match ecosystem {
        Ecosystem::Rust => vec![package.replace('-', "_")],
        Ecosystem::Node | Ecosystem::Go => vec![package.to_owned()],
        Ecosystem::Python => {
            let name = package.to_lowercase().replace('-', "_");
            let known = MODULES.iter().find(|(of, _)| *of == name).map(|(_, module)| *module);
            // PyYAML is `yaml`, and django-cors-headers is `corsheaders`.
            let shorter = ["python_", "py", "django_"].iter().find_map(|it| name.strip_prefix(it));
            let shorter =
                shorter.or(["_python", "_py"].iter().find_map(|it| name.strip_suffix(it)));
            let names = known.into_iter().chain([name.as_str()]).chain(shorter);
            let mut names: Vec<_> =
                names.flat_map(|it| [it.to_owned(), it.replace('_', "")]).collect();
            names.dedup();
            names
        }
    }
}

/// How many of [`external_imports`] are of a package.
pub(crate) fn count_imports(
    ecosystem: Ecosystem,
    package: &str,
    imports: &[(&str, usize)],
) -> usize {
    let modules = modules_of(ecosystem, package);
    // The dashes of llama-index-core are partly dots in `llama_index.core`.
    let is_alike = |(written, named): (u8, u8)| {
        written == named || ecosystem == Ecosystem::Python && (written, named) == (b'.', b'_')
    };
    let is_under = |import: &str, module: &str| {
        import
            .get(module.len()..)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '.', ':']))
            && import.bytes().zip(module.bytes()).all(is_alike)
    };
    let matching =
        imports.iter().filter(|(import, _)| modules.iter().any(|it| is_under(import, it)));
    matching.map(|(_, count)| count).sum()
}

/// The modules from outside the repository that these files import, as written, and how often.
pub fn external_imports<'a>(
    evidence: &Evidence<'a>,
    files: impl Iterator<Item = FileId>,
) -> Vec<(&'a str, usize)> {
    let edges = &evidence.graph.edges;
    let all = files.flat_map(|file| imports::edges(&evidence.graph, file));
    tally(all.filter(|&edge| edges.to.get(edge).is_none()).map(|edge| edges.name.get(edge)))
}

pub struct Manifest {
    pub file: FileId,
    pub ecosystem: Ecosystem,
    pub declared: Package,
}

/// The product's manifests, those nearest the root first.
pub fn all(evidence: &Evidence) -> Result<Vec<Manifest>> {
    let mut manifests = Vec::new();
    for (file, path) in evidence.graph.files.ids().zip(evidence.graph.files.path.iter()) {
        let Some(Format { ecosystem, is_package: true, read }) = Format::of(path) else { continue };
        let is_aside = prefix_of(path)
            .split('/')
            .any(|name| SIDE_FOLDERS.contains(&name) || name.starts_with('.'));
        if !is_aside && !matches!(evidence.role(file), Role::Test | Role::Example | Role::Vendored)
        {
            manifests.push(Manifest {
                file,
                ecosystem,
                declared: read(&evidence.context.source(file)?).unwrap_or_default(),
            });
        }
    }
    manifests.sort_by_key(|manifest| depth_of(evidence.path(manifest.file)));
    Ok(manifests)
}

pub fn is_manifest(path: &str) -> bool {
    Format::of(path).is_some()
}
