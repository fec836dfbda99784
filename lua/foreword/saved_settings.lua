-- Stores the blocked words and phrases that :Foreword saves, and sends them to the server together
-- with those in the user's config.
local M = {}

function M.path()
  return vim.fs.joinpath(vim.fn.stdpath('data'), 'foreword.json')
end

--- Returns the saved `blockedWords` and `phrases`.
--- It raises an error if the file is damaged, so that the file is not overwritten.
function M.read()
  local text = '{}'
  if vim.uv.fs_stat(M.path()) then
    text = table.concat(vim.fn.readfile(M.path()), '\n')
  end
  local is_json, saved = pcall(vim.json.decode, text)
  if not is_json or type(saved) ~= 'table' then
    error(M.path() .. ' is not valid JSON. Correct it or delete it.', 0)
  end
  return { blockedWords = saved.blockedWords or {}, phrases = saved.phrases or vim.empty_dict() }
end

--- Holds, for each saved setting, the function that adds its saved value to the configured one.
local MERGERS = {
  blockedWords = vim.list_extend,
  phrases = function(configured, saved)
    return vim.tbl_extend('force', configured, saved)
  end,
}

--- Holds, for each client, the merged values last `sent` and the `configured` values in them.
--- Merging overwrites client.settings, so without this a saved word could never be removed again.
--- The keys are weak, so that a stopped client can be collected.
local history = setmetatable({}, { __mode = 'k' })

--- Merges the saved values into a client's settings, and sends those to its server if they changed.
---@param client vim.lsp.Client
function M.send(client)
  local ok, saved = pcall(M.read)
  if not ok then
    return vim.notify_once('Foreword: ' .. saved, vim.log.levels.WARN)
  end
  local init_options = client.config.init_options or {}
  local settings = vim.tbl_extend('force', init_options, client.settings.foreword or {})
  history[client] = history[client] or { sent = {}, configured = {} }
  local sent, configured = history[client].sent, history[client].configured
  for name, merge in pairs(MERGERS) do
    -- A value that we did not send comes from the user's config.
    if not vim.deep_equal(settings[name], sent[name]) then
      configured[name] = settings[name]
    end
    -- A malformed value is left for the server to explain.
    if type(configured[name] or {}) == 'table' then
      settings[name] = merge(vim.deepcopy(configured[name] or {}), saved[name])
      sent[name] = vim.deepcopy(settings[name])
    end
  end
  if not vim.deep_equal(settings, client.settings.foreword) then
    client.settings = vim.tbl_extend('force', client.settings, { foreword = settings })
    client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  end
end

--- Lets `edit` change the saved values, writes them atomically, and sends them to every server.
---@param edit fun(saved: table)
function M.update(edit)
  local saved = M.read()
  edit(saved)
  vim.fn.mkdir(vim.fs.dirname(M.path()), 'p')
  local partial = M.path() .. '.partial'
  vim.fn.writefile({ vim.json.encode(saved) }, partial)
  assert(vim.uv.fs_rename(partial, M.path()))
  vim.iter(vim.lsp.get_clients({ name = 'foreword' })):each(M.send)
end

return M
