# A slice of what tests/runtime/run does.
runtime_slices = {
  'exports': ['--check=export', '--check=fold', '--check=simplify', 'cases/loop-g*', 'cases/m[ls]-*', 'cases/patch-*', 'models/bert-dynamo'],
  'changes': ['--check=change', '--changes=4', 'models/t5', 'models/wav2vec2'],
}
foreach name, slice : runtime_slices
  test('verify-' + name, runtime_test,
    args: ['--whole', files('main.py'), '--cli', dimscope_cli, slice],
    env: test_env,
    protocol: 'tap',
    suite: 'runtime',
    timeout: 600,
  )
endforeach
