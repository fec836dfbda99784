local filetypes = require('foreword.filetypes')

---@type vim.lsp.Config
return {
  cmd = { 'foreword', 'serve' },
  filetypes = filetypes.served(),
  root_markers = { { '.git', '.obsidian' } },
  on_attach = function(client, buffer)
    filetypes.leave_code_as_it_was(buffer)
    require('foreword.saved').send(client)
    require('foreword.display').attach(client, buffer)
  end,
}
