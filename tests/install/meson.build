test('installed', find_program('test-installed'),
  args: [meson.project_build_root(), get_option('prefix'), get_option('libdir'), get_option('gui').to_string()],
  depends: installed_targets,
  env: test_env,
  protocol: 'tap',
  suite: 'project',
  timeout: 120,
)
