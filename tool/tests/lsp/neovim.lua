-- Usage: nvim --clean --headless -l neovim.lua PAGE FILE
-- Sets Neovim up as the page says, and applies the fix of the file's first diagnostic.
local function say(...) io.stdout:write(table.concat({ ... }), '\n') end
local function await(what, holds) assert(vim.wait(120000, holds, 10), 'timed out before ' .. what) end

vim.cmd('filetype on')
assert(loadstring(table.concat(vim.fn.readfile(arg[1]), '\n'):match('```lua\n(.-)```')))()
vim.cmd.edit(vim.fn.fnameescape(arg[2]))
await('a diagnostic', function() return #vim.diagnostic.get(0) > 0 end)
local shown = vim.diagnostic.get(0)[1]
say('shown: ', shown.lnum, ':', shown.col, ' ', shown.code)

vim.api.nvim_win_set_cursor(0, { shown.lnum + 1, shown.col })
local _, hover = next(vim.lsp.buf_request_sync(0, 'textDocument/hover', vim.lsp.util.make_position_params(0, 'utf-16'), 60000))
say('hover: ', hover.result.contents.value)

vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:match('[Ff]ix: ') end })
await('the diagnostic went', function() return vim.bo.modified and #vim.diagnostic.get(0) == 0 end)
say('line: ', vim.fn.getline(shown.lnum + 1))
say('left: ', #vim.diagnostic.get(0))
