-- What the writer is doing now, and the keys that Foreword borrows from them.
local M = {}

local api = vim.api

--- Differs after any edit or move.
function M.moment()
  return { api.nvim_get_current_buf(), vim.b.changedtick, api.nvim_win_get_cursor(0) }
end

function M.is_still(moment)
  return vim.deep_equal(moment, M.moment())
end

function M.wants_suggestions()
  return api.nvim_get_mode().mode:sub(1, 1) == 'i'
    and vim.fn.pumvisible() == 0
    -- A replayed macro has no suggestions, so its keys would do something else.
    and vim.fn.reg_recording() == ''
    and vim.fn.reg_executing() == ''
end

--- Has keys typed next, before any that are waiting.
function M.feed(keys, through_mappings)
  api.nvim_feedkeys(vim.keycode(keys), through_mappings and 'im' or 'in', false)
end

---@type table<string, { buffer: integer, displaced: table, owner: table }>
local loans = {}

local function give_back(key)
  local loan = loans[key]
  loans[key] = nil
  if loan and api.nvim_buf_is_loaded(loan.buffer) then
    api.nvim_buf_call(loan.buffer, function()
      if loan.displaced.buffer == 1 then
        vim.fn.mapset(loan.displaced)
      else
        pcall(vim.keymap.del, 'i', key, { buffer = true })
      end
    end)
  end
end

--- Maps a key until its owner gives it back, so that whatever else maps it goes on working.
function M.borrow(owner, key, action)
  give_back(key)
  local displaced = vim.fn.maparg(key, 'i', false, true)
  loans[key] = { buffer = api.nvim_get_current_buf(), displaced = displaced, owner = owner }
  vim.keymap.set('i', key, action, { buffer = true, desc = 'Foreword' })
end

function M.give_back(owner)
  for key, loan in pairs(loans) do
    if loan.owner == owner then
      give_back(key)
    end
  end
end

return M
