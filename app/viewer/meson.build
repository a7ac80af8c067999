subdir('canvas')
