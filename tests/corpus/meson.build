test('corpus', executable('test-corpus', 'test-corpus.c', 'truth.c', dependencies: [support_dep, json_dep]),
  args: test_args,
  env: test_env,
  protocol: 'tap',
  suite: 'core',
  timeout: 300,
)

test('edit-cases', runtime_test,
  args: [files('check_edits.py'), '--cli', dimscope_cli],
  env: test_env,
  protocol: 'tap',
  suite: 'runtime',
  timeout: 300,
)

test('surgery', runtime_test,
  args: [files('check_surgery.py'), '--cli', dimscope_cli],
  env: test_env,
  protocol: 'tap',
  suite: 'runtime',
  timeout: 300,
)
