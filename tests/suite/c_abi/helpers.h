/* A string literal as a DunlinText's initialiser. */
#define DUNLIN_TEXT(literal) { (const uint8_t *)(literal), sizeof(literal) - 1 }

static inline void dunlin_write(const DunlinSink *sink, const void *bytes, size_t length) {
  const DunlinSliceU8 slice = { (const uint8_t *)bytes, length };
  sink->append(sink->target, slice);
}

static inline DunlinAgentId dunlin_id(const DunlinScene *scene, uint32_t seat) {
  return seat < scene->ids.len ? scene->ids.first[seat] : scene->id_offset + seat;
}

static inline uint64_t dunlin_mix(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
  bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
  return bits ^ (bits >> 31);
}

/* The next 64 bits of a stream, as a Rust component would draw them. */
static inline uint64_t dunlin_bits(DunlinRandom *random) {
  random->counter += 1;
  return dunlin_mix(random->key ^ dunlin_mix(random->counter * UINT64_C(0x9E3779B97F4A7C15)));
}

/* Uniform from 0 to just under 1. */
static inline double dunlin_uniform(DunlinRandom *random) {
  return (double)(dunlin_bits(random) >> 11) / (double)(UINT64_C(1) << 53);
}
