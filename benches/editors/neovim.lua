-- See `run`.

local manual, file, name = unpack(arg)
local STARTS = 11
local PATIENCE = 30000

local function milliseconds(work)
  local start = vim.uv.hrtime()
  local result = work()
  return (vim.uv.hrtime() - start) / 1e6, result
end

local function connect()
  vim.lsp.enable("almanac")
  local function client()
    return vim.lsp.get_clients({ name = "almanac", bufnr = 0 })[1]
  end
  assert(vim.wait(PATIENCE, client, 1), "the server did not start")
  return client()
end

local function disconnect(client)
  client:stop()
  assert(vim.wait(PATIENCE, function() return not vim.lsp.get_client_by_id(client.id) end, 1), "it did not stop")
  vim.lsp.enable("almanac", false)
end

-- The text that Neovim itself finds at a location.
local function text_at(client, uri, range)
  local item = vim.lsp.util.locations_to_items({ { uri = uri, range = range } }, client.offset_encoding)[1]
  return item.text:sub(item.col, item.end_col - 1)
end

-- `request_sync` looks for the answer only every 10 ms.
local function ask(client, method, parameters)
  local start, time, failure, answer = vim.uv.hrtime(), nil, nil, nil
  client:request(method, parameters, function(problem, result)
    time, failure, answer = (vim.uv.hrtime() - start) / 1e6, problem, result
  end)
  assert(vim.wait(PATIENCE, function() return time ~= nil end, 1), method .. " timed out")
  assert(answer and not vim.tbl_isempty(answer), method .. " gave nothing: " .. vim.inspect(failure))
  print(("  %-36s %7.1f ms %5d"):format(method, time, math.max(#answer, 1)))
  return answer
end

local function ask_all(client)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search([[\C\.\zs]] .. name .. "(") > 0, "the file does not call ." .. name)
  local here = vim.lsp.util.make_position_params(0, client.offset_encoding)
  here.context = { includeDeclaration = true }
  local function check(uri, range)
    assert(text_at(client, uri, range) == name, vim.inspect({ uri, range }))
  end
  for _, method in ipairs({ "definition", "references", "implementation" }) do
    for _, location in ipairs(ask(client, "textDocument/" .. method, here)) do
      check(location.uri, location.range)
    end
  end
  check(here.textDocument.uri, ask(client, "textDocument/hover", here).range)
  local item = ask(client, "textDocument/prepareCallHierarchy", here)[1]
  for _, call in ipairs(ask(client, "callHierarchy/incomingCalls", { item = item })) do
    check(call.from.uri, call.fromRanges[1])
  end
  for _, symbol in ipairs(ask(client, "textDocument/documentSymbol", here)) do
    assert(text_at(client, here.textDocument.uri, symbol.selectionRange) == symbol.name, symbol.name)
  end
  local found = ask(client, "workspace/symbol", { query = name })[1].location
  check(found.uri, found.range)
end

assert(loadstring(table.concat(vim.fn.readfile(manual), "\n"):match("```lua\n(.-)```")))()
vim.lsp.handlers["window/showMessage"] = function(_, shown) print("  " .. shown.message) end
vim.cmd.edit(vim.fn.fnameescape(file))

local starts = {}
for _ = 1, STARTS do
  disconnect(connect())
  local time, client = milliseconds(connect)
  table.insert(starts, time)
  disconnect(client)
end
table.sort(starts)
print(("From enabling it to an attached server, median of %d: %.1f ms"):format(STARTS, starts[(STARTS + 1) / 2]))

local client = connect()
print("First answers")
ask_all(client)
print("With two lines above, and text before the name")
vim.fn.setline(".", "--[[🙂é]] " .. vim.fn.getline("."))
vim.api.nvim_buf_set_lines(0, 0, 0, true, { "", "" })
ask_all(client)
disconnect(client)
print("")
