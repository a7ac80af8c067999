test_env = environment({
  # Otherwise meson picks one at random, and what a runtime reads from unset memory would differ between runs.
  'MALLOC_PERTURB_': '30',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
})

test_args = ['--tap', '--keep-going']
json_dep = dependency('json-glib-1.0')
runtime_test = find_program('support/runtime-test')
corpus_dir = meson.current_source_dir() / 'corpus'

# A folder adds its program with one line, and gets tests/support with it:
#   test_programs += {'tensor': files('test-reshape.c', 'test-slice.c')}
# It is built at tests/test-tensor.
test_programs = {}

subdir('support')
subdir('core/expr')
subdir('core/model')
subdir('core/infer')
subdir('core/ops')
subdir('core/edit')
subdir('core/export')
subdir('core/simplify')
subdir('core/compare/diff')
subdir('core/measure')
subdir('corpus')
subdir('app/cli')
subdir('app/python')
if get_option('gui')
  subdir('app/layout')
  subdir('app/viewer')
  subdir('app/canvas')
endif
subdir('differential')
subdir('dynamic')
subdir('runtime')
subdir('promises')
subdir('install')
subdir('bench')
subdir('fuzz')

foreach name, sources : test_programs
  program = executable('test-' + name, sources, dependencies: support_dep)
  test(name, program, args: test_args, env: test_env, protocol: 'tap', suite: 'core', timeout: 300)
endforeach
