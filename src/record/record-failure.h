#pragma once

#include "record/record-run.h"

/* The translated explanation of a failed recording. */
typedef struct {
  const char *title; /* static; NULL if the recording succeeded */
  char *advice;      /* plain text with code in backticks, or NULL; the caller frees it with g_free() */
} EgRecordFailure;

/* Returns the failure for a system without perf. */
EgRecordFailure eg_describe_missing_perf(void);

/* Classifies the finished `run` by its file, wait status and output. */
EgRecordFailure eg_describe_record_failure(const EgRecordRun *run);
