benchmark('engine',
  executable('bench-engine', 'bench-engine.c', 'measure.c',
    c_args: '-DBUILD_TYPE="@0@"'.format(get_option('buildtype')),
    dependencies: support_dep,
  ),
  args: [dimscope_cli.full_path(), sketch.full_path(), meson.current_source_dir() / 'peers.py'],
  depends: [dimscope_cli, sketch],
  timeout: 1800,
)

benchmark('costs',
  executable('bench-costs', 'bench-costs.c', 'measure.c', dependencies: support_dep),
  args: [dimscope_cli.full_path()],
  depends: dimscope_cli,
  timeout: 300,
)

benchmark('diff',
  executable('bench-diff', 'bench-diff.c', 'measure.c', dependencies: support_dep),
  args: [dimscope_cli.full_path()],
  depends: dimscope_cli,
)

benchmark('edits',
  executable('bench-edits', 'bench-edits.c', 'measure.c', dependencies: support_dep),
  timeout: 600,
)

benchmark('simplify', find_program('bench-simplify'), args: dimscope_cli, timeout: 1800)

if get_option('gui')
  bench_viewer = executable('bench-viewer', 'bench-viewer.c', 'measure.c',
    c_args: '-DBUILD_TYPE="@0@"'.format(get_option('buildtype')),
    dependencies: [support_dep, canvas_dep],
  )
  benchmark('viewer', find_program('xvfb-run'),
    args: ['--auto-servernum', '--server-args=-screen 0 1600x1200x24', bench_viewer, dimscope_exe.full_path()],
    depends: programs,
    env: desktop_env,
    timeout: 600,
  )

  bench_window = executable('bench-window', 'bench-window.c', 'measure.c', dependencies: [support_dep, viewer_dep])
  benchmark('window', find_program('xvfb-run'),
    args: ['--auto-servernum', '--server-args=-screen 0 1600x1200x24', bench_window],
    depends: programs,
    env: desktop_env,
    timeout: 600,
  )
endif

if is_variable('python_env')
  benchmark('python', runtime_test,
    args: files('bench-python.py'),
    depends: python_package,
    env: python_env,
    timeout: 600,
  )
endif
