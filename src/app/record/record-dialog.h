#pragma once

#include <adwaita.h>

/* A dialog that edits a recording request, runs perf, and shows its progress or the reason for its failure.
 * Signal: `recorded(GFile *file)` when the recording `file` is to be opened; the dialog then closes. */
#define EG_TYPE_RECORD_DIALOG (eg_record_dialog_get_type())
G_DECLARE_FINAL_TYPE(EgRecordDialog, eg_record_dialog, EG, RECORD_DIALOG, AdwWindow)

/* Returns a hidden dialog that is transient for `parent`. GTK owns it, and destroys it when it closes. */
EgRecordDialog *eg_record_dialog_new(GtkWindow *parent);

/* Shows the dialog. If `repeats_last` is true and a request was saved, starts recording that request. */
void eg_record_dialog_present(EgRecordDialog *self, bool repeats_last);
