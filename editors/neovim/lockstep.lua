-- For Neovim 0.11 or later: copy these lines to init.lua, with `lockstep` on the PATH.
vim.filetype.add({ extension = { vsm = "vsm", qasm = "qasm", qinc = "qasm", uc = "imagine", cl = "opencl" } })
vim.lsp.config("lockstep", { cmd = { "lockstep", "lsp" }, filetypes = { "vsm", "qasm", "imagine", "opencl" } })
vim.lsp.enable("lockstep")
