benchmark('engine',
  executable('bench-engine', 'bench-engine.c', 'measure.c',
    c_args: '-DBUILD_TYPE="@0@"'.format(get_option('buildtype')),
    dependencies: support_dep,
  ),
  args: [dimscope_cli.full_path(), sketch.full_path(), meson.current_source_dir() / 'peers.py'],
  depends: [dimscope_cli, sketch],
  timeout: 1800,
)
