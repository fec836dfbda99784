-- :Foreword and its subcommands. Each returns what to tell the user, or raises what went wrong.
local M = {}

local display = require('foreword.display')
local saved = require('foreword.saved')

local subcommands = {}

function subcommands.toggle()
  local is_on = not vim.lsp.is_enabled('foreword')
  vim.lsp.enable('foreword', is_on)
  return is_on and 'Foreword is on.' or 'Foreword is off.'
end

function subcommands.display(name)
  if name and not vim.list_contains(display.NAMES, name) then
    error('Choose one of ' .. table.concat(display.NAMES, ', ') .. '.', 0)
  end
  vim.g.foreword_display = name or display.name()
  return 'The display is ' .. display.name() .. '.'
end

local function without(words, word)
  return vim.tbl_filter(function(other)
    return other ~= word
  end, words)
end

function subcommands.block(word)
  local before = vim.api.nvim_get_current_line():sub(1, vim.fn.col('.') - 1)
  local after = vim.api.nvim_get_current_line():sub(#before + 1)
  local piece = [[\%(\k\|['’-]\)*]]
  local at_cursor = vim.fn.matchstr(before, piece .. '$') .. vim.fn.matchstr(after, '^' .. piece)
  word = word or vim.fn.matchstr(at_cursor, [[\k\%(.*\k\)\?]])
  if word == '' then
    error('Name a word, or put the cursor on one.', 0)
  end
  saved.change(function(now)
    now.blockedWords = vim.list_extend(without(now.blockedWords, word), { word })
  end)
  return ('Blocked %s. To undo, :Foreword unblock %s'):format(word, word)
end

function subcommands.unblock(word)
  local words = saved.read().blockedWords
  if not vim.list_contains(words, word) then
    return 'Blocked by :Foreword block: ' .. (#words > 0 and table.concat(words, ', ') or 'nothing')
  end
  saved.change(function(now)
    now.blockedWords = without(now.blockedWords, word)
  end)
  return 'Unblocked ' .. word .. '.'
end

--- A command's range holds whole lines, so a selection's own ends are used if it is one.
local function selected_text(command)
  local first, last = vim.fn.getpos("'<"), vim.fn.getpos("'>")
  if first[2] == command.line1 and last[2] == command.line2 then
    return table.concat(vim.fn.getregion(first, last, { type = vim.fn.visualmode() }), '\n')
  end
  return table.concat(vim.fn.getline(command.line1, command.line2), '\n')
end

function subcommands.phrase(abbreviation, command)
  local text = command.range > 0 and vim.trim(selected_text(command)) or ''
  if not abbreviation or text == '' then
    error('Select some text, then give :Foreword phrase an abbreviation.', 0)
  end
  saved.change(function(now)
    now.phrases[abbreviation] = text
  end)
  return 'Saved the phrase as ' .. abbreviation .. '.'
end

local function names()
  return vim.fn.sort(vim.tbl_keys(subcommands))
end

function M.run(command)
  local name, argument = unpack(command.fargs)
  local succeeded, message = false, 'Use ' .. table.concat(names(), ', ') .. '. See :help foreword'
  if subcommands[name] and #command.fargs <= 2 then
    succeeded, message = pcall(subcommands[name], argument, command)
  end
  vim.notify(message, succeeded and vim.log.levels.INFO or vim.log.levels.WARN)
end

function M.complete(begun, line)
  local name = line:match('Foreword%s+(%S+)%s')
  local choices = not name and names()
    or name == 'display' and display.NAMES
    or name == 'unblock' and saved.read().blockedWords
    or {}
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, begun)
  end, choices)
end

return M
