support_lib = static_library('support',
  'agree.c',
  'check.c',
  'corpus.c',
  'expect.c',
  'folder.c',
  'formula.c',
  'runtime.c',
  'scanner.c',
  'sketch.c',
  'sketch-model.c',
  'sketch-values.c',
  'test.c',
  'test-main.c',
  'wire.c',
  c_args: '-DCORPUS_DIR="@0@"'.format(corpus_dir),
  dependencies: core_dep,
)
support_dep = declare_dependency(link_with: support_lib, include_directories: '.', dependencies: core_dep)

sketch = executable('sketch', 'sketch-main.c', dependencies: support_dep)

test_programs += {'checks': files('test-support.c')}
