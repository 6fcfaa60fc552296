//! Answers MCP's requests from the registry. It keeps nothing about a client, so any replica can
//! take any request.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use almanac_engine::phrase::clip;
use almanac_engine::session::workspace::{REPO, Workspace};
use almanac_engine::session::{Context, Session};
use almanac_host::terminal::without_escapes;
use almanac_tools::answer::Format;
use almanac_tools::memory::resources::{self, Listed};
use almanac_tools::registry::{Effect, Selection, Tool};
use anyhow::anyhow;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    Implementation, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
    Resource, ResourceContents, ResourceTemplate, ServerCapabilities, ServerConfig,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::calls::Calls;
use super::metrics::Metrics;
use super::platform;

const INSTRUCTIONS: &str = "Almanac answers from an index of this repository: definitions, uses, \
    text and history. Ask it before grepping or reading whole files. `path:line` refers to the \
    indexed text, and an answer names the files that have changed since. In a linked worktree, \
    give absolute paths, or pass its folder as `repo` to any tool.";
/// The list changes only when the server is restarted with other flags or another version.
const LIST_TTL_MS: u64 = 5 * 60 * 1000;
const TEXT: &str = "text/plain";
/// Clients refuse or hide a result of over 50 KB. This leaves room for the note on the cut.
const MAX_TEXT_BYTES: usize = 49_000;

#[derive(Clone)]
pub(super) struct Server {
    pub session: Arc<Session>,
    pub metrics: Arc<Metrics>,
    selection: Arc<Selection>,
    /// As it was at the start; `None` for a lone repository.
    workspace: Option<Arc<Workspace>>,
    pub calls: Calls,
    /// Where the client was when it started the server.
    first_folder: Option<PathBuf>,
}

impl Server {
    pub(super) fn new(
        session: Arc<Session>,
        selection: Selection,
        workspace: Option<Arc<Workspace>>,
    ) -> Self {
        Self {
            session,
            metrics: Arc::default(),
            selection: Arc::new(selection),
            workspace,
            calls: Calls::in_order(),
            first_folder: platform::folder_of_parent(),
        }
    }

    pub(super) fn concurrent(self) -> Self {
        Self { calls: Calls::side_by_side(), ..self }
    }

    fn offered(&self, name: &str) -> Result<&'static Tool, ErrorData> {
        let tools = self.selection.tools();
        tools.iter().copied().find(|tool| tool.name == name).ok_or_else(|| {
            let names: Vec<_> = tools.iter().map(|tool| tool.name).collect();
            let message = format!(
                "this server offers no tool `{}`; it offers {}",
                clip(name, 60),
                names.join(", ")
            );
            ErrorData::invalid_params(message, None)
        })
    }

    /// Runs work in its turn, until the client cancels the request or goes away.
    async fn attend<T: Send + 'static>(
        &self,
        request: &RequestContext<RoleServer>,
        effect: Effect,
        work: impl FnOnce(&Arc<Session>) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let session = self.session.clone();
        // A client may follow its agent into another working tree.
        let moved_to =
            platform::folder_of_parent().filter(|it| Some(it) != self.first_folder.as_ref());
        let running = self.calls.run(effect, move || {
            let folder = moved_to.as_deref().and_then(|folder| folder.to_str());
            let worktree = folder.map(|folder| session.worktree_of(folder)).transpose()?.flatten();
            work(&worktree.map_or(session, |(worktree, _)| worktree))
        });
        request
            .ct
            .run_until_cancelled(running)
            .await
            .unwrap_or_else(|| Err(anyhow!("cancelled")))?
    }

    async fn read<T: Send + 'static>(
        &self,
        request: &RequestContext<RoleServer>,
        read: impl FnOnce(&Context) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        self.attend(request, Effect::Reads, |session| {
            let context = Context::new(session);
            context.guarded(|| read(&context))
        })
        .await
    }
}

/// All text leaves through this. A tool's answer has been cut to fit already, with a better note.
fn bounded(mut text: String) -> String {
    let total = text.len();
    if total > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        let shown = text.len();
        text += &format!("\n\nShowing {shown} of {total} bytes; `almanac --json` has the rest.\n");
    }
    text
}

fn explained(error: &anyhow::Error) -> String {
    bounded(without_escapes(&format!("{error:#}")).into_owned())
}

/// Every hint is set, since some clients refuse to run a tool without them.
fn listing(tool: &Tool, in_workspace: bool, has_provider: bool) -> rmcp::model::Tool {
    let mut schema = tool.input_schema();
    if in_workspace && tool.takes_repo() {
        let values = if tool.effect == Effect::Reads { "An alias, or all" } else { "An alias" };
        schema["properties"][REPO] = serde_json::json!({"type": "string", "description": values});
    }
    let reads = tool.effect == Effect::Reads;
    let sends = has_provider && almanac_tools::may_send(tool);
    let annotations = ToolAnnotations::new().read_only(reads).idempotent(reads).open_world(sends);
    rmcp::model::Tool::new(tool.name, tool.description, schema)
        .with_annotations(annotations.destructive(tool.effect == Effect::Destroys))
}

fn instructions(workspace: Option<&Workspace>) -> String {
    let Some(workspace) = workspace else { return INSTRUCTIONS.to_owned() };
    let usual = workspace.home.map_or("all of them", |home| &workspace.repos[home].alias);
    format!(
        "{INSTRUCTIONS} This workspace has the repositories {}. A call is about {usual} unless \
         its `{REPO}` is an alias or `all`. Where an answer says `[alias]`, pass that alias as \
         `{REPO}` to follow it up.",
        workspace.aliases()
    )
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("almanac", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions(self.workspace.as_deref()))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let has_provider = almanac_tools::provider::is_configured(&self.session);
        let tools = self
            .selection
            .tools()
            .iter()
            .map(|tool| listing(tool, self.workspace.is_some(), has_provider))
            .collect();
        Ok(ListToolsResult::with_all_items(tools)
            .with_ttl_ms(LIST_TTL_MS)
            .with_cache_scope(CacheScope::Private))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let listed = self.read(&context, resources::list).await;
        let listed = listed.map_err(|error| ErrorData::internal_error(explained(&error), None))?;
        let resource = |it: Listed| {
            Resource::new(it.uri, it.name).with_description(it.description).with_mime_type(TEXT)
        };
        let list = ListResourcesResult::with_all_items(listed.into_iter().map(resource).collect());
        Ok(list.with_ttl_ms(0).with_cache_scope(CacheScope::Private))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let templates =
            vec![ResourceTemplate::new(resources::TEMPLATE, "memory").with_mime_type(TEXT)];
        let list = ListResourceTemplatesResult::with_all_items(templates);
        Ok(list.with_ttl_ms(LIST_TTL_MS).with_cache_scope(CacheScope::Private))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let uri = request.uri.clone();
        let text = self.read(&context, move |context| resources::read(context, &uri)).await;
        let text = text.map_err(|error| ErrorData::resource_not_found(explained(&error), None))?;
        let text = bounded(text);
        let result = ReadResourceResult::new(vec![ResourceContents::text(text, request.uri)]);
        Ok(result.with_ttl_ms(0).with_cache_scope(CacheScope::Private).into())
    }

    /// Text only: when a result has `structuredContent`, some clients hide its text.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = self.offered(&request.name)?;
        let arguments = request.arguments.unwrap_or_default();
        let start = Instant::now();
        let call = move |session: &Arc<Session>| {
            almanac_tools::call(session, tool, arguments, Format::Mcp)
        };
        let reply = self.attend(&context, tool.effect, call).await;
        self.metrics.record_call(tool.name, reply.is_ok(), start.elapsed());
        let result = match reply {
            Ok(reply) => CallToolResult::success(vec![ContentBlock::text(bounded(reply.text))]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(explained(&error))]),
        };
        Ok(result.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The list is sent with each of an agent's turns.
    const MAX_LIST: usize = 8_000;

    #[test]
    fn the_default_list_is_short_enough_for_all_core_tools() {
        let selection = Selection::parse(&almanac_tools::REGISTRY, "core", false).unwrap();
        let listings: Vec<_> =
            selection.tools().iter().map(|tool| listing(tool, false, false)).collect();
        let length = |tool| serde_json::to_string(tool).unwrap().chars().count();
        let lengths: Vec<_> = listings.iter().map(|tool| (&tool.name, length(tool))).collect();
        let total = serde_json::to_string(&ListToolsResult::with_all_items(listings.clone()))
            .unwrap()
            .chars()
            .count();
        assert!(total < MAX_LIST, "{total} characters: {lengths:?}");
    }
}
