translations = i18n.gettext(meson.project_name(), preset: 'glib')[0]

test('translations', find_program('../build-aux/translations'), args: 'check', protocol: 'tap', suite: 'project')
