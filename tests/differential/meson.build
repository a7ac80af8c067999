# The tester limits its address space, of which AddressSanitizer reserves terabytes.
if not get_option('b_sanitize').contains('address')
  test('differential', runtime_test,
    args: ['--whole', files('main.py'), '--cli', dimscope_cli, '--count', '400'],
    env: test_env,
    protocol: 'tap',
    suite: 'runtime',
    timeout: 600,
  )
  test('routes', runtime_test,
    args: ['--whole', files('routes.py'), print_rows, '150'],
    env: test_env,
    protocol: 'tap',
    suite: 'runtime',
    timeout: 600,
  )
endif
