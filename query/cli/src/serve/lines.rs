//! MCP's messages as lines on a pair of pipes. Unlike the protocol crate's own transport, it
//! answers a line that it cannot read, and tells when its output is gone.

use std::io;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::io::{StdioReader, StdioWriter, stdio_pipes};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{Mutex, Notify, mpsc};

use super::calls::Calls;
use super::message::{self, MAX_MESSAGE_BYTES, Reading};

/// What is kept of each end of a line that is too long, to find its id.
const END_BYTES: usize = 1024;

pub(super) struct Lines {
    messages: mpsc::Receiver<ClientJsonRpcMessage>,
    output: Arc<Output>,
    calls: Calls,
}

pub(super) struct Output {
    writer: Mutex<StdioWriter>,
    pub broken: Notify,
}

impl Lines {
    pub(super) fn open(calls: Calls) -> (Self, Arc<Output>) {
        let (reader, writer) = stdio_pipes();
        let output = Arc::new(Output { writer: Mutex::new(writer), broken: Notify::new() });
        let (sender, messages) = mpsc::channel(1);
        tokio::spawn(read_all(BufReader::new(reader), sender, output.clone()));
        (Self { messages, output: output.clone(), calls }, output)
    }
}

impl Output {
    async fn write(self: Arc<Self>, message: ServerJsonRpcMessage) -> io::Result<()> {
        let mut line = serde_json::to_vec(&message)?;
        line.push(b'\n');
        let mut writer = self.writer.lock().await;
        let written = writer.write_all(&line).await.and(writer.flush().await);
        written.inspect_err(|_| self.broken.notify_one())
    }
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.clone().write(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let message = self.messages.recv().await;
        if message.is_none() {
            // Told of the end, the protocol crate waits only seconds for the calls that it has
            // begun.
            tokio::task::yield_now().await;
            self.calls.drained().await;
        }
        message
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

async fn read_all(
    mut input: BufReader<StdioReader>,
    messages: mpsc::Sender<ClientJsonRpcMessage>,
    output: Arc<Output>,
) -> io::Result<()> {
    while let Some(reading) = read_line(&mut input).await? {
        match reading {
            Reading::Message(message) => messages.send(message).await.map_err(io::Error::other)?,
            Reading::Refused(error) => output.clone().write(error).await?,
            Reading::Ignored => {}
        }
    }
    Ok(())
}

/// `None` at the end of the input.
async fn read_line(input: &mut BufReader<StdioReader>) -> io::Result<Option<Reading>> {
    let mut line = Vec::new();
    let mut is_too_long = false;
    loop {
        let mut piece = (&mut *input).take(MAX_MESSAGE_BYTES as u64 + 1);
        if piece.read_until(b'\n', &mut line).await? <= MAX_MESSAGE_BYTES || line.ends_with(b"\n") {
            break;
        }
        is_too_long = true;
        line.drain(END_BYTES..line.len() - END_BYTES);
    }
    Ok(match line.trim_ascii() {
        _ if line.is_empty() => None,
        ends if is_too_long => Some(message::too_long(ends)),
        [] => Some(Reading::Ignored),
        whole => Some(message::read(&message::mended(whole))),
    })
}
