-- Adapts Neovim's completion menu ("the list") to prose, so that it inserts nothing unasked.
local M = {}

local api = vim.api
local keymaps = require('foreword.keymaps')

--- Maps each buffer in which the list opens by itself to the id of Foreword's client there.
local autotrigger_client = {}

--- Returns the LSP completion item behind a row of the list, or nil if the row is not Foreword's.
local function item_of(row)
  local lsp = type(row) == 'table' and vim.tbl_get(row, 'user_data', 'nvim', 'lsp')
  local client = lsp and vim.lsp.get_client_by_id(lsp.client_id)
  return client and client.name == 'foreword' and lsp.completion_item or nil
end

--- Sets a buffer's 'completeopt' so that opening the list inserts nothing.
--- Without "noselect", Neovim inserts the first item. With "longest", it inserts the common prefix.
function M.set_completeopt(buffer)
  local local_value = vim.bo[buffer].completeopt
  local value = local_value ~= '' and local_value or vim.go.completeopt
  local options = vim.split(value, ',', { trimempty = true })
  for _, option in ipairs({ 'menuone', 'noselect' }) do
    if not vim.list_contains(options, option) then
      table.insert(options, option)
    end
  end
  options = vim.tbl_filter(function(option)
    return option ~= 'longest'
  end, options)
  vim.bo[buffer].completeopt = table.concat(options, ',')
end

--- Sets whether the list opens by itself as the user types in a buffer.
function M.set_autotrigger(client, buffer, is_wanted)
  local is_on = autotrigger_client[buffer] == client.id
  if is_wanted ~= is_on then
    autotrigger_client[buffer] = is_wanted and client.id or nil
    vim.lsp.completion.enable(is_wanted, client.id, buffer, { autotrigger = true })
  end
end

--- Maps Tab to the next item while Foreword's list is open. Call this on CompleteChanged.
--- If the list opens by itself, Up and Down close it and move the cursor, as they would without it.
function M.map_keys()
  if item_of(vim.fn.complete_info({ 'items' }).items[1]) then
    keymaps.override(M, '<Tab>', '<C-n>')
    if autotrigger_client[api.nvim_get_current_buf()] then
      keymaps.override(M, '<Up>', '<C-y><Up>')
      keymaps.override(M, '<Down>', '<C-y><Down>')
    end
  end
end

--- Restores the keys when the list closes, and inserts any part of the item that Neovim left out.
--- Neovim inserts only the first line of a saved phrase, and 0.11 only its first word.
function M.on_complete_done()
  keymaps.restore(M)
  local row = vim.v.completed_item
  local item = item_of(row)
  local rest = item and item.textEdit.newText:sub(#row.word + 1) or ''
  local line, column = unpack(api.nvim_win_get_cursor(0))
  if rest ~= '' and vim.endswith(api.nvim_get_current_line():sub(1, column), row.word) then
    local lines = vim.split(rest, '\n')
    api.nvim_buf_set_text(0, line - 1, column, line - 1, column, lines)
    local last_line_start = #lines == 1 and column or 0
    api.nvim_win_set_cursor(0, { line + #lines - 1, last_line_start + #lines[#lines] })
  end
end

return M
