-- The blocked words and phrases that :Foreword has saved. They add to those in the user's config.
local M = {}

function M.path()
  return vim.fs.joinpath(vim.fn.stdpath('data'), 'foreword.json')
end

--- Raises an error if the file is damaged, so that it is not written over.
function M.read()
  local text = vim.uv.fs_stat(M.path()) and table.concat(vim.fn.readfile(M.path()), '\n') or '{}'
  local is_json, saved = pcall(vim.json.decode, text)
  if not is_json or type(saved) ~= 'table' then
    error(M.path() .. ' is not valid JSON. Correct it or delete it.', 0)
  end
  return { blockedWords = saved.blockedWords or {}, phrases = saved.phrases or vim.empty_dict() }
end

--- For each client: the lists that were last sent, and the user's own part of them.
local known = setmetatable({}, { __mode = 'k' })

---@param client vim.lsp.Client
function M.send(client)
  local is_read, saved = pcall(M.read)
  if not is_read then
    return vim.notify_once('Foreword: ' .. saved, vim.log.levels.WARN)
  end
  local settings = vim.tbl_extend('force', client.config.init_options or {}, client.settings.foreword or {})
  known[client] = known[client] or { sent = {}, own = {} }
  local sent, own = known[client].sent, known[client].own
  for name, join in pairs({
    blockedWords = vim.list_extend,
    phrases = function(configured, added)
      return vim.tbl_extend('force', configured, added)
    end,
  }) do
    if not vim.deep_equal(settings[name], sent[name]) then
      own[name] = settings[name]
    end
    -- A malformed value is left for the server to explain.
    if type(own[name] or {}) == 'table' then
      settings[name] = join(vim.deepcopy(own[name] or {}), saved[name])
      sent[name] = vim.deepcopy(settings[name])
    end
  end
  if not vim.deep_equal(settings, client.settings.foreword) then
    client.settings = vim.tbl_extend('force', client.settings, { foreword = settings })
    client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  end
end

---@param edit fun(saved: table)
function M.change(edit)
  local saved = M.read()
  edit(saved)
  vim.fn.mkdir(vim.fs.dirname(M.path()), 'p')
  local partial = M.path() .. '.partial'
  vim.fn.writefile({ vim.json.encode(saved) }, partial)
  assert(vim.uv.fs_rename(partial, M.path()))
  vim.iter(vim.lsp.get_clients({ name = 'foreword' })):each(M.send)
end

return M
