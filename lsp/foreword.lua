-- Configures the language server. vim.lsp.enable('foreword') finds this file by its name.
local filetypes = require('foreword.filetypes')

---@type vim.lsp.Config
return {
  cmd = { 'foreword', 'serve' },
  filetypes = filetypes.served(),
  root_markers = { { '.git', '.obsidian' } },
  -- The server sends foreword/better when the neural model's result is late: see docs/protocol.md.
  capabilities = { experimental = { ['foreword/better'] = true } },
  handlers = {
    ['foreword/better'] = function(_, _, context)
      require('foreword.display').refresh(vim.lsp.get_client_by_id(context.client_id))
    end,
  },
  on_attach = function(client, buffer)
    filetypes.restore_omnifunc(buffer)
    require('foreword.saved_settings').send(client)
    require('foreword.display').attach(client, buffer)
  end,
}
