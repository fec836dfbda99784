-- Three numbered words, each of which one key puts in with its space.
local M = {}

local api = vim.api
local ghost = require('foreword.ghost')
local typing = require('foreword.typing')
local view = require('foreword.strip_view')
local METHOD = 'foreword/strip' -- see docs/protocol.md
local PATIENCE_MS = 2000 -- beyond the server's own wait for the neural model

---@type { moment: table, items: table[] }?
local shown

--- The last pick, and the characters that would take its space back.
local owed = { moment = {}, marks = '' }

function M.keys()
  return vim.g.foreword_strip_keys or { '<M-1>', '<M-2>', '<M-3>' }
end

local function position(client)
  return vim.lsp.util.make_position_params(0, client.offset_encoding)
end

local function break_undo()
  vim.cmd('let &g:undolevels = &g:undolevels')
end

--- Through a paste where it can be, which the dot command repeats.
local function insert(item, encoding)
  local line = api.nvim_get_current_line()
  local row, column = unpack(api.nvim_win_get_cursor(0))
  local start = vim.str_byteindex(line, encoding, item.range.start.character)
  local stop = vim.str_byteindex(line, encoding, item.range['end'].character)
  local kept = vim.startswith(item.newText, line:sub(start + 1, column)) and column - start or 0
  break_undo()
  if start + kept < stop then
    api.nvim_buf_set_text(0, row - 1, start + kept, row - 1, stop, {})
    api.nvim_win_set_cursor(0, { row, start + kept })
  end
  api.nvim_paste(item.newText:sub(kept + 1), false, -1)
  break_undo()
end

local function on_enter()
  typing.give_back(owed)
  typing.feed('<CR>', true)
  if typing.is_still(owed.moment) then
    typing.feed('<BS>') -- which goes in front
  end
end

--- A pick that outruns the strip waits for the one that belongs to its place.
local function pick(client, rank)
  if not typing.wants_suggestions() then
    return
  end
  local items = shown and typing.is_still(shown.moment) and shown.items
  local deadline = tonumber(vim.tbl_get(client.settings, 'foreword', 'neuralDeadlineMs') or 0) or 0
  items = items or (client:request_sync(METHOD, position(client), deadline + PATIENCE_MS) or {}).result
  local item = items and items[rank]
  if item then
    insert(item, client.offset_encoding)
    owed.moment, owed.marks = typing.moment(), item.takesSpaceBack
    typing.give_back(owed)
    if owed.marks ~= '' then
      typing.borrow(owed, '<CR>', on_enter)
    end
  end
end

--- For InsertCharPre. A space out of habit is dropped, and a mark goes before the pick's.
function M.before_character()
  local character, marks = vim.v.char, owed.marks
  owed.marks = ''
  typing.give_back(owed)
  if marks == '' or not typing.is_still(owed.moment) then
    return
  elseif character == ' ' then
    vim.v.char = ''
  elseif marks:find(character, 1, true) then
    local word_follows = api.nvim_get_current_line():find('^%S', vim.fn.col('.'))
    vim.v.char = ''
    typing.feed('<BS>' .. character .. (word_follows and ' ' or ''))
  end
end

function M.draw()
  if shown and typing.is_still(shown.moment) then
    local labels = vim.tbl_map(function(item)
      return item.label
    end, shown.items)
    view.show(labels, ghost.width())
  end
end

function M.hide()
  shown = nil
  view.close()
  typing.give_back(M)
  typing.give_back(owed)
end

--- The keys are borrowed before any word shows, so that a quick pick is not lost.
function M.borrow_keys(client)
  for rank, key in ipairs(M.keys()) do
    typing.borrow(M, key, function()
      pick(client, rank)
    end)
  end
end

---@param client vim.lsp.Client
function M.ask(client)
  local asked_at = typing.moment()
  client:request(METHOD, position(client), function(_, items)
    if typing.wants_suggestions() and typing.is_still(asked_at) then
      shown = { moment = asked_at, items = items or {} }
      M.draw()
    end
  end)
end

return M
