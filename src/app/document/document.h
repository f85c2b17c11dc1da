#pragma once

#include <gio/gio.h>

/* The state of one tab. It is used on the main thread only, and has three parts with a header each:
 *
 *   document-loading.h  the input files, the load in progress, and the profile
 *   document-view.h     view options and their history, the flame graph, selection, zoom and style
 *   document-search.h   the query and its matches
 *
 * Each getter that names a property in quotes has that read-only GObject property. A pointer from a getter
 * belongs to the document, and is valid until the property is next notified.
 *
 * An operation first updates all the state that it affects, then notifies the affected properties, and last
 * emits "changed" once. Every handler therefore sees consistent state: the flame graph is of the current
 * profile, and the selection, zoom and matches are of that flame graph. A widget that depends on one property
 * connects to its `notify::` signal; one that depends on several uses eg_document_connect_changed(). */
#define EG_TYPE_DOCUMENT (eg_document_get_type())
G_DECLARE_FINAL_TYPE(EgDocument, eg_document, EG, DOCUMENT, GObject)

/* Groups of properties, which are notified together. The type is `guint`, as for the signal's parameter. */
typedef enum : guint {
  EG_CHANGED_SOURCE = 1 << 0,      /* "file", "baseline", "name" */
  EG_CHANGED_LOAD_STATE = 1 << 1,  /* "loading", "load-error" */
  EG_CHANGED_PROGRESS = 1 << 2,    /* "progress-stage", "progress-fraction" */
  EG_CHANGED_PROFILE = 1 << 3,     /* "profile", "diagnostics"; implies OPTIONS and FLAME_GRAPH */
  EG_CHANGED_ON_DISK = 1 << 4,     /* no property: another process has rewritten the file */
  EG_CHANGED_OPTIONS = 1 << 5,     /* "options", "can-go-back", "can-go-forward" */
  EG_CHANGED_FLAME_GRAPH = 1 << 6, /* "flame-graph"; implies SELECTION, ZOOM, INLINING and MATCHES */
  EG_CHANGED_SELECTION = 1 << 7,   /* "selected-node" */
  EG_CHANGED_ZOOM = 1 << 8,        /* "zoom-node" */
  EG_CHANGED_STYLE = 1 << 9,       /* "color-mode", "icicle" */
  EG_CHANGED_INLINING = 1 << 10,   /* "inlining" */
  EG_CHANGED_QUERY = 1 << 11,      /* "query" */
  EG_CHANGED_MATCHES = 1 << 12,    /* "matches", "query-error" */
} EgChanges;

/* Handles "changed". `changes` has all the groups that one operation affected. */
typedef void (*EgDocumentChangedFunc)(gpointer observer, EgChanges changes);

/* Connects `handler` to "changed" until `observer`, a GObject, is disposed. */
void eg_document_connect_changed(EgDocument *self, EgDocumentChangedFunc handler, gpointer observer);

/* Cancels the load and all jobs of `self`, and stops monitoring its file. Emits no signal. A load holds a
 * reference to `self`, so the owner must call this before it drops its own. */
void eg_document_close(EgDocument *self);
