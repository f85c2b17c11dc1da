#pragma once

#include "model/profile/diagnostic.h"

/* Why a file was not found or cannot be used. It owns the strings of `cause`. Initialize it with zeros. */
typedef struct {
  EgDiagnosticKind kind;
  EgCause cause;
} EgLookupError;

/* Replaces the contents of `self` with `kind` and a deep copy of `cause`. */
void eg_lookup_error_set(EgLookupError *self, EgDiagnosticKind kind, EgCause cause);

/* Frees the strings of `self`, and sets its cause to EG_CAUSE_NONE. */
void eg_lookup_error_clear(EgLookupError *self);
