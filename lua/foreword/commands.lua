-- Implements :Foreword and its subcommands.
local M = {}

local display = require('foreword.display')
local saved_settings = require('foreword.saved_settings')

--- Each subcommand takes its argument, if any, and the table that Neovim passes to a user command.
--- It returns a message for the user, or raises an error that says what went wrong.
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

--- Returns the word at the cursor with its inner apostrophes and hyphens, or '' if there is none.
local function word_at_cursor()
  local before = vim.api.nvim_get_current_line():sub(1, vim.fn.col('.') - 1)
  local after = vim.api.nvim_get_current_line():sub(#before + 1)
  -- This Vim pattern matches keyword characters, apostrophes and hyphens: 'well-known' with quotes.
  local run = [[\%(\k\|['’-]\)*]]
  local at_cursor = vim.fn.matchstr(before, run .. '$') .. vim.fn.matchstr(after, '^' .. run)
  -- This one runs from the first keyword character to the last, which drops those quotes.
  return vim.fn.matchstr(at_cursor, [[\k\%(.*\k\)\?]])
end

function subcommands.block(word)
  word = word or word_at_cursor()
  if word == '' then
    error('Name a word, or put the cursor on one.', 0)
  end
  saved_settings.update(function(saved)
    saved.blockedWords = vim.list_extend(without(saved.blockedWords, word), { word })
  end)
  return ('Blocked %s. To undo, :Foreword unblock %s'):format(word, word)
end

function subcommands.unblock(word)
  local words = saved_settings.read().blockedWords
  if not vim.list_contains(words, word) then
    return 'Blocked by :Foreword block: ' .. (#words > 0 and table.concat(words, ', ') or 'nothing')
  end
  saved_settings.update(function(saved)
    saved.blockedWords = without(saved.blockedWords, word)
  end)
  return 'Unblocked ' .. word .. '.'
end

--- Returns the text in a command's range. A range holds only line numbers, so if they are those
--- of the last Visual selection, the selection's exact ends are used.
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
  saved_settings.update(function(saved)
    saved.phrases[abbreviation] = text
  end)
  return 'Saved the phrase as ' .. abbreviation .. '.'
end

local function subcommand_names()
  return vim.fn.sort(vim.tbl_keys(subcommands))
end

--- Runs the subcommand that a :Foreword command names, and shows its message or its error.
function M.run(command)
  local name, argument = unpack(command.fargs)
  local succeeded = false
  local message = 'Use ' .. table.concat(subcommand_names(), ', ') .. '. See :help foreword'
  if subcommands[name] and #command.fargs <= 2 then
    succeeded, message = pcall(subcommands[name], argument, command)
  end
  vim.notify(message, succeeded and vim.log.levels.INFO or vim.log.levels.WARN)
end

--- Returns the command-line completions for a subcommand's name or for its argument.
function M.complete(arg_lead, command_line)
  -- This captures a subcommand once a space follows it: "display" in "Foreword display st".
  local name = command_line:match('Foreword%s+(%S+)%s')
  local choices = {}
  if not name then
    choices = subcommand_names()
  elseif name == 'display' then
    choices = display.NAMES
  elseif name == 'unblock' then
    choices = saved_settings.read().blockedWords
  end
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, arg_lead)
  end, choices)
end

return M
