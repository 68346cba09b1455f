// Round trips that vary, kept out of the path of those that do not.
#include "harness/sim/cache_server.h"

int64_t cache_server_draw_ns(CacheServer *server) {
    const double factor = ziggurat_lognormal(&server->ziggurat, &server->pcg, server->sigma);
    return (int64_t)fmin((double)server->latency_ns * factor, 0x1p58);
}
