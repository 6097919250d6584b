// Restores the options that cpu_begin.inc set.

#ifdef __clang__
#pragma float_control(pop)
#else
#pragma GCC pop_options
#endif
#pragma GCC diagnostic pop
