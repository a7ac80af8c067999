test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
})

subdir('support')
subdir('core/expr')
subdir('core/model')
subdir('core/infer')
subdir('core/ops/tensor')
subdir('core/ops/nn')
subdir('core/ops/ml')
subdir('core/ops/microsoft')
subdir('core/edit')
subdir('app/cli')
if get_option('gui')
  subdir('app/layout')
  subdir('app/viewer')
endif
subdir('bench')
subdir('fuzz')
