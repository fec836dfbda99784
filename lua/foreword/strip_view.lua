-- Draws the strip in a floating window, where it covers no text and shifts none.
local M = {}

local api = vim.api
local namespace = api.nvim_create_namespace('foreword.strip')
local MAX_LABEL_LENGTH = 24 -- characters
local STEP = 16 -- columns: the strip follows the cursor in steps, and holds still within a word
local ABOVE_THE_COMMAND_LINE = 201 -- a z-index, for windows that have no status line

local buffer, window

--- Returns the numbered labels as chunks of virtual text, and their total width in screen cells.
local function chunks_of(labels)
  local chunks, width = {}, 0
  for index, label in ipairs(labels) do
    if vim.fn.strchars(label) > MAX_LABEL_LENGTH then
      label = vim.fn.strcharpart(label, 0, MAX_LABEL_LENGTH - 1) .. '…'
    end
    table.insert(chunks, { (' %d '):format(index), 'ForewordStripNumber' })
    table.insert(chunks, { label .. ' ', 'ForewordStrip' })
    width = width + api.nvim_strwidth(label) + 4 -- the number and three spaces
  end
  return chunks, width
end

--- Returns the screen row and column for the strip, counted from 0. It takes the first of these
--- that has room: under the cursor's line, after that line, or on the status line.
local function screen_position(width, ghost_width)
  local view = vim.fn.getwininfo(api.nvim_get_current_win())[1]
  local left, right = view.wincol - 1 + view.textoff, view.wincol - 1 + view.width
  local status_row = view.winrow - 1 + view.winbar + view.height
  local line = vim.fn.line('.')
  local cursor = vim.fn.screenpos(0, line, vim.fn.col('.'))
  local line_end = vim.fn.screenpos(0, line, vim.fn.col('$'))
  -- Start one to two steps left of the cursor, but stay inside the window.
  local near_cursor = left + math.floor((cursor.col - 1 - left - STEP) / STEP) * STEP
  near_cursor = math.max(math.min(near_cursor, right - width), left)

  local text_end = line_end.col + ghost_width
  local ghost_wraps = text_end > right and vim.wo.wrap
  local under = line_end.row + (ghost_wraps and 1 or 0) -- screenpos() counts rows from 1
  local end_is_visible = line_end.row > 0
  local next_line_is_blank = not vim.fn.getline(line + 1):find('%S')
  if end_is_visible and under < status_row and next_line_is_blank then
    return under, near_cursor
  elseif end_is_visible and text_end + 1 + width <= right then
    return line_end.row - 1, text_end + 1
  end
  return status_row, near_cursor
end

--- Hides the window, but keeps it for the next strip.
function M.hide()
  if window and api.nvim_win_is_valid(window) then
    api.nvim_win_set_config(window, { hide = true })
  end
end

function M.close()
  if window then
    pcall(api.nvim_win_close, window, true)
  end
  window = nil
end

--- Draws the labels with their numbers, or hides the strip if there are none.
---@param labels string[]
---@param ghost_width integer the screen cells that ghost text adds to the cursor's line
function M.show(labels, ghost_width)
  if #labels == 0 then
    return M.hide()
  end
  if not (buffer and api.nvim_buf_is_loaded(buffer)) then
    buffer = api.nvim_create_buf(false, true)
  end
  -- This is virtual text, since editing any buffer's lines would disturb undo and the dot command.
  local chunks, width = chunks_of(labels)
  local mark = { id = 1, virt_text = chunks, virt_text_pos = 'overlay' }
  api.nvim_buf_set_extmark(buffer, namespace, 0, 0, mark)
  local row, column = screen_position(width, ghost_width)
  local config = { relative = 'editor', row = row, col = column, width = width, height = 1 }
  if window and api.nvim_win_is_valid(window) then
    api.nvim_win_set_config(window, vim.tbl_extend('error', config, { hide = false }))
    return
  end
  window = api.nvim_open_win(buffer, false, vim.tbl_extend('error', config, {
    style = 'minimal',
    border = 'none',
    focusable = false,
    noautocmd = true,
    zindex = ABOVE_THE_COMMAND_LINE,
  }))
end

return M
