#pragma once

#include <glib.h>

/* Input that exceeds one of these limits is rejected. docs/limits.md lists them for users. */

constexpr guint EG_MAX_DEPTH = 1000000U;
constexpr guint EG_MAX_JSON_DEPTH = 2 * EG_MAX_DEPTH + 100; /* an object and an array per frame */
constexpr guint EG_MAX_LINE_BYTES = 64U << 20;
constexpr guint EG_MAX_PPROF_RECORD_BYTES = 16U << 20;
constexpr guint EG_MAX_EVENTS = 4096U;
constexpr guint EG_MAX_INSTRUCTIONS = 1000000U; /* of one function that is disassembled */
constexpr guint EG_MAX_SYMBOL_FILE_BYTES = 1U << 30;
constexpr guint64 EG_MAX_SECTION_BYTES = 16ULL << 30;

/* The maximum decompression ratio, enforced once the output exceeds EG_EXPANSION_ALLOWANCE. */
constexpr guint EG_MAX_EXPANSION = 10000U;

#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr guint EG_EXPANSION_ALLOWANCE = 64U << 20;
constexpr guint64 EG_MAX_DECOMPRESSED_BYTES = 256ULL << 30;
constexpr guint EG_MAX_SAMPLES = 250000000U;
constexpr guint EG_MAX_STACK_NODES = 100000000U;
constexpr guint EG_MAX_TREE_ROWS = 20000000U;
constexpr guint EG_MAX_REMARKS = 20000000U;
#else /* low enough for fuzzers and tests to exceed */
constexpr guint EG_EXPANSION_ALLOWANCE = 1U << 20;
constexpr guint64 EG_MAX_DECOMPRESSED_BYTES = 2ULL << 20;
constexpr guint EG_MAX_SAMPLES = 50000U;
constexpr guint EG_MAX_STACK_NODES = 50000U;
constexpr guint EG_MAX_TREE_ROWS = 20000U;
constexpr guint EG_MAX_REMARKS = 5000U;
#endif

/* Each returns false and sets `error`, with the code EG_ERROR_LIMIT, if `count` exceeds its limit. */
bool eg_check_sample_limit(guint64 count, GError **error);
bool eg_check_stack_node_limit(guint64 count, GError **error);
bool eg_check_remark_limit(guint64 count, GError **error);

/* Sets `error` for a sum of weights that exceeds 64 bits, and returns false. */
bool eg_set_weight_overflow_error(GError **error);
