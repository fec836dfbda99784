-- Ghost text, which Tab accepts whole and Ctrl+Right a word at a time.
--
-- vim.lsp.inline_completion suits code, not prose: it waits 200 ms before asking, and meanwhile
-- keeps the old suggestion acceptable, so a quick "Thank y<Tab>" would garble the word.
local M = {}

local api = vim.api
local typing = require('foreword.typing')
local namespace = api.nvim_create_namespace('foreword.ghost')
local AUTOMATIC = 2 -- the protocol's trigger kind, for which Neovim 0.11 has no name

---@type { buffer: integer, text: string }?
local shown

function M.width()
  return shown and api.nvim_strwidth(shown.text) or 0
end

function M.hide()
  if shown and api.nvim_buf_is_loaded(shown.buffer) then
    api.nvim_buf_clear_namespace(shown.buffer, namespace, 0, -1)
  end
  shown = nil
  typing.give_back(M)
end

local function accept_with(key, text)
  local shown_at = typing.moment()
  typing.borrow(M, key, function()
    M.hide()
    -- No autocommand fires between keys that arrive together.
    if typing.is_still(shown_at) then
      api.nvim_paste(text, false, -1)
    else
      typing.feed(key, true)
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
  accept_with('<Tab>', text)
  accept_with('<C-Right>', text:match('^ *[^ ]*'))
end

---@param client vim.lsp.Client
---@param after function called once the answer is on screen
function M.ask(client, after)
  local asked_at = typing.moment()
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context = { triggerKind = AUTOMATIC }
  client:request('textDocument/inlineCompletion', params, function(_, answer)
    if typing.wants_suggestions() and typing.is_still(asked_at) then
      M.hide()
      if answer and answer.items[1] then
        show(answer.items[1].insertText)
      end
      after()
    end
  end)
end

return M
