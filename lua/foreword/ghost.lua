-- Shows ghost text, which Tab accepts whole and Ctrl+Right a word at a time.
--
-- vim.lsp.inline_completion suits code, not prose: it waits 200 ms before asking, and meanwhile
-- keeps the old suggestion acceptable, so a quick "Thank y<Tab>" would garble the word.
local M = {}

local api = vim.api
local editor = require('foreword.editor')
local keymaps = require('foreword.keymaps')
local namespace = api.nvim_create_namespace('foreword.ghost')
local AUTOMATIC = 2 -- LSP's InlineCompletionTriggerKind.Automatic, which Neovim 0.11 lacks

---@type { buffer: integer, text: string }?
local shown

--- Returns the width of the ghost text in screen cells, or 0 if none is showing.
function M.width()
  return shown and api.nvim_strwidth(shown.text) or 0
end

function M.hide()
  if shown and api.nvim_buf_is_loaded(shown.buffer) then
    api.nvim_buf_clear_namespace(shown.buffer, namespace, 0, -1)
  end
  shown = nil
  keymaps.restore(M)
end

--- Maps `key` to insert `text`. If the text is stale by then, the key does its usual job.
local function map_accept_key(key, text)
  local snapshot = editor.snapshot()
  keymaps.override(M, key, function()
    M.hide()
    -- No autocommand fires between keys that arrive together, so stale text may still be showing.
    if editor.is_unchanged(snapshot) then
      api.nvim_paste(text, false, -1)
    else
      keymaps.feed(key, { remap = true })
    end
  end)
end

local function show(text)
  local row, column = unpack(api.nvim_win_get_cursor(0))
  shown = { buffer = api.nvim_get_current_buf(), text = text }
  api.nvim_buf_set_extmark(0, namespace, row - 1, column, {
    virt_text = { { text, 'ComplHint' } },
    virt_text_pos = 'inline',
    hl_mode = 'combine',
  })
  map_accept_key('<Tab>', text)
  local first_word = text:match('^ *[^ ]*') -- " as" in " as possible"
  map_accept_key('<C-Right>', first_word)
end

--- Requests ghost text for the cursor, and shows it unless the user has typed or moved meanwhile.
---@param client vim.lsp.Client
---@param on_drawn function called once the result is on screen
function M.request(client, on_drawn)
  local snapshot = editor.snapshot()
  local params = editor.position_params(client)
  params.context = { triggerKind = AUTOMATIC }
  client:request('textDocument/inlineCompletion', params, function(_, result)
    if editor.wants_suggestions() and editor.is_unchanged(snapshot) then
      M.hide()
      if result and result.items[1] then
        show(result.items[1].insertText)
      end
      on_drawn()
    end
  end)
end

return M
