po_dir = meson.project_source_root() / 'po'

desktop_file = i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'applications',
)
metainfo_file = i18n.merge_file(
  input: configure_file(
    input: app_id + '.metainfo.xml.in',
    output: '@PLAINNAME@',
    configuration: {'SCREENSHOTS': get_option('screenshots_url')},
  ),
  output: app_id + '.metainfo.xml',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'metainfo',
)
i18n.merge_file(
  input: app_id + '.mime.xml.in',
  output: app_id + '.xml',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'mime/packages',
)
install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')

# Each validator is a test if it is installed.
validators = {
  'desktop-file': ['desktop-file-validate', [desktop_file]],
  'metainfo': ['appstreamcli', ['validate', '--no-net', metainfo_file]],
  'schema': ['glib-compile-schemas', ['--strict', '--dry-run', meson.current_source_dir()]],
  'icons': ['xmllint', ['--noout', files('icons' / app_id + '.svg', 'icons' / app_id + '-symbolic.svg')]],
  'translation': ['msgfmt', ['--check', '--output-file=/dev/null', files('../po/de.po')]],
}
foreach name, command : validators
  validator = find_program(command[0], required: false)
  if validator.found()
    test('validate-' + name, validator, args: command[1], suite: 'data')
  endif
endforeach

# For running from the build directory.
gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: true,
  update_mime_database: true,
)
