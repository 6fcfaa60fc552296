// The BLAS and LAPACK routines that FAISS names. Almanac's index needs none, and one that does gets an error.
#include <faiss/impl/FaissException.h>

#define ABSENT(routine) \
    extern "C" int routine() { throw faiss::FaissException("Almanac's FAISS is built without " #routine); }

ABSENT(dgemm_)
ABSENT(dgesvd_)
ABSENT(dgetrf_)
ABSENT(dgetri_)
ABSENT(dsyev_)
ABSENT(sgelsd_)
ABSENT(sgemm_)
ABSENT(sgeqrf_)
ABSENT(sgesvd_)
ABSENT(sgetrf_)
ABSENT(sgetri_)
ABSENT(sorgqr_)
ABSENT(ssyrk_)
