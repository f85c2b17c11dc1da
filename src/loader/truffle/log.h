#pragma once

#include "model/remarks/remarks.h"

/* A line-by-line parser of Truffle's TraceInlining log, which may be mixed with other output. */
typedef struct EgTruffleLog EgTruffleLog;

/* Returns whether `prefix` contains lines of such a log. */
bool eg_truffle_log_probe(const char *prefix, gsize length);

EgTruffleLog *eg_truffle_log_new(void);
void eg_truffle_log_free(EgTruffleLog *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgTruffleLog, eg_truffle_log_free)

/* Parses and modifies `line`. Returns false and sets `error` only if EG_MAX_REMARKS is exceeded. */
bool eg_truffle_log_read_line(EgTruffleLog *self, char *line, GError **error);

/* Adds the decisions of the successful compilations to `remarks`. Returns false and sets `error` if
 * EG_MAX_REMARKS is exceeded. */
[[nodiscard]] bool eg_truffle_log_finish(EgTruffleLog *self, EgRemarks *remarks, GError **error);
