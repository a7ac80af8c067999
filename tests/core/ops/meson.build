subdir('control')
subdir('microsoft')
subdir('ml')
subdir('nn')
subdir('tensor')

test_programs += {'listing': files('test-listing.c', 'test-rows.c')}

print_rows = executable('print-rows', 'print-rows.c', dependencies: core_dep)
test('schemas', runtime_test,
  args: ['--whole', files('check-rows.py'), print_rows],
  env: test_env,
  protocol: 'tap',
  suite: 'runtime',
  timeout: 300,
)
