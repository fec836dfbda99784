-- Defines :Foreword. The rest of the plugin is loaded only when it is needed.
vim.api.nvim_create_user_command('Foreword', function(command)
  require('foreword.commands').run(command)
end, {
  nargs = '*',
  range = true,
  desc = 'Turn Foreword on or off, choose its display, block a word or save a phrase',
  complete = function(arg_lead, command_line)
    return require('foreword.commands').complete(arg_lead, command_line)
  end,
})
