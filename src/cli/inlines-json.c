#include "cli/inlines.h"

#include "cli/json-writer.h"
#include "describe/inlining-text.h"
#include "describe/remark-text.h"
#include "describe/view-text.h"

static void write_position(EgJsonWriter *json, const char *file, guint32 line, guint32 column) {
  eg_json_write_string(json, "file", file);
  eg_json_write_count(json, "line", line);
  eg_json_write_count(json, "column", column);
}

static void write_caller(EgJsonWriter *json, const EgProfile *profile, guint32 caller,
                         guint32 concrete_function) {
  const EgFrame *frame = caller == EG_INVALID_INDEX ? &(EgFrame){0} : &profile->frames[caller];
  write_position(json, frame->file, frame->line, frame->column);
  eg_json_write_string(json, "caller",
                       caller == EG_INVALID_INDEX ? NULL : eg_frame_get_function(profile, frame)->name);
  eg_json_write_string(json, "host",
                       caller == EG_INVALID_INDEX ? NULL : profile->functions[concrete_function].name);
}

static void write_call_flags(EgJsonWriter *json, EgCallFlags flags) {
  eg_json_begin_array(json, "traits");
  for (guint flag = 1; flag <= flags; flag <<= 1)
    if (flags & flag)
      eg_json_write_string(json, NULL, eg_call_flag_get_id(flag));
  eg_json_end_array(json);
}

static void write_reason(EgJsonWriter *json, const EgRemark *remark) {
  eg_json_write_string(json, "reason", remark && *remark->reason ? remark->reason : NULL);
  eg_json_write_count(json, "tier", remark ? remark->tier : 0);
}

static void write_function(EgJsonWriter *json, const EgInlining *inlining, guint32 index) {
  const EgFunction *function = &inlining->profile->functions[index];
  const EgCallSiteSummary *summary = &inlining->summaries[index];
  const EgScale *scale = &inlining->call_tree.scale;
  g_autofree char *description = eg_describe_call_site_summary(inlining, index);
  eg_json_begin_object(json, NULL);
  eg_json_write_string(json, "name", function->name);
  eg_json_write_string(json, "file", function->file);
  eg_json_write_count(json, "line", function->line);
  eg_json_write_weight(json, "total", scale, summary->total);
  eg_json_write_weight(json, "inlined", scale, summary->inlined);
  eg_json_write_string(json, "summary", description);
  eg_json_begin_array(json, "sites");
  for (guint32 i = 0; i < summary->n_sites; i++) {
    const EgCallSite *site = eg_inlining_get_call_site(inlining, index, i);
    eg_json_begin_object(json, NULL);
    eg_json_write_string(json, "status", eg_inline_status_get_id(site->status));
    eg_json_write_boolean(json, "inferred",
                          inlining->profile->frames[site->frame].inference != EG_INFERENCE_NONE);
    write_caller(json, inlining->profile, site->caller, site->concrete_function);
    eg_json_write_weight(json, "weight", scale, site->weight);
    eg_json_write_weight(json, "nested", scale, site->nested);
    write_call_flags(json, site->call.flags);
    write_reason(json, eg_call_site_find_reason(inlining, site).remark);
    eg_json_end_object(json);
  }
  eg_json_end_array(json);
  eg_json_end_object(json);
}

static void write_hot_call(EgJsonWriter *json, const EgInlining *inlining, const EgHotCall *hot_call) {
  EgExplanation explanation = eg_explain_call(&hot_call->call, &hot_call->reason);
  const EgRemark *remark = hot_call->reason.remark;
  eg_json_begin_object(json, NULL);
  eg_json_write_string(json, "callee", hot_call->call.callee);
  write_caller(json, inlining->profile, hot_call->caller, hot_call->concrete_function);
  const EgFrame *origin = &inlining->profile->frames[hot_call->origin];
  eg_json_begin_object(json, "origin");
  eg_json_write_string(json, "name", eg_frame_get_function(inlining->profile, origin)->name);
  write_position(json, origin->file, origin->line, origin->column);
  eg_json_end_object(json);
  eg_json_write_weight(json, "weight", &inlining->call_tree.scale, hot_call->callee_self_weight);
  eg_json_write_weight(json, "total", &inlining->call_tree.scale, hot_call->total);
  eg_json_write_count(json, "callee_size", hot_call->call.size);
  write_call_flags(json, hot_call->call.flags);
  eg_json_write_string(json, "through", hot_call->call.through);
  eg_json_write_string(json, "compiler",
                       eg_compiler_get_name(remark ? remark->compiler : hot_call->call.compiler));
  write_reason(json, remark);
  eg_json_write_boolean(json, "has_other_reasons", hot_call->reason.is_ambiguous);
  eg_json_write_boolean(json, "is_matched_by_names", hot_call->reason.is_matched_by_name);
  eg_json_write_string(json, "meaning", explanation.meaning);
  eg_json_write_string(json, "advice", explanation.advice);
  eg_json_end_object(json);
}

static void write_remark(EgJsonWriter *json, const EgRemark *remark) {
  eg_json_begin_object(json, NULL);
  write_position(json, remark->file, remark->line, remark->column);
  eg_json_write_string(json, "caller", remark->caller);
  eg_json_write_string(json, "callee", remark->callee);
  eg_json_write_boolean(json, "inlined", remark->kind == EG_REMARK_INLINED);
  write_reason(json, remark);
  eg_json_end_object(json);
}

static void write_remark_source(EgJsonWriter *json, const EgInlinesReport *report, guint32 index) {
  const EgProfile *profile = report->inlining->profile;
  const EgRemarks *remarks = eg_profile_get_remarks(profile);
  const EgRemarkSource *source = &g_array_index(remarks->sources, EgRemarkSource, index);
  guint32 n_remarks;
  guint32 n_matching = eg_count_matching_remarks(profile, index, &n_remarks);
  eg_json_begin_object(json, NULL);
  eg_json_write_string(json, "path", source->path);
  eg_json_write_integer(json, "matched", n_matching);
  eg_json_write_integer(json, "unmatched", n_remarks - n_matching);
  eg_json_write_string(json, "damage", source->parse_error);
  if (report->lists_unmatched) {
    eg_json_begin_array(json, "unmatched_remarks");
    for (guint32 i = 0; i < remarks->items->len; i++)
      if (eg_remarks_get_item(remarks, i)->source == index && !eg_profile_matches_remark(profile, i))
        write_remark(json, eg_remarks_get_item(remarks, i));
    eg_json_end_array(json);
  }
  eg_json_end_object(json);
}

void eg_print_inlines_json(const EgInlinesReport *report) {
  const EgInlining *inlining = report->inlining;
  const EgRemarks *remarks = eg_profile_get_remarks(inlining->profile);
  EgJsonWriter *json = eg_json_begin_document();
  eg_json_write_string(json, "event", eg_view_get_event_name(inlining->profile, &report->context->view));
  eg_json_write_string(json, "unit", eg_unit_get_id(inlining->call_tree.scale.unit));
  eg_json_write_weight(json, "total", &inlining->call_tree.scale, inlining->call_tree.items[0].total);
  eg_json_write_boolean(json, "knows_status", inlining->has_known_status);

  eg_json_begin_array(json, "functions");
  for (guint i = 0; i < report->functions->len; i++)
    write_function(json, inlining, g_array_index(report->functions, guint32, i));
  eg_json_end_array(json);

  eg_json_begin_array(json, "not_inlined");
  for (guint i = 0; i < report->hot_calls->len; i++)
    write_hot_call(json, inlining, report->hot_calls->pdata[i]);
  eg_json_end_array(json);

  eg_write_decisions_json(json, report);
  eg_json_begin_array(json, "remarks");
  for (guint32 i = 0; remarks && i < remarks->sources->len; i++)
    write_remark_source(json, report, i);
  eg_json_end_array(json);
  eg_json_write_string(json, "how_to_get_remarks",
                       remarks ? NULL : eg_compiler_get_flag_advice(eg_inlining_get_compiler(inlining)));
  eg_json_end_document(json);
}
