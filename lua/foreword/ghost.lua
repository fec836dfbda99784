-- Ghost text that Tab accepts.
--
-- vim.lsp.inline_completion suits code, not prose: it waits 200 ms before asking, and meanwhile
-- keeps the old suggestion acceptable, so a quick "Thank y<Tab>" would garble the word.
local M = {}

local api = vim.api
local namespace = api.nvim_create_namespace('foreword.ghost')

--- Set while a suggestion is on screen.
---@type { buffer: integer, displaced_mapping: table }?
local shown

--- Differs after any edit or move.
local function moment()
  return { api.nvim_get_current_buf(), vim.b.changedtick, api.nvim_win_get_cursor(0) }
end

local function wanted()
  return vim.g.foreword_ghost_text ~= false
    and api.nvim_get_mode().mode:sub(1, 1) == 'i'
    and vim.fn.pumvisible() == 0
    -- A replayed macro has no suggestions, so its Tab would do something else.
    and vim.fn.reg_recording() == ''
end

local function hide()
  local last = shown
  shown = nil
  if not last or not api.nvim_buf_is_loaded(last.buffer) then
    return
  end
  api.nvim_buf_clear_namespace(last.buffer, namespace, 0, -1)
  api.nvim_buf_call(last.buffer, function()
    if last.displaced_mapping.buffer == 1 then
      vim.fn.mapset(last.displaced_mapping)
    else
      vim.cmd('silent! iunmap <buffer> <Tab>')
    end
  end)
end

--- Tab is borrowed only while the text shows, so whatever else maps it goes on working.
local function show(text)
  hide()
  local shown_at = moment()
  local row, column = unpack(api.nvim_win_get_cursor(0))
  shown = {
    buffer = api.nvim_get_current_buf(),
    displaced_mapping = vim.fn.maparg('<Tab>', 'i', false, true),
  }
  api.nvim_buf_set_extmark(0, namespace, row - 1, column, {
    virt_text = { { text, 'ComplHint' } },
    virt_text_pos = 'inline',
    hl_mode = 'combine',
  })
  vim.keymap.set('i', '<Tab>', function()
    hide()
    -- No autocommand fires between keys that arrive together.
    if vim.deep_equal(shown_at, moment()) then
      api.nvim_paste(text, false, -1)
    else
      api.nvim_feedkeys('\t', 'im', false)
    end
  end, { buffer = true, desc = "Accept Foreword's suggestion" })
end

--- The part of an item that follows the cursor. An item begins with what was typed.
local function remainder(item, client)
  local line = api.nvim_get_current_line()
  local column = api.nvim_win_get_cursor(0)[2]
  local start = vim.str_byteindex(line, client.offset_encoding, item.range.start.character)
  return item.insertText:sub(column - start + 1)
end

local function refresh(client, buffer)
  hide()
  if not wanted() or buffer ~= api.nvim_get_current_buf() then
    return
  end
  local asked_at = moment()
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context = { triggerKind = vim.lsp.protocol.InlineCompletionTriggerKind.Automatic }
  client:request('textDocument/inlineCompletion', params, function(_, answer)
    local item = answer and (answer.items or answer)[1]
    if item and wanted() and vim.deep_equal(asked_at, moment()) then
      show(remainder(item, client))
    end
  end, buffer)
end

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  local group = api.nvim_create_augroup('foreword.ghost.' .. buffer, {})
  local asked_at

  local function update()
    if not vim.lsp.buf_is_attached(buffer, client.id) then
      return hide()
    end
    -- One key raises several events, and should cost one request.
    local now = { moment(), wanted() }
    if not vim.deep_equal(asked_at, now) then
      asked_at = now
      refresh(client, buffer)
    end
  end

  api.nvim_create_autocmd({ 'ModeChanged', 'CursorMovedI', 'TextChangedI', 'CompleteChanged' }, {
    group = group,
    buffer = buffer,
    callback = update,
  })
  api.nvim_create_autocmd('BufLeave', { group = group, buffer = buffer, callback = hide })
  vim.schedule(update)
end

return M
