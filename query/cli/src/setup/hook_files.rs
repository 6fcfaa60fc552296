//! The hooks of each client that keeps them in a JSON file, as data.

pub(crate) struct HookFile {
    pub client: &'static str,
    /// Relative to the root.
    pub file: &'static str,
    /// The flag that names the root, where the agent may have left it by the time a hook runs.
    pub root: &'static str,
    /// Whether an event lists groups of hooks, each with its matcher, and not the hooks themselves.
    pub is_grouped: bool,
    /// Whether the file must say that it is of version 1.
    pub is_versioned: bool,
    /// In the client's unit.
    pub timeout: u32,
    pub hooks: &'static [Hook],
}

/// An event, the tools that it is limited to, and what to run.
pub(super) type Hook = (&'static str, Option<&'static str>, &'static str);

/// A hook takes milliseconds, and the user waits for it.
const TIMEOUT_SECONDS: u32 = 10;
const CAPTURE: &str = "memory capture --source claude";

const DEFAULTS: HookFile = HookFile {
    client: "",
    file: "",
    root: "",
    is_grouped: true,
    is_versioned: false,
    timeout: TIMEOUT_SECONDS,
    hooks: &[],
};

pub(super) const HOOK_FILES: &[HookFile] = &[
    HookFile {
        client: "claude",
        file: ".claude/settings.json",
        root: r#"--root "${CLAUDE_PROJECT_DIR:-.}" "#,
        hooks: &[
            // A session also starts after compaction.
            ("SessionStart", None, "overview"),
            ("UserPromptSubmit", None, CAPTURE),
            ("PostToolUse", Some("Edit|MultiEdit|Write|NotebookEdit"), CAPTURE),
            ("PostToolUse", Some("Edit|MultiEdit|Write|Grep|Bash"), "hook claude"),
            ("PreCompact", None, CAPTURE),
            ("Stop", None, CAPTURE),
        ],
        ..DEFAULTS
    },
    HookFile {
        client: "codex",
        file: ".codex/hooks.json",
        hooks: &[("PostToolUse", Some("apply_patch|Bash"), "hook codex")],
        ..DEFAULTS
    },
    HookFile {
        client: "cursor",
        file: ".cursor/hooks.json",
        is_grouped: false,
        is_versioned: true,
        hooks: &[("postToolUse", Some("Write|Edit|Delete|Grep|Shell"), "hook cursor")],
        ..DEFAULTS
    },
    HookFile {
        client: "gemini",
        file: ".gemini/settings.json",
        timeout: 1000 * TIMEOUT_SECONDS,
        hooks: &[(
            "AfterTool",
            Some("replace|write_file|grep_search|search_file_content|run_shell_command"),
            "hook gemini",
        )],
        ..DEFAULTS
    },
    HookFile {
        client: "vscode",
        file: ".github/hooks/almanac.json",
        is_grouped: false,
        hooks: &[("PostToolUse", None, "hook vscode")],
        ..DEFAULTS
    },
];
