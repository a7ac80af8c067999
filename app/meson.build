subdir('common')
subdir('cli')
if get_option('gui')
  subdir('layout')
  subdir('viewer')
endif
