# A Python that was built without AddressSanitizer cannot load a module that was built with it.
if python_dep.found() and not get_option('b_sanitize').contains('address')
  python_env = test_env
  python_env.set('PYTHONPATH', meson.project_build_root() / 'app/python')
  python_env.prepend('PATH', meson.project_build_root() / 'app')
  test('python', runtime_test,
    args: files('main.py'),
    depends: [python_package, dimscope_cli],
    env: python_env,
    protocol: 'tap',
    suite: 'runtime',
    timeout: 600,
  )
endif
