fuzz_lib = static_library('fuzz', 'common.c', 'edits.c', 'entry.c', 'exercise.c', 'inspect.c',
  'mutate.c', 'targets.c',
  dependencies: support_dep,
)

# As tests/fuzz/run configures it.
if get_option('c_args').contains('-fsanitize=fuzzer-no-link')
  executable('fuzzer', objects: fuzz_lib.extract_all_objects(recursive: false),
    link_args: '-fsanitize=fuzzer',
    dependencies: support_dep,
  )
endif

test('fuzz',
  executable('test-fuzz', 'test-findings.c', 'test-fuzzers.c', link_with: fuzz_lib, dependencies: support_dep),
  args: test_args,
  env: test_env,
  protocol: 'tap',
  suite: 'core',
  timeout: 300,
)
