-- Overrides Insert-mode keys while a suggestion needs them, and then restores the user's mappings.
local M = {}

local api = vim.api

--- Holds each overridden key's buffer, its previous mapping from maparg(), and its owner.
---@type table<string, { buffer: integer, previous: table, owner: table }>
local overrides = {}

local function restore_key(key)
  local override = overrides[key]
  overrides[key] = nil
  if override and api.nvim_buf_is_loaded(override.buffer) then
    api.nvim_buf_call(override.buffer, function()
      if override.previous.buffer == 1 then
        vim.fn.mapset(override.previous)
      else
        -- A global mapping was only shadowed, so deleting ours brings it back.
        pcall(vim.keymap.del, 'i', key, { buffer = true })
      end
    end)
  end
end

--- Maps `key` in the current buffer until `restore(owner)` is called.
---@param owner table any table that identifies the caller, usually its module
---@param key string
---@param action string|function
function M.override(owner, key, action)
  restore_key(key)
  local previous = vim.fn.maparg(key, 'i', false, true)
  overrides[key] = { buffer = api.nvim_get_current_buf(), previous = previous, owner = owner }
  vim.keymap.set('i', key, action, { buffer = true, desc = 'Foreword' })
end

--- Restores every key that `owner` has overridden.
function M.restore(owner)
  for key, override in pairs(overrides) do
    if override.owner == owner then
      restore_key(key)
    end
  end
end

--- Puts `keys` at the front of the typeahead buffer. Mappings apply to them only with `remap`.
---@param keys string
---@param options? { remap: boolean }
function M.feed(keys, options)
  local remap = options and options.remap
  api.nvim_feedkeys(vim.keycode(keys), remap and 'im' or 'in', false)
end

return M
