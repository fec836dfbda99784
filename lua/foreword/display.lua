-- Keeps the displays that the writer has chosen in step with their typing.
local M = {}

local api = vim.api
local filetypes = require('foreword.filetypes')
local ghost = require('foreword.ghost')
local list = require('foreword.list')
local strip = require('foreword.strip')
local typing = require('foreword.typing')
local REST_MS = 200

M.NAMES = { 'ghost', 'strip', 'stripAndGhost', 'list' }

function M.name()
  return vim.g.foreword_display or 'ghost'
end

--- Comments in code get ghost text, and nothing else.
local function chosen(buffer)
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

local function ask(client, buffer)
  local shows = chosen(buffer)
  if shows.ghost then
    ghost.ask(client, strip.draw)
  end
  if shows.strip then
    strip.ask(client)
  end
end

--- What is on screen stays until the new answer takes its place.
function M.ask_again(client)
  local buffer = api.nvim_get_current_buf()
  if client and vim.lsp.buf_is_attached(buffer, client.id) and typing.wants_suggestions() then
    ask(client, buffer)
  end
end

--- Where the cursor comes to rest, the neural model reads up before the first key.
local function report_cursor(client)
  local moved_at = typing.moment()
  vim.defer_fn(function()
    if typing.is_still(moved_at) and vim.lsp.buf_is_attached(0, client.id) then
      client:notify('foreword/cursor', vim.lsp.util.make_position_params(0, client.offset_encoding))
    end
  end, REST_MS)
end

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  for group, like in pairs({
    ComplHint = 'NonText', -- which Neovim 0.11 lacks
    ForewordStrip = 'Pmenu',
    ForewordStripNumber = 'PmenuMatch',
  }) do
    api.nvim_set_hl(0, group, { link = like, default = true })
  end
  local group = api.nvim_create_augroup('foreword.' .. buffer, {})
  local function on(events, callback)
    api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  local asked_at

  local function update()
    -- One key raises several events, and should cost one request.
    local is_wanted = typing.wants_suggestions() and vim.lsp.buf_is_attached(buffer, client.id)
    local now = { typing.moment(), is_wanted, M.name() }
    if buffer ~= api.nvim_get_current_buf() or vim.deep_equal(asked_at, now) then
      return
    end
    asked_at = now
    if not is_wanted then
      return hide()
    end
    ghost.hide()
    if chosen(buffer).strip then
      strip.borrow_keys(client)
    else
      strip.hide()
    end
    list.open_as_typed(client, buffer, chosen(buffer).list)
    ask(client, buffer)
  end

  on({ 'ModeChanged', 'CursorMovedI', 'TextChangedI' }, update)
  on({ 'BufEnter', 'CursorMoved', 'CursorMovedI' }, function()
    report_cursor(client)
  end)
  on('BufLeave', hide)
  on('WinScrolled', strip.draw)
  on('InsertCharPre', strip.before_character)
  on('CompleteChanged', function()
    vim.schedule(update) -- since no window may close during this event
    ghost.hide()
    list.borrow_keys()
  end)
  on('CompleteDone', list.finish)
  if not filetypes.is_code(buffer) then
    list.make_safe(buffer)
  end
  report_cursor(client)
  vim.schedule(update)
end

return M
