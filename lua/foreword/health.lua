-- Implements :checkhealth foreword, which checks the program, its servers and the settings.
local M = {}

local health = vim.health

local function check_program()
  local program = vim.lsp.config.foreword.cmd[1]
  if vim.fn.executable(program) == 0 then
    return health.error(program .. ' is not on PATH.', 'Run `pipx install .` in the checkout.')
  end
  local result = vim.system({ program, '--version' }, { text = true }):wait(20000)
  if result.code == 0 then
    health.ok(vim.trim(result.stdout) .. ', at ' .. vim.fn.exepath(program))
  else
    health.error(program .. ' does not run: ' .. result.stderr, 'Install it again.')
  end
end

local function check_servers()
  if not vim.lsp.is_enabled('foreword') then
    return health.warn('Foreword is off.', "Add vim.lsp.enable('foreword') to your config.")
  end
  local clients = vim.lsp.get_clients({ name = 'foreword' })
  if #clients == 0 then
    health.info('No server is running. One starts when you open a prose file.')
  end
  for _, client in ipairs(clients) do
    health.ok('A server is running, in ' .. (client.root_dir or 'no workspace') .. '.')
  end
end

local function check_settings()
  local display = require('foreword.display')
  if vim.list_contains(display.NAMES, display.name()) then
    health.ok('The display is ' .. display.name() .. '.')
  else
    health.error('g:foreword_display must be one of ' .. table.concat(display.NAMES, ', ') .. '.')
  end
  for _, key in ipairs(require('foreword.strip').keys()) do
    if vim.fn.maparg(key, 'i') ~= '' and vim.startswith(display.name(), 'strip') then
      health.warn('The strip takes over your mapping of ' .. key, 'Set g:foreword_strip_keys.')
    end
  end
  local ok, message = pcall(require('foreword.saved_settings').read)
  if not ok then
    health.error(message)
  end
end

function M.check()
  health.start('Foreword')
  if vim.fn.has('nvim-0.11.3') == 0 then
    return health.error('Foreword needs Neovim 0.11.3 or later.')
  end
  check_program()
  check_servers()
  check_settings()
end

return M
