test('dynamic-forms', runtime_test,
  args: [files('forms.py'), '--cli', dimscope_cli],
  env: test_env,
  protocol: 'tap',
  suite: 'runtime',
  timeout: 300,
)

test('dynamic-trials', runtime_test,
  args: ['--whole', files('trials.py'), '--cli', dimscope_cli, '--only', 'batch*', 'models/*-static', 'models/bert'],
  env: test_env,
  protocol: 'tap',
  suite: 'runtime',
  timeout: 300,
)

# The tester limits its address space, of which AddressSanitizer reserves terabytes.
if not get_option('b_sanitize').contains('address')
  test('dynamic-law', runtime_test,
    args: ['--whole', files('law.py'), '--cli', dimscope_cli, '--count', '200'],
    env: test_env,
    protocol: 'tap',
    suite: 'runtime',
    timeout: 600,
  )
endif
