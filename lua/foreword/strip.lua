-- Controls the strip: three numbered words, each of which one key picks and inserts with a space.
local M = {}

local api = vim.api
local editor = require('foreword.editor')
local ghost = require('foreword.ghost')
local keymaps = require('foreword.keymaps')
local view = require('foreword.strip_view')
local METHOD = 'foreword/strip' -- see docs/protocol.md
local EXTRA_TIMEOUT_MS = 2000 -- how long a pick waits, beyond the neural model's deadline

---@type { snapshot: table, items: table[] }?
local shown

--- Holds the editor's state just after the last pick, and the characters that would replace the
--- pick's space if they were typed next.
local last_pick = { snapshot = {}, takes_space_back = '' }

--- Returns the keys that pick the strip's words, in order.
function M.keys()
  return vim.g.foreword_strip_keys or { '<M-1>', '<M-2>', '<M-3>' }
end

--- Starts a new undo block. Setting 'undolevels' does that: see :help undo-close-block.
local function break_undo()
  vim.cmd('let &g:undolevels = &g:undolevels')
end

--- Applies an item's edit as one undo step.
--- It keeps typed letters that match, and pastes the rest, since the dot command repeats a paste.
local function insert(item, encoding)
  local line = api.nvim_get_current_line()
  local row, column = unpack(api.nvim_win_get_cursor(0))
  local start = vim.str_byteindex(line, encoding, item.range.start.character)
  local stop = vim.str_byteindex(line, encoding, item.range['end'].character)
  local typed = line:sub(start + 1, column)
  local kept = vim.startswith(item.newText, typed) and column - start or 0
  break_undo()
  if start + kept < stop then
    api.nvim_buf_set_text(0, row - 1, start + kept, row - 1, stop, {})
    api.nvim_win_set_cursor(0, { row, start + kept })
  end
  api.nvim_paste(item.newText:sub(kept + 1), false, -1)
  break_undo()
end

--- Handles Enter straight after a pick, by removing the pick's space before the line break.
local function on_enter()
  keymaps.restore(last_pick)
  keymaps.feed('<CR>', { remap = true })
  if editor.is_unchanged(last_pick.snapshot) then
    keymaps.feed('<BS>') -- fed keys go to the front, so this comes before the <CR>
  end
end

--- Returns the strip's items for the cursor. If they have not arrived yet, it waits for the server.
local function current_items(client)
  if shown and editor.is_unchanged(shown.snapshot) then
    return shown.items
  end
  local deadline = tonumber(vim.tbl_get(client.settings, 'foreword', 'neuralDeadlineMs') or 0) or 0
  local timeout = deadline + EXTRA_TIMEOUT_MS
  local response = client:request_sync(METHOD, editor.position_params(client), timeout)
  return response and response.result
end

--- Inserts the strip's item at `index`, and prepares for a key that takes its space back.
local function pick(client, index)
  if not editor.wants_suggestions() then
    return
  end
  local items = current_items(client)
  local item = items and items[index]
  if item then
    insert(item, client.offset_encoding)
    last_pick.snapshot = editor.snapshot()
    last_pick.takes_space_back = item.takesSpaceBack
    keymaps.restore(last_pick)
    if last_pick.takes_space_back ~= '' then
      keymaps.override(last_pick, '<CR>', on_enter)
    end
  end
end

--- Adjusts the character typed straight after a pick. Call this on InsertCharPre.
--- A second space is dropped, and punctuation replaces the pick's space: "you " becomes "you.".
function M.on_insert_char()
  local character, takes_space_back = vim.v.char, last_pick.takes_space_back
  last_pick.takes_space_back = ''
  keymaps.restore(last_pick)
  if takes_space_back == '' or not editor.is_unchanged(last_pick.snapshot) then
    return
  elseif character == ' ' then
    vim.v.char = ''
  elseif takes_space_back:find(character, 1, true) then
    -- If a word touches the cursor, the space moves behind the punctuation.
    local word_follows = api.nvim_get_current_line():find('^%S', vim.fn.col('.'))
    vim.v.char = ''
    keymaps.feed('<BS>' .. character .. (word_follows and ' ' or ''))
  end
end

--- Draws the strip clear of any ghost text, unless its items are stale.
function M.draw()
  if shown and editor.is_unchanged(shown.snapshot) then
    local labels = vim.tbl_map(function(item)
      return item.label
    end, shown.items)
    view.show(labels, ghost.width())
  end
end

function M.hide()
  shown = nil
  view.close()
  keymaps.restore(M)
  keymaps.restore(last_pick)
end

--- Maps the keys that pick. Call this before the words arrive, so that a quick pick is not lost.
function M.map_keys(client)
  for index, key in ipairs(M.keys()) do
    keymaps.override(M, key, function()
      pick(client, index)
    end)
  end
end

--- Requests the strip for the cursor, and draws it unless the user has typed or moved meanwhile.
---@param client vim.lsp.Client
function M.request(client)
  local snapshot = editor.snapshot()
  client:request(METHOD, editor.position_params(client), function(_, items)
    if editor.wants_suggestions() and editor.is_unchanged(snapshot) then
      shown = { snapshot = snapshot, items = items or {} }
      M.draw()
    end
  end)
end

return M
