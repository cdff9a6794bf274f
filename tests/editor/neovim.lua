-- Drives `thorp lsp` from Neovim's own client, set up as docs/editors.md says, in a copy of this folder.

---@param what string
---@param holds fun(): boolean
local function wait_until(what, holds)
  assert(vim.wait(120000, holds, 20), "this never happened: " .. what)
end

---@param method string
---@param pattern string where to put the cursor
---@param extra table
---@return any
local function ask(method, pattern, extra)
  assert(vim.fn.search(pattern, "w") > 0, pattern)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), extra)
  local _, answer = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 120000)))
  return assert(answer and answer.result, vim.inspect(answer))
end

local function run()
  dofile("init.lua")
  vim.cmd("edit story.osl")
  vim.api.nvim_buf_set_lines(0, 19, 19, true, { "text: 🐄 <Cuont(1)>" })
  wait_until("an error shows", function() return #vim.diagnostic.get(0) == 1 end)
  local found = vim.diagnostic.get(0)[1]
  assert(vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col) == "Cuont", vim.inspect(found))
  vim.api.nvim_buf_set_lines(0, 19, 20, true, {})
  wait_until("the error goes", function() return #vim.diagnostic.get(0) == 0 end)

  assert(ask("hover", "Count", {}).contents.value:find("Count(list)", 1, true))
  assert(ask("definition", [[for <\zsasa]], {})[1].uri:find("world.toml$"))
  assert(vim.inspect(ask("completion", "news_Leak 1", {})):find("scene_Tinker"))
  vim.lsp.util.apply_workspace_edit(ask("rename", [[<\zsgold]], { newName = "silver" }), "utf-16")
  vim.cmd("wall")
end

local has_passed, failure = pcall(run)
if not has_passed then
  io.stderr:write(tostring(failure), "\n")
end
vim.cmd(has_passed and "qall!" or "cquit")
