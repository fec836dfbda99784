-- Draws the strip in a floating window, where it covers no text and shifts none.
local M = {}

local api = vim.api
local namespace = api.nvim_create_namespace('foreword.strip')
local LONGEST_LABEL = 24 -- characters
local STEP = 16 -- columns: the strip follows the cursor in steps, and holds still within a word
local ABOVE_THE_COMMAND_LINE = 201 -- a z-index, for windows that have no status line

local buffer, window

local function chunks_of(labels)
  local chunks, width = {}, 0
  for rank, label in ipairs(labels) do
    if vim.fn.strchars(label) > LONGEST_LABEL then
      label = vim.fn.strcharpart(label, 0, LONGEST_LABEL - 1) .. '…'
    end
    table.insert(chunks, { (' %d '):format(rank), 'ForewordStripNumber' })
    table.insert(chunks, { label .. ' ', 'ForewordStrip' })
    width = width + api.nvim_strwidth(label) + 4
  end
  return chunks, width
end

--- A row and a column of the screen, from 0: under the line, after it, or on the status line.
local function free_place(width, ghost_width)
  local view = vim.fn.getwininfo(api.nvim_get_current_win())[1]
  local left, right = view.wincol - 1 + view.textoff, view.wincol - 1 + view.width
  local status_row = view.winrow - 1 + view.winbar + view.height
  local line = vim.fn.line('.')
  local cursor = vim.fn.screenpos(0, line, vim.fn.col('.'))
  local last = vim.fn.screenpos(0, line, vim.fn.col('$'))
  local near_cursor = left + math.floor((cursor.col - 1 - left - STEP) / STEP) * STEP
  near_cursor = math.max(math.min(near_cursor, right - width), left)

  local text_end = last.col + ghost_width
  local under = last.row + (text_end > right and vim.wo.wrap and 1 or 0)
  if last.row > 0 and under < status_row and not vim.fn.getline(line + 1):find('%S') then
    return under, near_cursor
  elseif last.row > 0 and text_end + 1 + width <= right then
    return last.row - 1, text_end + 1
  end
  return status_row, near_cursor
end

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

function M.show(labels, ghost_width)
  if #labels == 0 then
    return M.hide()
  end
  if not (buffer and api.nvim_buf_is_loaded(buffer)) then
    buffer = api.nvim_create_buf(false, true)
  end
  -- Virtual text, since changing any buffer's lines would disturb undo and the dot command.
  local chunks, width = chunks_of(labels)
  local mark = { id = 1, virt_text = chunks, virt_text_pos = 'overlay' }
  api.nvim_buf_set_extmark(buffer, namespace, 0, 0, mark)
  local row, column = free_place(width, ghost_width)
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
