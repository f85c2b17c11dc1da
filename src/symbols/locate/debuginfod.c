#include "symbols/locate/debuginfod.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <glib/gi18n.h>
#include <unistd.h>

/* The library is loaded on first use: with curl and TLS, it would slow every start. */
static struct {
  typeof(&debuginfod_begin) begin;
  typeof(&debuginfod_end) end;
  typeof(&debuginfod_set_progressfn) set_progressfn;
  typeof(&debuginfod_set_user_data) set_user_data;
  typeof(&debuginfod_get_user_data) get_user_data;
  typeof(&debuginfod_find_executable) find_executable;
  typeof(&debuginfod_find_debuginfo) find_debuginfo;
} library;

typedef struct {
  const EgProgress *progress;
  const char *stage;
} Download;

static gpointer load_library(gpointer) {
  void *handle = dlopen(DEBUGINFOD_SONAME, RTLD_NOW);
#define LOAD(name) (library.name = (typeof(library.name))dlsym(handle, "debuginfod_" #name))
  bool is_complete = handle && LOAD(begin) && LOAD(end) && LOAD(set_progressfn) && LOAD(set_user_data) &&
                     LOAD(get_user_data) && LOAD(find_executable) && LOAD(find_debuginfo);
  return is_complete ? handle : NULL;
}

const char *eg_debuginfod_get_servers(void) {
  const char *servers = g_getenv(DEBUGINFOD_URLS_ENV_VAR);
  return servers && servers[strspn(servers, " ")] ? servers : NULL;
}

static int report_progress(debuginfod_client *client, long done, long size) {
  const Download *download = library.get_user_data(client);
  eg_progress_report(download->progress, download->stage, size > 0 ? (double)done / (double)size : -1);
  return g_cancellable_is_cancelled(download->progress->cancellable);
}

char *eg_debuginfod_fetch(EgDownloadKind kind, const char *build_id, const char *module_name,
                          const EgProgress *progress, EgCause *cause) {
  static GOnce once = G_ONCE_INIT;
  if (g_cancellable_is_cancelled(progress->cancellable)) {
    eg_set_cause(cause, (EgCause){EG_CAUSE_SYSTEM_ERROR, .number = ECANCELED});
    return NULL;
  }
  if (!eg_debuginfod_get_servers()) {
    eg_set_cause(cause, (EgCause){EG_CAUSE_DEBUGINFOD_NO_SERVERS});
    return NULL;
  }
  debuginfod_client *client = g_once(&once, load_library, NULL) ? library.begin() : NULL;
  if (!client) {
    eg_set_cause(cause, (EgCause){EG_CAUSE_DEBUGINFOD_NOT_INSTALLED});
    return NULL;
  }

  g_autofree char *name = g_utf8_make_valid(module_name, -1);
  g_autofree char *stage = g_strdup_printf(_("Downloading symbols for %s…"), name);
  Download download = {progress, stage};
  library.set_user_data(client, &download);
  library.set_progressfn(client, report_progress);
  char *path = NULL;
  int fd = (kind == EG_DOWNLOAD_BINARY ? library.find_executable : library.find_debuginfo)(
      client, (const unsigned char *)build_id, 0, &path);
  library.end(client);
  if (fd == -ENOENT)
    eg_set_cause(cause, (EgCause){EG_CAUSE_DEBUGINFOD_NOT_FOUND});
  else if (fd < 0)
    eg_set_cause(cause, (EgCause){EG_CAUSE_DEBUGINFOD_FAILED, .number = (guint64)-fd});
  else
    close(fd);
  return path;
}
