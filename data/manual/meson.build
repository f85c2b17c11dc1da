docdir = get_option('prefix') / datadir / 'doc/emberglass'
install_subdir(meson.project_source_root() / 'docs', install_dir: docdir, strip_directory: true)

# Manual pages and shell completion are made from each program's --help, so an option is described in one place.
if not meson.can_run_host_binaries()
  warning('Without an exe_wrapper, a cross build has no manual pages or completion.')
  subdir_done()
endif

usage = meson.project_source_root() / 'build-aux/usage'
foreach program : programs
  name = program.name()
  custom_target(
    input: name + '.1.in',
    output: [name + '.1', name, '_' + name, name + '.fish'],
    command: [find_program('python3'), '-B', usage / 'generate.py', program, '@INPUT@', docdir, '@OUTPUT@'],
    depend_files: [usage / 'generate.py', usage / 'help_text.py', usage / 'manual.py', usage / 'completion.py'],
    install: true,
    install_dir: [
      get_option('mandir') / 'man1',
      datadir / 'bash-completion/completions',
      datadir / 'zsh/site-functions',
      datadir / 'fish/vendor_completions.d',
    ],
  )
endforeach
