//! Answers MCP's requests from the registry. It keeps nothing about a client, so any replica can
//! take any request.

use std::sync::Arc;
use std::time::Instant;

use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    Implementation, JsonObject, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
    Resource, ResourceContents, ResourceTemplate, ServerCapabilities, ServerConfig,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::metrics::Metrics;
use crate::answer::{self, Format, clip, without_escapes};
use crate::registry::{Effect, Selection, Tool};
use crate::session::{Context, Session};
use crate::tools::memory::resources::{self, Listed};
use crate::workspace::{REPO, Workspace};

const INSTRUCTIONS: &str = "Almanac answers from an index of this repository: definitions, calls, \
    text and history. Ask it before grepping or reading whole files. `path:line` refers to the \
    indexed text, and an answer names the files that have changed since.";
/// The list changes only when the server is restarted with other flags or another version.
const LIST_TTL_MS: u64 = 5 * 60 * 1000;
const TEXT: &str = "text/plain";

#[derive(Clone)]
pub struct Server {
    pub session: Arc<Session>,
    pub metrics: Arc<Metrics>,
    selection: Arc<Selection>,
    /// As it was at the start; `None` for a lone repository.
    workspace: Option<Arc<Workspace>>,
    /// Whether calls run beside each other. One client's calls are answered sooner, and in order,
    /// if they do not.
    concurrent: bool,
}

impl Server {
    pub fn new(
        session: Arc<Session>,
        selection: Selection,
        workspace: Option<Arc<Workspace>>,
    ) -> Self {
        Self {
            session,
            metrics: Arc::default(),
            selection: Arc::new(selection),
            workspace,
            concurrent: false,
        }
    }

    pub fn concurrent(self) -> Self {
        Self { concurrent: true, ..self }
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

    /// Text only: when a result has `structuredContent`, some clients hide its text.
    fn call(&self, tool: &'static Tool, arguments: JsonObject) -> CallToolResult {
        let start = Instant::now();
        let reply = answer::call(&self.session, tool, arguments, Format::Text { colour: false });
        self.metrics.record_call(tool.name, reply.is_ok(), start.elapsed());
        match reply {
            Ok(reply) => CallToolResult::success(vec![ContentBlock::text(reply.text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(without_escapes(
                &format!("{error:#}"),
            ))]),
        }
    }
}

/// Every hint is set, since some clients refuse to run a tool without them.
fn listing(tool: &Tool, in_workspace: bool) -> rmcp::model::Tool {
    let mut schema = tool.input_schema();
    if in_workspace && tool.takes_repo() {
        let values = if tool.effect == Effect::Reads { "An alias, or all" } else { "An alias" };
        schema["properties"][REPO] = serde_json::json!({"type": "string", "description": values});
    }
    let reads = tool.effect == Effect::Reads;
    let annotations = ToolAnnotations::new().read_only(reads).idempotent(reads).open_world(false);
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
        let tools = self
            .selection
            .tools()
            .iter()
            .map(|tool| listing(tool, self.workspace.is_some()))
            .collect();
        Ok(ListToolsResult::with_all_items(tools)
            .with_ttl_ms(LIST_TTL_MS)
            .with_cache_scope(CacheScope::Private))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let context = Context::new(&self.session);
        let listed = context.guarded(|| resources::list(&context));
        let listed =
            listed.map_err(|error| ErrorData::internal_error(format!("{error:#}"), None))?;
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
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let context = Context::new(&self.session);
        let text = context.guarded(|| resources::read(&context, &request.uri));
        let text =
            text.map_err(|error| ErrorData::resource_not_found(format!("{error:#}"), None))?;
        let result = ReadResourceResult::new(vec![ResourceContents::text(text, request.uri)]);
        Ok(result.with_ttl_ms(0).with_cache_scope(CacheScope::Private).into())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = self.offered(&request.name)?;
        let arguments = request.arguments.unwrap_or_default();
        if !self.concurrent {
            return Ok(self.call(tool, arguments).into());
        }
        let server = self.clone();
        let result = tokio::task::spawn_blocking(move || server.call(tool, arguments)).await;
        result.map(Into::into).map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The list is sent with each of an agent's turns.
    const MAX_LIST: usize = 7_000;
    const CORE_TOOLS: usize = 10;

    #[test]
    fn the_default_list_is_short_enough_for_all_core_tools() {
        let selection = Selection::parse("core", false).unwrap();
        let listings: Vec<_> = selection.tools().iter().map(|tool| listing(tool, false)).collect();
        let length = |tool| serde_json::to_string(tool).unwrap().chars().count();
        let lengths: Vec<_> = listings.iter().map(|tool| (&tool.name, length(tool))).collect();
        let total = serde_json::to_string(&ListToolsResult::with_all_items(listings.clone()))
            .unwrap()
            .chars()
            .count();
        assert!(
            total <= MAX_LIST * listings.len().min(CORE_TOOLS) / CORE_TOOLS,
            "{total} characters: {lengths:?}"
        );
    }
}
