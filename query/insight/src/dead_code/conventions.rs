//! What languages and toolchains load though no code names it, and the longer names that they
//! derive from a definition's own. What the known frameworks load is in the graph.

use almanac_format::graph::Language::{self, Go, JavaScript, Python, Rust, TypeScript};
use almanac_format::graph::SymbolKind::{self, Function, Method};
use almanac_format::graph::SymbolRow;

const SCRIPTS: &[Language] = &[JavaScript, TypeScript];
const CAPITALS: &str =
    "A* B* C* D* E* F* G* H* I* J* K* L* M* N* O* P* Q* R* S* T* U* V* W* X* Y* Z*";

struct Convention {
    languages: &'static [Language],
    /// Any, if there are none.
    kinds: &'static [SymbolKind],
    /// Separated by spaces. A `*` stands for any text.
    names: &'static str,
    /// The file must hold one of these, if there are any.
    marks: &'static [&'static str],
    doubt: &'static str,
}

const CONVENTIONS: &[Convention] = &[
    Convention {
        languages: &[Python],
        kinds: &[],
        names: "pytest_* pytestmark collect_ignore* test* Test* setup* setUp* teardown* tearDown* \
                load_tests",
        marks: &[],
        doubt: "a test runner looks for that name",
    },
    Convention {
        languages: &[Python],
        kinds: &[],
        names: "app application handler *_handler load_ipython_extension unload_ipython_extension \
                _jupyter_* _load_jupyter_* _pyinstaller_* _PYTEST_*",
        marks: &[],
        doubt: "a framework looks for that name",
    },
    Convention {
        languages: &[Python],
        kinds: &[Method],
        names: "_asdict _repr_* _ipython_* _rich_* _sympy* _latex _pretty _eval_* _print_* \
                _more_tags _get_tags _compute_* _onchange_* _*_default _*_changed _*_fired \
                _validate_* _normalize_* _check_with_* _generate _call _run _arun",
        marks: &[],
        doubt: "a library looks for methods of that name",
    },
    Convention {
        languages: &[Python],
        kinds: &[],
        names: "*",
        marks: &["doctest.testmod", "fire.Fire(", "__all__ = dir(", " in dir()", "__subclasses__("],
        doubt: "its file hands on whatever it defines",
    },
    Convention {
        languages: SCRIPTS,
        kinds: &[Method],
        names: "toJSON toString valueOf then *Callback render handleEvent _read _write _writev \
                _transform _flush _final _destroy _construct",
        marks: &[],
        doubt: "the runtime or a framework calls methods of that name",
    },
    Convention {
        languages: SCRIPTS,
        kinds: &[],
        names: "React h Fragment jsx jsxs createElement",
        marks: &["/>", "</"],
        doubt: "JSX compiles to calls of that name",
    },
    Convention {
        languages: SCRIPTS,
        kinds: &[Function],
        names: "onOpen onEdit onInstall onSelectionChange doGet doPost",
        marks: &[],
        doubt: "a script's host calls functions of that name",
    },
    Convention {
        languages: &[Go],
        kinds: &[Method],
        names: CAPITALS,
        marks: &[],
        doubt: "an interface, a template or reflection may call it",
    },
    Convention {
        languages: &[Rust],
        kinds: &[],
        names: "_*",
        marks: &[],
        doubt: "its underscore says that it is meant to be unused, as a check for the compiler is",
    },
    Convention {
        languages: &[Rust],
        kinds: &[],
        names: "*",
        marks: &["paste!", "paste::", "concat_idents!", "${concat("],
        doubt: "a macro in its file builds names",
    },
];

/// How other files spell a use of a definition. `{name}` is its name, `{type}` that of the type
/// around it, and `{module}` that of its file.
const DERIVED: &[(&[Language], &str)] = &[
    // `go_asm.h` and cgo.
    (&[Go], "const_{name}"),
    (&[Go], "{name}__size"),
    (&[Go], "_cgoexp_{name}"),
    // A class's `__name`, from outside.
    (&[Python], "_{type}{name}"),
    // Code that takes whatever a module or a class has.
    (&[Python], "dir({module})"),
    (&[Python], "vars({module})"),
    (&[Python], "{module}.__dict__"),
    (&[Python], "getmembers({module}"),
    (&[Python], "dir({type})"),
    (&[Python], "vars({type})"),
    (&[Python], "{type}.__dict__"),
    (&[Python], "getmembers({type}"),
    (SCRIPTS, "getOwnPropertyNames({type}"),
    (SCRIPTS, "ownKeys({type}"),
];

/// The methods of the standard library's interfaces, which it calls on what it is handed.
pub(super) const GO_INTERFACE_METHODS: &str = "As Close Error Format GoString Is Len Less LogValue \
    Marshal* Pop Push Read ReadAt ReadFrom RoundTrip Scan Seek ServeHTTP Set String Swap Timeout \
    Unmarshal* Unwrap Value Write WriteTo";
/// The bases of libraries that take note of each class that derives from them.
pub(super) const REGISTERING_BASES: &str = "OpenApi*Extension";

/// Whether a name is among some, in which a `*` stands for any text.
pub(super) fn lists(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|pattern| match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == name,
    })
}

/// Assembly, C and linker scripts join a name to others with underscores, as in `point_x` for a
/// field of Go's `point`, or the `_name` of a Mach-O symbol.
const JOINING_EXTENSIONS: &[&str] =
    &["s", "S", "sx", "asm", "c", "h", "cc", "cpp", "m", "ld", "lds", "x", "def", "swig"];

/// The conventions that hold in one file.
pub(super) struct Conventions(Vec<&'static Convention>);

impl Conventions {
    pub(super) fn of(language: Language, source: &str) -> Self {
        let holds = |it: &&Convention| {
            it.languages.contains(&language)
                && (it.marks.is_empty() || it.marks.iter().any(|mark| source.contains(mark)))
        };
        Self(CONVENTIONS.iter().filter(holds).collect())
    }

    pub(super) fn doubt(&self, row: &SymbolRow) -> Option<&'static str> {
        let applies = |it: &&&Convention| {
            (it.kinds.is_empty() || it.kinds.contains(&row.kind)) && lists(it.names, row.name)
        };
        self.0.iter().find(applies).map(|convention| convention.doubt)
    }
}

pub(super) fn derived(
    language: Language,
    name: &str,
    owner: Option<&str>,
    module: &str,
) -> Vec<String> {
    let templates = DERIVED.iter().filter(|(languages, _)| languages.contains(&language));
    let filled = templates.filter_map(|&(_, template)| {
        let text = match owner {
            Some(owner) if template.starts_with('_') => {
                template.replace("{type}", owner.trim_start_matches('_'))
            }
            Some(owner) => template.replace("{type}", owner),
            None => template.replace("{module}", module),
        };
        Some(text.replace("{name}", name)).filter(|text| !text.contains('{'))
    });
    filled.collect()
}

pub(super) fn joins_names(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| JOINING_EXTENSIONS.contains(&extension))
}
