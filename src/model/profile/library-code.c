#include "model/profile/library-code.h"

#include "base/text.h"

typedef enum { UNSET, OF_USER, OF_LIBRARY } Owner;

static const char *const directory_starts[] = {"/rustc/",
                                               "/rust/deps/",
                                               "/cargo/registry/",
                                               "/usr/src/rustc-",
                                               "library/core/src/",
                                               "library/alloc/src/",
                                               "library/std/src/",
                                               "@Base/",
                                               NULL};
static const char *const directory_parts[] = {
    "/include/c++/",      "/libstdc++-v3/",   "/libcxx/include/",    "/rustlib/src/rust/",
    "/lib/gcc/",          "/lib/gcc-cross/",  "/lib64/gcc/",         "/lib/clang/",
    "/usr/include/bits/", "-linux-gnu/bits/", "\\VC\\Tools\\MSVC\\", NULL};
static const char *const modules[] = {"libc.so",    "libc-2",    "libm.so",    "libm-2",     "ld-linux",
                                      "ld-2",       "ld-musl",   "libpthread", "libstdc++.", "libc++.",
                                      "libc++abi.", "libgcc_s.", NULL};
static const char *const scopes[] = {"std::", "__gnu_cxx::", NULL};
static const char *const rust_scopes[] = {"core::", "alloc::", "hashbrown::", NULL};

static bool is_library_path(const char *path) {
  for (const char *const *part = directory_parts; *part; part++)
    if (strstr(path, *part))
      return true;
  return eg_text_starts_with_any(path, directory_starts);
}

/* A C++ program may well have a namespace `core` of its own. */
static bool has_rust(const EgProfile *profile) {
  static const char *const signs[] = {"std::rt::", "core::ops::", "core::iter::", NULL};
  for (guint32 i = 0; i < profile->n_functions; i++)
    if (eg_text_starts_with_any(profile->functions[i].name, signs))
      return true;
  return false;
}

bool eg_is_system_module(const EgProfile *profile, guint32 module) {
  return module != EG_INVALID_INDEX &&
         eg_text_starts_with_any(eg_path_get_basename(profile->modules[module].path), modules);
}

/* The file decides where it is known, since users specialise std::hash and implement core's traits. */
static bool is_library_function(const EgProfile *profile, const EgFrame *frame, bool is_rust) {
  const EgFunction *function = eg_frame_get_function(profile, frame);
  const char *path = function->file ? function->file : frame->file;
  if (eg_is_system_module(profile, frame->module))
    return true;
  if (path && path != eg_path_get_basename(path))
    return is_library_path(path);
  const char *name = function->name + strspn(function->name, "<&");
  return eg_text_starts_with_any(name, scopes) || (is_rust && eg_text_starts_with_any(name, rust_scopes));
}

guint8 *eg_flag_library_frames(const EgProfile *profile) {
  g_autofree guint8 *owners = g_new0(guint8, profile->n_functions + 1);
  bool is_rust = has_rust(profile);
  /* Without a definition's file, a macro can put some of a user's lines into the library; never all. */
  for (guint32 i = 0; i < profile->n_frames; i++) {
    const EgFrame *frame = &profile->frames[i];
    guint8 *owner = &owners[frame->function];
    bool is_decisive = frame->file && !eg_frame_get_function(profile, frame)->file;
    if (*owner == UNSET || (*owner == OF_LIBRARY && is_decisive))
      *owner = is_library_function(profile, frame, is_rust) ? OF_LIBRARY : OF_USER;
  }
  guint8 *flags = g_new(guint8, profile->n_frames + 1);
  for (guint32 i = 0; i < profile->n_frames; i++)
    flags[i] = owners[profile->frames[i].function] == OF_LIBRARY;
  return flags;
}
