vim.filetype.add({ extension = { fsm = "fsm" } })
vim.lsp.config("fsm", {
  cmd = { "fsm", "lsp" },
  filetypes = { "fsm" },
  root_markers = { ".git", "Cargo.toml" },
})
vim.lsp.enable("fsm")
