#pragma once

#include "symbols/elf/elf-file.h"

/* Calls and jumps in the machine code of an ELF file of any architecture. Addresses are link-time addresses.
 */

/* Returns false only if no call ends just before `address`, so that it cannot be a return address. */
bool eg_may_follow_call(const EgElfFile *binary, guint64 address);

/* Returns the target of the function at `function_start` if its first instruction is a jump, or else 0. */
guint64 eg_get_jump_target(const EgElfFile *binary, guint64 function_start);

/* Calls `function` for each unconditional direct jump in `binary`. Every possible instruction address is
 * decoded, so variable-length code also yields false jumps, with arbitrary targets. */
void eg_for_each_jump(const EgElfFile *binary, EgJumpFunc function, gpointer data);
