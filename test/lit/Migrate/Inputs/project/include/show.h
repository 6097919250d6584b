#ifdef __cplusplus
extern "C"
#endif
void show(const char *label, const float *values, int count);
