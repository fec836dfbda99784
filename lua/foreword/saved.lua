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

--- What the user's config gave each client, before anything was added.
local configured = setmetatable({}, { __mode = 'k' })

---@param client vim.lsp.Client
function M.send(client)
  local is_read, saved = pcall(M.read)
  if not is_read then
    return vim.notify_once('Foreword: ' .. saved, vim.log.levels.WARN)
  end
  configured[client] = configured[client]
    or vim.tbl_extend('force', client.config.init_options or {}, client.settings.foreword or {})
  local settings = vim.deepcopy(configured[client])
  -- A malformed value is left for the server to explain.
  if type(settings.blockedWords or {}) == 'table' and type(settings.phrases or {}) == 'table' then
    settings.blockedWords = vim.list_extend(settings.blockedWords or {}, saved.blockedWords)
    settings.phrases = vim.tbl_extend('force', settings.phrases or {}, saved.phrases)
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
