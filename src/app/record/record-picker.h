#pragma once

#include "record/record-processes.h"

#include <adwaita.h>

/* A searchable list of running processes, which is reloaded each time that it is mapped.
 * Signals: `changed()` when the selection changes, and `activated()` when the user presses Enter. */
#define EG_TYPE_RECORD_PICKER (eg_record_picker_get_type())
G_DECLARE_FINAL_TYPE(EgRecordPicker, eg_record_picker, EG, RECORD_PICKER, AdwBin)

/* Returns the selected process, or NULL if there is none. It is valid until the list is next filtered or
 * reloaded. */
const EgProcess *eg_record_picker_get_process(EgRecordPicker *self);

/* Filters the list by `text`: a pid, or part of a name or command line. Selects the first match. */
void eg_record_picker_search(EgRecordPicker *self, const char *text);
