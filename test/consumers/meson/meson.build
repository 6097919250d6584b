project('consumer', 'cpp')

brook = dependency('brook')
source = meson.current_source_dir() / '..' / 'src'
flags = ['-I' + source / 'include', '-DSCALE=3']

brookc = generator(
  find_program(brook.get_variable(pkgconfig: 'brookc')),
  output: ['@BASENAME@.cpp', '@BASENAME@.h'],
  depfile: '@BASENAME@.d',
  arguments: flags + ['@INPUT@', '-o', '@OUTPUT0@', '--header', '@OUTPUT1@', '-MD', '-MF', '@DEPFILE@'],
)

executable('app', '../src/main.cpp', brookc.process('../src/scale.br', '../src/total.br'),
           cpp_args: flags, dependencies: brook)
