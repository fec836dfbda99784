-- Reads the editor's state, so that the displays can tell whether a suggestion still applies.
local M = {}

local api = vim.api

--- Returns a snapshot of the current buffer and cursor, which any edit or move makes stale.
function M.snapshot()
  return { api.nvim_get_current_buf(), vim.b.changedtick, api.nvim_win_get_cursor(0) }
end

--- Returns whether the buffer, its text and the cursor are as they were in `snapshot`.
function M.is_unchanged(snapshot)
  return vim.deep_equal(snapshot, M.snapshot())
end

--- Returns whether ghost text and the strip may show: in Insert mode, with no list and no macro.
function M.wants_suggestions()
  return api.nvim_get_mode().mode:sub(1, 1) == 'i'
    and vim.fn.pumvisible() == 0
    -- A replayed macro has no suggestions, so its keys would do something else.
    and vim.fn.reg_recording() == ''
    and vim.fn.reg_executing() == ''
end

--- Returns the LSP parameters for the current buffer and cursor, in the client's encoding.
---@param client vim.lsp.Client
function M.position_params(client)
  return vim.lsp.util.make_position_params(0, client.offset_encoding)
end

return M
