/* Compiled twice, as two source files that each have a static `work`. The argument selects which one runs. */

static volatile unsigned long sink;

#ifdef SECOND_FILE
#line 1 "second.c"
#endif
static __attribute__((noinline)) void work(void) {
  for (long index = 0; index < 30000000; index++)
    sink += index;
}

void run_second(void);

#ifdef SECOND_FILE
void run_second(void) {
  work();
  sink++;
}
#else
int main(int argc, char **) {
  if (argc > 1)
    run_second();
  else
    work();
  return sink == 1;
}
#endif
