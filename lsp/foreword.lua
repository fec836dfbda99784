---@type vim.lsp.Config
return {
  cmd = { 'foreword', 'serve' },
  filetypes = { 'text', 'markdown', 'gitcommit' },
  root_markers = { { '.git', '.obsidian' } },
  on_attach = function(client, buffer)
    require('foreword.ghost').attach(client, buffer)
  end,
}
