#include "app/window/window-record.h"

#include "app/record/record-dialog.h"

static void show_dialog(EgWindow *window, bool repeats_last) {
  EgRecordDialog *dialog = eg_record_dialog_new(GTK_WINDOW(window));
  g_signal_connect_object(dialog, "recorded", G_CALLBACK(eg_window_open_file), window, G_CONNECT_SWAPPED);
  eg_record_dialog_present(dialog, repeats_last);
}

static void start_recording(GSimpleAction *, GVariant *, gpointer window) {
  show_dialog(window, false);
}

static void repeat_recording(GSimpleAction *, GVariant *, gpointer window) {
  show_dialog(window, true);
}

void eg_window_init_record_actions(EgWindow *window) {
  static const GActionEntry entries[] = {{"record", start_recording}, {"record-again", repeat_recording}};
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
}
