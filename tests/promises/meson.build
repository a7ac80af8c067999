# Linked as a user's program is: with the shared library and its public headers alone.
released_program = executable('released-program', 'interface.c', 'program.c',
  dependencies: gio_dep,
  include_directories: public_inc,
  link_with: shared_lib,
)

test('promises',
  executable('test-promises', '../app/cli/shell.c', 'test-promises.c',
    c_args: [
      '-DCLI_PROGRAM="@0@"'.format(dimscope_cli.full_path()),
      '-DRELEASED_PROGRAM="@0@"'.format(released_program.full_path()),
    ],
    dependencies: [support_dep, json_dep],
  ),
  args: test_args,
  depends: [dimscope_cli, released_program],
  env: test_env,
  protocol: 'tap',
  suite: 'cli',
  timeout: 120,
)
