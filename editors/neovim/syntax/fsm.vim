if exists("b:current_syntax")
  finish
endif
let b:current_syntax = "fsm"

syntax keyword fsmKeyword import enum type machine test clock param variant pushed input sensor
syntax keyword fsmKeyword private event action timer var state parallel final initial choice random
syntax keyword fsmKeyword enter exit tick when after every on for if else let raise history deep
syntax keyword fsmKeyword in as within beyond set seed roll start stop step run by send expect forget
syntax keyword fsmKeyword calls const fn interface best do wait until at least while loop break
syntax keyword fsmKeyword suspend defer up to pub claim always never can assume reach
syntax keyword fsmType bool i32 u32 f32 time distance percent
syntax keyword fsmConstant true false far elapsed dt done beats
syntax match fsmType /\<\u\k*/
syntax match fsmNumber /\<\d\w*\%(\.\d\w*\)\=%\=/
syntax match fsmKeyword /->/
syntax region fsmAttribute start=/#\[/ end=/]/
syntax region fsmString start=/"/ skip=/\\./ end=/"/
syntax region fsmString start=/\<r\z(#*\)"/ end=/"\z1/
syntax match fsmComment "//.*" contains=@Spell
syntax region fsmBlockComment start="/\*" end="\*/" contains=fsmBlockComment,@Spell

highlight default link fsmKeyword Keyword
highlight default link fsmType Type
highlight default link fsmConstant Constant
highlight default link fsmNumber Number
highlight default link fsmAttribute PreProc
highlight default link fsmString String
highlight default link fsmComment Comment
highlight default link fsmBlockComment Comment
