test('installed', find_program('test-installed'),
  args: [meson.project_build_root(), get_option('prefix'), get_option('libdir'), get_option('gui').to_string()],
  depends: programs + translations + desktop_files + shared_lib,
  env: test_env,
  protocol: 'tap',
  suite: 'project',
  timeout: 120,
)
