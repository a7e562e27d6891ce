setlocal commentstring=//\ %s comments=:///,:// expandtab shiftwidth=4 smartindent
let b:undo_ftplugin = "setlocal commentstring< comments< expandtab< shiftwidth< smartindent<"
