vim.api.nvim_create_user_command('Foreword', function(command)
  require('foreword.commands').run(command)
end, {
  nargs = '*',
  range = true,
  desc = 'Turn Foreword on or off, choose its display, block a word or save a phrase',
  complete = function(begun, line)
    return require('foreword.commands').complete(begun, line)
  end,
})
