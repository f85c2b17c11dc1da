#pragma once

#include "record/record-request.h"

#include <adwaita.h>

/* Edits an EgRecordRequest, initially the saved one, and shows the resulting perf command line.
 * Signals: `changed()` after each edit, and `activated()` when the user presses Enter. */
#define EG_TYPE_RECORD_FORM (eg_record_form_get_type())
G_DECLARE_FINAL_TYPE(EgRecordForm, eg_record_form, EG, RECORD_FORM, AdwBin)

/* Returns the current request. `self` owns it, and updates it on each edit. */
const EgRecordRequest *eg_record_form_get_request(const EgRecordForm *self);

/* Returns true if the request has a non-empty command or a selected process, whether or not that is valid. */
bool eg_record_form_has_target(const EgRecordForm *self);

/* Shows `message` until the next edit. An empty `message` hides the error. */
void eg_record_form_show_error(EgRecordForm *self, const char *message);

/* Sets the text of `label` to `command`, wrapped without hyphenation and never inside an option's name. */
void eg_label_set_command(GtkLabel *label, const char *command);
