subdir('common')
subdir('cli')
dimscope_cli = executable('dimscope-cli', cli_sources, dependencies: [dimscope_dep, common_dep], install: true)
programs = [dimscope_cli]

if get_option('gui')
  subdir('layout')
  layout_helper = executable('dimscope-layout', 'layout/helper.c',
    dependencies: dependency('libgvc', version: '>= 2.42'),
    install: true,
    install_dir: get_option('libexecdir'),
  )
  programs += layout_helper
  subdir('viewer')
  dimscope_exe = executable('dimscope', 'viewer/main.c', dependencies: [viewer_dep, common_dep], install: true)
  programs += [dimscope_exe, compiled_schema]
endif
