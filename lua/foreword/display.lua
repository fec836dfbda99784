-- Keeps the chosen display (ghost text, the strip or the completion list) in step with the typing.
local M = {}

local api = vim.api
local editor = require('foreword.editor')
local filetypes = require('foreword.filetypes')
local ghost = require('foreword.ghost')
local list = require('foreword.list')
local strip = require('foreword.strip')
local DEBOUNCE_MS = 200 -- how long the cursor must be still before its position is sent

--- Maps each of our highlight groups to the group that it links to by default.
local HIGHLIGHTS = {
  ComplHint = 'NonText', -- Neovim 0.11 lacks ComplHint
  ForewordStrip = 'Pmenu',
  ForewordStripNumber = 'PmenuMatch',
}

M.NAMES = { 'ghost', 'strip', 'stripAndGhost', 'list' }

--- Returns the name of the display that the user has chosen.
function M.name()
  return vim.g.foreword_display or 'ghost'
end

--- Returns which displays are on in a buffer. Comments in code only ever get ghost text.
local function enabled_in(buffer)
  local name = filetypes.is_code(buffer) and 'ghost' or M.name()
  return {
    ghost = (name == 'ghost' or name == 'stripAndGhost') and vim.g.foreword_ghost_text ~= false,
    strip = name == 'strip' or name == 'stripAndGhost',
    list = name == 'list',
  }
end

local function hide()
  ghost.hide()
  strip.hide()
end

local function request(client, buffer)
  local enabled = enabled_in(buffer)
  if enabled.ghost then
    ghost.request(client, strip.draw)
  end
  if enabled.strip then
    strip.request(client)
  end
end

--- Requests suggestions for the cursor again. Those on screen stay until the new ones arrive.
function M.refresh(client)
  local buffer = api.nvim_get_current_buf()
  if client and vim.lsp.buf_is_attached(buffer, client.id) and editor.wants_suggestions() then
    request(client, buffer)
  end
end

--- Sends the cursor's position once it has stopped, so that the neural model can prefetch.
local function report_cursor(client)
  local snapshot = editor.snapshot()
  vim.defer_fn(function()
    if editor.is_unchanged(snapshot) and vim.lsp.buf_is_attached(0, client.id) then
      client:notify('foreword/cursor', editor.position_params(client))
    end
  end, DEBOUNCE_MS)
end

--- Sets up the highlights, and the autocommands that update the displays in a buffer.
---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  for name, target in pairs(HIGHLIGHTS) do
    api.nvim_set_hl(0, name, { link = target, default = true })
  end
  local group = api.nvim_create_augroup('foreword.' .. buffer, {})
  local function on(events, callback)
    api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  local last_state

  local function update()
    local is_wanted = editor.wants_suggestions() and vim.lsp.buf_is_attached(buffer, client.id)
    local state = { editor.snapshot(), is_wanted, M.name() }
    -- One key fires several events, but should cost only one request.
    if buffer ~= api.nvim_get_current_buf() or vim.deep_equal(last_state, state) then
      return
    end
    last_state = state
    if not is_wanted then
      return hide()
    end
    ghost.hide()
    if enabled_in(buffer).strip then
      strip.map_keys(client)
    else
      strip.hide()
    end
    list.set_autotrigger(client, buffer, enabled_in(buffer).list)
    request(client, buffer)
  end

  on({ 'ModeChanged', 'CursorMovedI', 'TextChangedI' }, update)
  on({ 'BufEnter', 'CursorMoved', 'CursorMovedI' }, function()
    report_cursor(client)
  end)
  on('BufLeave', hide)
  on('WinScrolled', strip.draw)
  on('InsertCharPre', strip.on_insert_char)
  on('CompleteChanged', function()
    vim.schedule(update) -- since no window may close during this event
    ghost.hide()
    list.map_keys()
  end)
  on('CompleteDone', list.on_complete_done)
  if not filetypes.is_code(buffer) then
    list.set_completeopt(buffer)
  end
  report_cursor(client)
  vim.schedule(update)
end

return M
