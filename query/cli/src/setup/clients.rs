//! The clients that can be set up, as data: where each keeps its servers, and in what shape.

use std::path::Path;

use serde_json::{Value, json};

use super::launch::on_path;

pub(crate) struct Client {
    pub name: &'static str,
    pub home: Home,
    /// The key under which the file lists its servers.
    pub key: &'static str,
    pub style: Style,
    pub environment: Environment,
    /// Where it reads a project's instructions.
    pub instructions: &'static str,
    /// What the user must still do before the client starts the server.
    pub last_step: &'static str,
    /// Paths, under the root or the user's home folder, which show that the client is in use.
    traces: &'static [&'static str],
    program: &'static str,
}

pub(crate) enum Home {
    /// The first of these files under the root that exists, or else the first.
    Project(&'static [&'static str]),
    /// One file for all of a user's projects, which is theirs to edit.
    User(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Plain,
    /// Claude Code defers a server's tools unless told otherwise, and agents seldom call deferred
    /// tools.
    AlwaysLoaded,
    /// An editor, which may start the server anywhere but fills in `${workspaceFolder}`.
    Editor,
    /// The program and its arguments are one array.
    OneArray,
}

/// How the user's variables reach a server.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Environment {
    Inherited,
    /// Only those that the entry's `env_vars` lists.
    Listed,
    /// Those that look like secrets only if the entry's `env` names them, with this before the name
    /// and `}` after it.
    Expanded(&'static str),
    /// An application that is not started from a shell has none of them.
    Absent,
}

const DEFAULTS: Client = Client {
    name: "",
    home: Home::Project(&[]),
    key: "mcpServers",
    style: Style::Plain,
    environment: Environment::Inherited,
    instructions: "AGENTS.md",
    last_step: "restart it",
    traces: &[],
    program: "",
};

pub(crate) const CLIENTS: &[Client] = &[
    Client {
        name: "claude",
        home: Home::Project(&[".mcp.json"]),
        style: Style::AlwaysLoaded,
        instructions: "CLAUDE.md",
        last_step: "approve the server when Claude Code asks",
        traces: &[".claude", ".mcp.json", "CLAUDE.md"],
        program: "claude",
        ..DEFAULTS
    },
    Client {
        name: "cursor",
        home: Home::Project(&[".cursor/mcp.json"]),
        style: Style::Editor,
        environment: Environment::Expanded("${env:"),
        last_step: "enable the server in Cursor's MCP settings",
        traces: &[".cursor"],
        program: "cursor",
        ..DEFAULTS
    },
    Client {
        name: "vscode",
        home: Home::Project(&[".vscode/mcp.json"]),
        key: "servers",
        style: Style::Editor,
        last_step: "trust the server when VS Code asks",
        traces: &[".vscode"],
        program: "code",
        ..DEFAULTS
    },
    Client {
        name: "codex",
        home: Home::Project(&[".codex/config.toml"]),
        key: "mcp_servers",
        environment: Environment::Listed,
        last_step: "trust this folder when Codex asks, or it ignores the file",
        traces: &[".codex"],
        program: "codex",
        ..DEFAULTS
    },
    Client {
        name: "gemini",
        home: Home::Project(&[".gemini/settings.json"]),
        environment: Environment::Expanded("${"),
        instructions: "GEMINI.md",
        last_step: "trust this folder when Gemini CLI asks, or it ignores the file",
        traces: &[".gemini", "GEMINI.md"],
        program: "gemini",
        ..DEFAULTS
    },
    Client {
        name: "opencode",
        home: Home::Project(&["opencode.json", "opencode.jsonc"]),
        key: "mcp",
        style: Style::OneArray,
        traces: &[".opencode", "opencode.json", "opencode.jsonc", ".config/opencode"],
        program: "opencode",
        ..DEFAULTS
    },
    Client {
        name: "windsurf",
        home: Home::User(
            "~/.config/devin/mcp_config.json (Devin Desktop; on Windows in %APPDATA%\\devin, and \
             before its renaming in ~/.codeium/windsurf)",
        ),
        environment: Environment::Absent,
        traces: &[
            ".devin",
            ".config/devin",
            "AppData/Roaming/devin",
            ".windsurf",
            ".codeium/windsurf",
        ],
        program: "devin-desktop",
        ..DEFAULTS
    },
    Client {
        name: "cline",
        home: Home::User("cline_mcp_settings.json (MCP Servers > Configure)"),
        environment: Environment::Absent,
        traces: &[".clinerules", ".cline"],
        program: "cline",
        ..DEFAULTS
    },
    Client {
        name: "claude-desktop",
        home: Home::User("claude_desktop_config.json (Settings > Developer > Edit Config)"),
        environment: Environment::Absent,
        traces: &["Library/Application Support/Claude", "AppData/Roaming/Claude"],
        program: "claude-desktop",
        ..DEFAULTS
    },
];

impl Client {
    /// Its file, relative to the root.
    pub(crate) fn file(&self, root: &Path) -> Option<&'static str> {
        let Home::Project(files) = self.home else { return None };
        files.iter().find(|file| root.join(file).exists()).or(files.first()).copied()
    }

    pub(crate) fn is_in_use(&self, root: &Path) -> bool {
        let has_trace = |folder: &Path| self.traces.iter().any(|trace| folder.join(trace).exists());
        has_trace(root)
            || std::env::home_dir().is_some_and(|home| has_trace(&home))
            || on_path(self.program).is_some()
    }
}

impl Style {
    /// The fields that say what to run.
    pub(crate) fn command_fields(self, line: &[String]) -> Vec<(&'static str, Value)> {
        match (self, line) {
            (Self::OneArray, _) | (_, []) => vec![("command", json!(line))],
            (_, [program, arguments @ ..]) => {
                vec![("command", json!(program)), ("args", json!(arguments))]
            }
        }
    }

    /// The other fields, which a user may have changed on purpose.
    pub(crate) fn default_fields(self) -> Vec<(&'static str, Value)> {
        match self {
            Self::Plain => vec![],
            Self::AlwaysLoaded => vec![("type", json!("stdio")), ("alwaysLoad", json!(true))],
            Self::Editor => vec![("type", json!("stdio"))],
            Self::OneArray => vec![("type", json!("local"))],
        }
    }
}
