#pragma once

#include "app/graph/breadcrumb.h"
#include "app/graph/filter-bar.h"
#include "app/graph/flame-graph-view.h"
#include "app/graph/search-bar.h"
#include "app/graph/timeline.h"
#include "app/panels/callers-panel.h"
#include "app/panels/decisions-panel.h"
#include "app/panels/diagnostics-panel.h"
#include "app/panels/functions-panel.h"
#include "app/panels/inlining-panel.h"
#include "app/panels/inspector.h"
#include "app/source/source-panel.h"
#include "app/widgets/legend-bar.h"
#include "app/window/page.h"
#include "export/exporter.h"

struct _EgPage {
  AdwBin parent_instance;
  EgDocument *document;
  GSimpleActionGroup *actions;
  AdwToast *changed_toast; /* weak */
  bool has_opened_pane;
  bool shows_partial_profile;
  const EgExporter *default_exporter; /* of the open file chooser */
  GPtrArray *export_slots;            /* a job slot for each export */

  GtkStack *states;
  GtkRevealer *progress_revealer;
  GtkLabel *progress_label;
  GtkProgressBar *progress_bar;
  AdwStatusPage *failure;
  GtkWidget *program_button;
  GtkWidget *banner;
  GtkLabel *banner_label;
  EgSearchBar *search_bar;
  EgTimeline *timeline;
  GtkWidget *history_buttons;
  EgBreadcrumb *breadcrumb;
  EgLegendBar *category_legend;
  EgFilterBar *filter_bar;
  GtkWidget *no_samples;
  GtkWidget *partial_notice;
  EgFlameGraphView *graph_view;
  EgInspector *inspector;
  GtkPaned *vertical_paned;
  GtkStack *panes;
  EgFunctionsPanel *functions;
  EgCallersPanel *callers;
  EgSourcePanel *source;
  GtkWidget *normalize_button;
  GtkWidget *source_button;
  GtkWidget *timeline_button;
  EgInliningPanel *inlining;
  GtkWidget *inlining_button;
  EgDiagnosticsPanel *diagnostics;
  EgDecisionsPanel *decisions;
  EgLegendBar *legend;
};

/* page-actions.c */

/* Creates the action group of `self`, whose document must be set. */
void eg_page_init_actions(EgPage *self);

/* Derives the state and the sensitivity of each action from the document and the widgets. */
void eg_page_update_actions(EgPage *self);

/* Shows the child of `panes` called `name`, or closes the bottom pane if `name` is "". */
void eg_page_show_pane(EgPage *self, const char *name);

/* page-export.c */

/* Asks for a file, and exports the current view to it with `exporter`, or with the exporter for the extension
 * that the user types. */
void eg_page_export_view(EgPage *self, const EgExporter *exporter);

/* Puts an image of the current view on the clipboard. */
void eg_page_copy_image(EgPage *self);

/* page-remarks.c */

/* Asks for files of compiler remarks, or for a directory if `selects_directory`, and adds them to the
 * document. */
void eg_page_choose_remarks(EgPage *self, bool selects_directory);

/* For a new profile: opens the Inlining pane if remarks were added, and reports each remark source without a
 * match. */
void eg_page_present_remarks(EgPage *self);

/* Shows `message`, the reason why remarks were not added, in a dialog. */
void eg_page_show_remarks_error(EgPage *self, const char *message);
