test_programs += {'sizes': files('test-same-dims.c', 'test-sizes.c', 'test-typeset.c')}
test_programs += {'costs': files('test-costs.c', 'test-profile.c')}

test('corpus-costs', runtime_test,
  args: [files('check-costs.py'), dimscope_cli, corpus_dir / 'models'],
  env: test_env,
  protocol: 'tap',
  suite: 'runtime',
  timeout: 600,
)
