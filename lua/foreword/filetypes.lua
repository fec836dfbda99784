-- Lists the filetypes that Foreword attaches to.
-- tests/clients/test_languages_agree.py checks them against the server.
local M = {}

local prose = vim.split(
  'text markdown gitcommit mail tex plaintex rst org typst asciidoc quarto rmd pandoc mdx '
    .. 'markdown.mdx markdown.pandoc',
  ' '
)
local code = vim.split(
  'bash c clojure cmake cpp cs css dart dockerfile elixir go groovy haskell html java javascript '
    .. 'javascriptreact julia kotlin less lisp lua make objc perl php ps1 python r ruby rust scala '
    .. 'scheme scss sh sql swift toml typescript typescriptreact xml yaml zig zsh',
  ' '
)

--- Returns the prose filetypes, and those of code too if g:foreword_comments is set.
function M.served()
  return vim.list_extend(vim.list_slice(prose), vim.g.foreword_comments and code or {})
end

function M.is_code(buffer)
  return vim.list_contains(code, vim.bo[buffer].filetype)
end

--- Gives a code buffer its filetype's own 'omnifunc' back, if no other server completes there.
--- Neovim points that option at LSP when a server attaches, so CTRL-X CTRL-O would stop
--- completing code.
function M.restore_omnifunc(buffer)
  local completers = vim.lsp.get_clients({ bufnr = buffer, method = 'textDocument/completion' })
  local is_alone = vim.iter(completers):all(function(client)
    return client.name == 'foreword'
  end)
  if M.is_code(buffer) and is_alone and vim.bo[buffer].omnifunc == 'v:lua.vim.lsp.omnifunc' then
    vim.bo[buffer].omnifunc = vim.filetype.get_option(vim.bo[buffer].filetype, 'omnifunc')
  end
end

return M
