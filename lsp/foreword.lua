local filetypes = require('foreword.filetypes')

---@type vim.lsp.Config
return {
  cmd = { 'foreword', 'serve' },
  filetypes = filetypes.served(),
  root_markers = { { '.git', '.obsidian' } },
  -- See docs/protocol.md.
  capabilities = { experimental = { ['foreword/better'] = true } },
  handlers = {
    ['foreword/better'] = function(_, _, context)
      require('foreword.display').ask_again(vim.lsp.get_client_by_id(context.client_id))
    end,
  },
  on_attach = function(client, buffer)
    filetypes.leave_code_as_it_was(buffer)
    require('foreword.saved').send(client)
    require('foreword.display').attach(client, buffer)
  end,
}
