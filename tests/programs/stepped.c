/* Run one instruction at a time, from begin() to end(), by support/stepper.py. */
#include "fault.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static volatile int sink;

CALLED void begin(void) {
  sink = 1;
}

CALLED void end(void) {
  sink = 2;
}

CALLED int leaf(int x) {
  return x * sink;
}

INLINED int melted(int x) {
  return leaf(x) + leaf(x + 1);
}

/* Its frame has no fixed size, and its first call to getppid() passes through the dynamic linker. */
CALLED int inner(int size) {
  volatile char *bytes = __builtin_alloca((size_t)size);
  bytes[0] = (char)getppid();
  return melted(bytes[0]) + 1;
}

CALLED int outer(int size) {
  return inner(size) + size;
}

static void handler(int number) {
  sink = leaf(number);
}

static void print_mappings(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  if (!maps)
    _exit(1);
  for (int c; (c = getc(maps)) != EOF;)
    putchar(c);
  fclose(maps);
  fflush(stdout);
}

int main(void) {
  pid_t self = getpid();
  signal(SIGUSR1, handler);
  kill(self, 0);
  print_mappings();
  begin();
  sink = outer(sink * 40);
  kill(self, SIGUSR1);
  end();
  return 0;
}
