test('corpus', executable('test-corpus', 'test-corpus.c', 'truth.c', dependencies: [support_dep, json_dep]),
  args: test_args,
  env: test_env,
  protocol: 'tap',
  suite: 'core',
  timeout: 300,
)
