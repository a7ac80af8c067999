viewer_parts = [
  'access',
  'comparing',
  'costs',
  'details',
  'editing',
  'files',
  'finding',
  'haste',
  'problems',
  'program',
  'reading',
  'running',
  'sizes',
  'surgery',
]
viewer_sources = ['../cli/shell.c', 'desktop.c', 'scenario.c']
foreach part : viewer_parts
  viewer_sources += 'test-@0@.c'.format(part)
endforeach

viewer_test = executable('test-viewer', viewer_sources,
  c_args: '-DCLI_PROGRAM="@0@"'.format(dimscope_cli.full_path()),
  dependencies: [support_dep, viewer_dep, dependency('gtk4-x11'), dependency('x11')],
)

# A desktop of its own: no bus, no stored settings, and none of the user's files.
desktop_env = test_env
desktop_env.set('DBUS_SESSION_BUS_ADDRESS', 'disabled:')
desktop_env.set('DIMSCOPE_LAYOUT_HELPER', layout_helper.full_path())
desktop_env.set('GDK_BACKEND', 'x11')
desktop_env.set('GSETTINGS_BACKEND', 'memory')
desktop_env.set('GSETTINGS_SCHEMA_DIR', meson.project_build_root() / 'app/viewer')
desktop_env.set('GSK_RENDERER', 'cairo')
desktop_env.set('GTK_A11Y', 'test')
desktop_env.set('XDG_DATA_HOME', meson.current_build_dir() / 'home')

# A failure ends its process, so each file gets one. They mostly wait, so they run side by side,
# each with its own files and its own range of display numbers.
display = 100
foreach part : viewer_parts
  foreach suffix, mode : part == 'haste' ? {'': 'animated'} : {'': 'still', '-animated': 'animated'}
    display += 10
    own_env = desktop_env
    own_env.set('XDG_DATA_HOME', meson.current_build_dir() / 'home-' + part + suffix)
    test('window-' + part + suffix, find_program('xvfb-run'),
      args: [
        '--server-num=@0@'.format(display), '--auto-servernum', '--server-args=-screen 0 1400x1000x24',
        viewer_test, mode, test_args, '-p', '/' + part,
      ],
      depends: programs,
      env: own_env,
      protocol: 'tap',
      suite: part == 'haste' ? ['viewer'] : ['viewer', mode],
      timeout: 600,
    )
  endforeach
endforeach

run_target('pictures',
  command: [
    'env', '--chdir', meson.project_source_root() / 'docs', 'GDK_SCALE=2',
    find_program('xvfb-run'), '--auto-servernum', '--server-args=-screen 0 2800x2000x24',
    executable('make-pictures', 'pictures.c',
      objects: viewer_test.extract_objects('../cli/shell.c', 'desktop.c', 'scenario.c'),
      dependencies: [support_dep, viewer_dep, dependency('gtk4-x11'), dependency('x11')],
      build_by_default: false,
    ),
  ],
  depends: programs,
  env: desktop_env,
)
