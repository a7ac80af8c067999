subdir('common')
subdir('cli')
dimscope_cli = executable('dimscope-cli', cli_sources, dependencies: [dimscope_dep, common_dep], install: true)
programs = [dimscope_cli]

if get_option('gui')
  subdir('layout')
  subdir('viewer')
endif
