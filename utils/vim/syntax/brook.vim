" Vim syntax file for Brook: C++, with kernels and streams.

if exists('b:current_syntax')
  finish
endif

runtime! syntax/cpp.vim
unlet! b:current_syntax

" Host code may use these words as names, so they count only before another word.
syntax match brookQualifier '\<\%(kernel\|reduce\|out\|iter\|shared\)\>\ze\_s\+\h'
syntax match brookQualifier '\<\%(vout\|Attribute\)\>\ze\s*\['
syntax keyword brookQualifier GroupSize
syntax match brookStream '<\s*>'

syntax match brookType '\<\%(u\=\%(char\|short\|int\|long\)\|float\|double\)[234]\>'
syntax match brookType '\<\%(short\)\=fixed[234]\=\>'
syntax keyword brookType uchar ushort uint ulong

syntax keyword brookOperator indexof
syntax match brookOperator '\<discard\ze\s*;'
syntax match brookFunction '\%(\.\|->\)\@2<!\<\%(instance\|instanceInGroup\|syncGroup\|push\|iter\)\ze\s*('
syntax keyword brookFunction streamRead streamWrite streamSwap streamSize streamPrint
syntax keyword brookFunction streamGatherOp streamScatterOp

highlight default link brookQualifier StorageClass
highlight default link brookStream Special
highlight default link brookType Type
highlight default link brookOperator Operator
highlight default link brookFunction Function

let b:current_syntax = 'brook'
