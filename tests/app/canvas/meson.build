canvas_test = executable('test-canvas',
  'stage.c',
  'test-images.c',
  'test-navigation.c',
  'test-overlay.c',
  'test-painting.c',
  dependencies: [support_dep, canvas_dep],
)

test('canvas', find_program('xvfb-run'),
  args: ['--auto-servernum', '--server-args=-screen 0 1400x1000x24', canvas_test, test_args],
  depends: layout_helper,
  env: desktop_env,
  protocol: 'tap',
  suite: 'viewer',
  timeout: 600,
)
