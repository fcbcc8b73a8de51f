-- Drives Neovim with the set-up that the manual gives. Run by `make test-nvim`.
local manual = table.concat(vim.fn.readfile('docs/editors.md'), '\n')
assert(load(assert(manual:match('```lua\n(.-)\n```'), 'the manual has no Lua')))()

local function await(what, condition)
  assert(vim.wait(60000, condition), 'still waiting for ' .. what)
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

local function counterexample()
  return vim.iter(vim.diagnostic.get(0)):find(function(d) return d.code == 'counterexample' end)
end

local verdict
vim.lsp.handlers['numprove/status'] = function(_, status)
  if status.done and status.results[1] then verdict = status.results[1].status end
end

local folder = vim.fn.tempname() .. ' é'
vim.fn.mkdir(folder)
vim.fn.writefile({ 'vars { account $from  account $to }', 'send [USD/2 100] (source = $from destination = $to)' }, folder .. '/pay.num')
vim.fn.writefile({ '/* é😀 */ prop  debited :success => delta($from) == -100' }, folder .. '/pay.num.props')
vim.cmd.edit(vim.fn.fnameescape(folder .. '/pay.num.props'))

await('the diagnostic', counterexample)
local diagnostic = counterexample()
assert(diagnostic.lnum == 0 and diagnostic.col == #'/* é😀 */ ', vim.inspect(diagnostic))
vim.api.nvim_win_set_cursor(0, { 1, diagnostic.col })

vim.lsp.buf.hover()
await('the hover', function() return vim.b.lsp_floating_preview ~= nil end)
local hover = text_of(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))
assert(hover:find('$from', 1, true) and hover:find('Postings'), hover)

vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == 'Require of callers: $from != $to' end })
await('the fix', function() return text_of(0):find('assume $from != $to', 1, true) ~= nil end)
await('the proof', function() return verdict == 'valid' and not counterexample() end)

vim.lsp.buf.format({ timeout_ms = 60000 })
assert(text_of(0):find('prop debited: success', 1, true), text_of(0))

vim.cmd.split(vim.fn.fnameescape(folder .. '/pay.num'))
await('the script to be served', function() return #vim.lsp.get_clients({ bufnr = 0, name = 'numprove' }) == 1 end)
print('Neovim: diagnostic, hover, fix and formatting work\n')
