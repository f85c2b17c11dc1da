#pragma once

#include "app/document/document.h"
#include "loader/common/options.h"
#include "model/profile/profile.h"

/* A document's input files, the load in progress, and the profile.
 *
 * A load is a transaction. Its inputs, its profile and that profile's flame graph replace the current ones
 * together, and keep as much of the view as applies to the new profile. If it fails or is cancelled, the
 * document keeps its previous inputs and profile. A new load cancels the one in progress. */

/* Returns a new document, and starts to load `file` into it. The caller owns the reference. */
EgDocument *eg_document_new(GFile *file);

/* Returns a new document, and starts to load the comparison of `other` with the file of `original`, which
 * must have a profile. Inherits the event and the symbol paths of `original`. The caller owns the reference.
 */
EgDocument *eg_document_new_comparison(const EgDocument *original, GFile *other, bool other_is_after);

/* "file": the profile's file, or the "after" side of a comparison. Never NULL. */
GFile *eg_document_get_file(const EgDocument *self);

/* "baseline": the "before" side of a comparison of two files, or NULL. */
GFile *eg_document_get_baseline(const EgDocument *self);

/* "name": the printable title. Never NULL. */
const char *eg_document_get_name(const EgDocument *self);

/* Returns the parent of the file, or NULL for pasted text. The caller owns the reference. */
GFile *eg_document_get_directory(const EgDocument *self);

/* Returns the symbol options from the command line and GSettings, plus the files located for `self`. The
 * caller clears the result with eg_symbol_options_clear(). */
EgSymbolOptions eg_document_get_symbol_options(const EgDocument *self);

/* "loading": true from the start of a load until it fails, is cancelled, or its full profile is current. */
bool eg_document_is_loading(const EgDocument *self);

/* "progress-stage": the printable stage of the latest load, or NULL until that has reported progress. */
const char *eg_document_get_progress_stage(const EgDocument *self);

/* "progress-fraction": the progress of that stage from 0 to 1, or a negative value if it is unknown. */
double eg_document_get_progress_fraction(const EgDocument *self);

/* "load-error": why the latest load ended without a profile, possibly G_IO_ERROR_CANCELLED; or NULL. */
const GError *eg_document_get_load_error(const EgDocument *self);

/* "profile": the profile of the current flame graph, which may be a partial profile; or NULL before the
 * first. */
EgProfile *eg_document_get_profile(const EgDocument *self);

/* "diagnostics": the EgDiagnosticGroup array of the profile, or NULL if there is no profile. */
const GArray *eg_document_get_diagnostics(const EgDocument *self);

/* Returns whether the next load would read any compiler remarks. */
bool eg_document_has_remark_paths(const EgDocument *self);

/* Returns whether eg_document_add_remarks() started the load that is in progress, or whose end is being
 * signalled. */
bool eg_document_is_adding_remarks(const EgDocument *self);

/* Loads the same inputs again. */
void eg_document_reload(EgDocument *self);

/* Reloads with `path`, a binary or a debug file, as the first symbol path. */
void eg_document_reload_with_symbol_path(EgDocument *self, const char *path);

/* Reloads with `path` as the program of a profile that names none. */
void eg_document_reload_with_binary(EgDocument *self, const char *path);

/* Reloads, and allows that one load to query debuginfod. */
void eg_document_reload_with_downloads(EgDocument *self);

/* Reloads with the file and the baseline exchanged. `self` must have a baseline. */
void eg_document_swap_sides(EgDocument *self);

/* Reloads with the compiler remarks of the file or directory `path`, in addition to the current ones. */
void eg_document_add_remarks(EgDocument *self, const char *path);

/* Reloads without compiler remarks. */
void eg_document_remove_remarks(EgDocument *self);

/* Cancels the load in progress, and sets "load-error" to G_IO_ERROR_CANCELLED. */
void eg_document_cancel_load(EgDocument *self);
