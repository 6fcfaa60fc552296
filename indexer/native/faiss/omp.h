// OpenMP's functions for a team of one thread, which is what runs when the compiler skips `#pragma omp`.
#pragma once

inline int omp_get_max_threads() { return 1; }
inline int omp_get_num_threads() { return 1; }
inline int omp_get_thread_num() { return 0; }
inline int omp_get_nested() { return 0; }
inline int omp_in_parallel() { return 0; }
inline void omp_set_nested(int) {}
inline void omp_set_num_threads(int) {}

struct omp_lock_t {};
inline void omp_init_lock(omp_lock_t*) {}
inline void omp_destroy_lock(omp_lock_t*) {}
inline void omp_set_lock(omp_lock_t*) {}
inline void omp_unset_lock(omp_lock_t*) {}
