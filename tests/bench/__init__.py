"""The benchmarks and the stack check; see docs/performance.md."""
