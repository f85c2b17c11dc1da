document_sources = []
document_sources += files(
  'busy.c',
  'document-inlining.c',
  'document-loading.c',
  'document-search.c',
  'document-selection.c',
  'document-view.c',
  'document.c',
  'job.c',
  'load-job.c',
  'paste.c',
  'profile-source.c',
  'settings.c',
)
app_sources += document_sources
