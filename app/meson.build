subdir('common')
subdir('cli')
dimscope_cli = executable('dimscope-cli', 'cli/main.c', dependencies: [cli_dep, common_dep], install: true)
programs = [dimscope_cli]

if get_option('wheel')
  python = import('python').find_installation(pure: false)
  python_dep = python.dependency()
else
  python_dep = dependency(get_option('tests') ? 'python3' : '', required: false, version: '>= 3.9')
endif
if python_dep.found()
  subdir('python')
endif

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
