-- Neovim's own list, made safe for prose.
local M = {}

local api = vim.api
local typing = require('foreword.typing')

--- The buffers in which the list opens by itself.
local automatic = {}

--- The server's item behind a row of the list, if the row is Foreword's.
local function item_of(row)
  local lsp = type(row) == 'table' and vim.tbl_get(row, 'user_data', 'nvim', 'lsp')
  local client = lsp and vim.lsp.get_client_by_id(lsp.client_id)
  return client and client.name == 'foreword' and lsp.completion_item or nil
end

--- Without noselect, Neovim types the first suggestion for you.
function M.make_safe(buffer)
  local own = vim.bo[buffer].completeopt
  local options = vim.split(own ~= '' and own or vim.go.completeopt, ',', { trimempty = true })
  for _, option in ipairs({ 'menuone', 'noselect' }) do
    if not vim.list_contains(options, option) then
      table.insert(options, option)
    end
  end
  vim.bo[buffer].completeopt = table.concat(vim.tbl_filter(function(option)
    return option ~= 'longest' -- which types what the suggestions share
  end, options), ',')
end

function M.open_as_typed(client, buffer, is_wanted)
  if is_wanted ~= (automatic[buffer] == client.id) then
    automatic[buffer] = is_wanted and client.id or nil
    vim.lsp.completion.enable(is_wanted, client.id, buffer, { autotrigger = true })
  end
end

--- For CompleteChanged. A list that nobody asked for must not take the arrows.
function M.borrow_keys()
  if item_of(vim.fn.complete_info({ 'items' }).items[1]) then
    typing.borrow(M, '<Tab>', '<C-n>')
    if automatic[api.nvim_get_current_buf()] then
      typing.borrow(M, '<Up>', '<C-y><Up>')
      typing.borrow(M, '<Down>', '<C-y><Down>')
    end
  end
end

--- For CompleteDone. Neovim puts in only a phrase's first line, and 0.11 only its first word.
function M.finish()
  typing.give_back(M)
  local row = vim.v.completed_item
  local item = item_of(row)
  local rest = item and item.textEdit.newText:sub(#row.word + 1) or ''
  local line, column = unpack(api.nvim_win_get_cursor(0))
  if rest ~= '' and vim.endswith(api.nvim_get_current_line():sub(1, column), row.word) then
    local lines = vim.split(rest, '\n')
    api.nvim_buf_set_text(0, line - 1, column, line - 1, column, lines)
    api.nvim_win_set_cursor(0, { line + #lines - 1, #lines[#lines] + (#lines == 1 and column or 0) })
  end
end

return M
