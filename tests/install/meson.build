test('installed', find_program('test-installed'),
  args: [meson.project_build_root(), get_option('prefix'), get_option('libdir'), get_option('gui').to_string()],
  depends: programs + translations + desktop_files + shared_lib,
  env: test_env,
  protocol: 'tap',
  suite: 'project',
  timeout: 120,
)

# The test builds the example against the installed copy; this gives it the warnings and linters of our code.
executable('example-shapes', meson.project_source_root() / 'docs/examples/shapes.c', dependencies: dimscope_dep)

# The scanner loads the library into a program of its own, which has no sanitizer.
scanner = find_program('g-ir-scanner', required: false)
if scanner.found() and get_option('b_sanitize') == 'none' and dependency('gobject-introspection-1.0', required: false).found()
  test('introspection', find_program('test-introspection'),
    args: shared_lib,
    env: test_env,
    protocol: 'tap',
    suite: 'project',
    timeout: 120,
  )
endif
