/* The plugin ABI of Dunlin, version 1. It is generated from simcore/src/abi; see docs/c-plugins.md. */
/* Times and durations are in nanoseconds. A slice from a plugin may be null if it is empty. */

#ifndef DUNLIN_H
#define DUNLIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _MSC_VER
#define DUNLIN_ALIGNED(bytes) __declspec(align(bytes))
#else
#define DUNLIN_ALIGNED(bytes) __attribute__((aligned(bytes)))
#endif

// The seat of no agent.
#define DunlinNO_SEAT UINT32_MAX

// Stands for the draft's own agent where a seat is expected.
#define DunlinOWN_SEAT (UINT32_MAX - 1)

// Stands for an agent that has died and is no longer held.
#define DunlinFORMER_SEAT (UINT32_MAX - 2)

// Stands for the environment where a seat is expected.
#define DunlinCOMMON_SEAT (UINT32_MAX - 3)

// The number of no zone.
#define DunlinNO_ZONE UINT32_MAX

// Counts additions to version 1 of the ABI. A host loads plugins of its own revision or lower.
#define DunlinREVISION 1

// What a space's places are.
enum DunlinSpaceKind
#if __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // __STDC_VERSION__ >= 202311L
 {
  // Any free point. A library user's own space counts as this, unless its `kind` says otherwise.
  DunlinSpaceKindContinuous,
  // Cells at whole coordinates. Any other point stands for the nearest cell.
  DunlinSpaceKindGrid,
  // Nodes, whose `x` is their number. Distances are hops.
  DunlinSpaceKindGraph,
};
#if __STDC_VERSION__ >= 202311L
typedef enum DunlinSpaceKind DunlinSpaceKind;
#else
typedef uint32_t DunlinSpaceKind;
#endif // __STDC_VERSION__ >= 202311L

// How an item stands.
enum DunlinItemState
#if __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // __STDC_VERSION__ >= 202311L
 {
  // It lies on the ground.
  DunlinItemStateLeft,
  // An agent holds it.
  DunlinItemStateCarried,
  // It is finished, and no one senses it any more.
  DunlinItemStateDone,
};
#if __STDC_VERSION__ >= 202311L
typedef enum DunlinItemState DunlinItemState;
#else
typedef uint32_t DunlinItemState;
#endif // __STDC_VERSION__ >= 202311L

// What came of a `pick`, a `drop` or a `work_on`.
enum DunlinItemOutcome
#if __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // __STDC_VERSION__ >= 202311L
 {
  // The agent now carries it.
  DunlinItemOutcomePicked,
  // It lies where the agent was, and is not done.
  DunlinItemOutcomeDropped,
  // The work counted, and more is needed.
  DunlinItemOutcomeWorking,
  // The agent has finished it.
  DunlinItemOutcomeFinished,
  // It was carried or done already, or another agent got it by the draw.
  DunlinItemOutcomeTaken,
  // It was too far away, or behind a wall.
  DunlinItemOutcomeOutOfReach,
  // The agent carries all that it can.
  DunlinItemOutcomeHandsFull,
  // Its kind is not handled that way, or the agent did not carry what it meant to drop.
  DunlinItemOutcomeImpossible,
};
#if __STDC_VERSION__ >= 202311L
typedef enum DunlinItemOutcome DunlinItemOutcome;
#else
typedef uint32_t DunlinItemOutcome;
#endif // __STDC_VERSION__ >= 202311L

// What `Context::navigate` has found.
enum DunlinProgress
#if __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // __STDC_VERSION__ >= 202311L
 {
  // No way leads there, and the agent stays where it is.
  DunlinProgressNoWay,
  // It is on its way, though other bodies may hold it up.
  DunlinProgressUnderway,
  // It is at the end of its path.
  DunlinProgressArrived,
};
#if __STDC_VERSION__ >= 202311L
typedef enum DunlinProgress DunlinProgress;
#else
typedef uint32_t DunlinProgress;
#endif // __STDC_VERSION__ >= 202311L

// Which trait a component implements.
typedef uint32_t DunlinKindCode;
#define DunlinKindCode_AGENT 0
#define DunlinKindCode_OBJECTIVE 1
#define DunlinKindCode_COMMUNICATION 2
#define DunlinKindCode_ENVIRONMENT 3

typedef struct DunlinSliceU8 {
  const uint8_t *first;
  size_t len;
} DunlinSliceU8;

// UTF-8 text with no terminator.
typedef struct DunlinSliceU8 DunlinText;

// Takes bytes from the other side, so that each side frees only what it allocated.
typedef struct DunlinSink {
  void *target;
  void (*append)(void *target, struct DunlinSliceU8 bytes);
} DunlinSink;

// Which of its methods the component runs. It ignores a hook that it does not know.
typedef uint32_t DunlinHook;
// An algorithm looks over its parameters and the world. There is no state yet.
#define DunlinHook_CHECK 0
// Writes each state, which until then is uninitialised.
#define DunlinHook_NEW 1
#define DunlinHook_STEP 2
#define DunlinHook_TIMERS 3
#define DunlinHook_MAIL 4
#define DunlinHook_PROXIMITY 5
#define DunlinHook_NEWS 6
#define DunlinHook_JUDGE 7
#define DunlinHook_REACH 8
#define DunlinHook_TRANSMIT 9
#define DunlinHook_ARRIVE 10
// An algorithm answers a question for its whole group. It has no state.
#define DunlinHook_PREPARE 11
// An environment says how large its cells are. There is no state yet.
#define DunlinHook_TILE 12
// An algorithm or an objective draws its overlay. It must leave its state as it is.
#define DunlinHook_OVERLAY 13
// Since revision 1. An algorithm builds what its group shares for the whole run. It has no state.
#define DunlinHook_PRECOMPUTE 14
// Since revision 1, like the next. The time has come for which a communication model has asked.
#define DunlinHook_WAKE 15
// The mail holds an agent's own sends that were not acknowledged. An envelope's sender is the addressee,
// or `Address::BY_NAME` if that was dead and its id is not known.
#define DunlinHook_UNACKNOWLEDGED 16

// An instant, counted from the start of the run.
typedef uint64_t DunlinTime;
// The start of the run.
#define DunlinTime_ZERO 0
// Where arithmetic saturates. No event at this instant ever happens.
#define DunlinTime_NEVER UINT64_MAX

// A span of simulated time. Arithmetic saturates at about 584 years.
//
typedef uint64_t DunlinDuration;
// No time at all.
#define DunlinDuration_ZERO 0

// A reading of the world's clock.
typedef struct DunlinClock {
  DunlinTime now;
  uint64_t tick;
  // Zero in a run without ticks.
  DunlinDuration tick_length;
  // The date of time zero, as a span since 1970.
  DunlinDuration start;
} DunlinClock;

typedef struct DunlinVec3 {
  double x;
  double y;
  double z;
} DunlinVec3;

// A box with its sides along the axes, boundary included.
typedef struct DunlinBounds {
  struct DunlinVec3 min;
  struct DunlinVec3 max;
} DunlinBounds;

// A range of indices into an array that is passed beside it.
typedef struct DunlinSpan {
  uint32_t start;
  uint32_t end;
} DunlinSpan;

typedef struct DunlinSliceF64 {
  const double *first;
  size_t len;
} DunlinSliceF64;

typedef struct DunlinSliceU64 {
  const uint64_t *first;
  size_t len;
} DunlinSliceU64;

// How fields divide the space into cells.
typedef struct DunlinTiling {
  // The lowest corner of the first cell.
  struct DunlinVec3 origin;
  double side;
  size_t counts[3];
} DunlinTiling;

// Like a slice, but the component may write the items.
typedef struct DunlinWritableF64 {
  double *first;
  size_t len;
} DunlinWritableF64;

// There is one copy of the values and cells, or one for each unsynchronised partition.
typedef struct DunlinCommons {
  // The keys of its attributes, in `Scene::keys`.
  struct DunlinSpan keys;
  // For each copy, one value for each of `keys`.
  struct DunlinSliceF64 values;
  struct DunlinSliceU64 field_keys;
  const struct DunlinTiling *tiling;
  // For each copy, for each field, its cells. Only the environment may write them.
  struct DunlinWritableF64 cells;
} DunlinCommons;

// Identifies a group. Groups are numbered in the alphabetical order of their names.
typedef uint16_t DunlinGroupId;

// What the world keeps of one agent: one cache line.
//
// A body has two numbers besides its id. Its *seat* is its rank by id among the agents that the
// world still holds. Its *row* is where it lies in memory, near its neighbours in space.
typedef struct DUNLIN_ALIGNED(64) DunlinBody {
  struct DunlinVec3 position;
  struct DunlinVec3 velocity;
  uint32_t seat;
  // Where its private states lie among those of its group.
  uint32_t member;
  // Where its values start in `Scene::attributes`.
  uint32_t attributes;
  DunlinGroupId group;
  uint16_t flags;
} DunlinBody;
// A call passes over a draft with this flag.
#define DunlinBody_DEAD 1
#define DunlinBody_DISCONNECTED (1 << 1)
// The last move was cut short.
#define DunlinBody_STOPPED (1 << 2)
// The velocity only shows the last tick's move, and does not carry on.
#define DunlinBody_PASSING (1 << 3)
// Since revision 1. A fault holds it where it is.
#define DunlinBody_STUCK (1 << 4)
// Since revision 1. A fault leaves it no neighbours, and its rays meet nothing.
#define DunlinBody_BLIND (1 << 5)
// Since revision 1. Its battery is empty, and no hook runs for it.
#define DunlinBody_DRAINED (1 << 6)
// On a draft: move by the offset in `Call::moves`.
#define DunlinBody_MOVE_BY (1 << 8)
// On a draft: move to the place in `Call::moves`.
#define DunlinBody_MOVE_TO (1 << 9)
// On a draft, beside `MOVE_TO`: pass over whatever lies between.
#define DunlinBody_JUMP (1 << 11)
// On a draft: the velocity was set.
#define DunlinBody_STEERED (1 << 10)
// The flags by which a draft asks for a move or a velocity.
#define DunlinBody_ASKED (((DunlinBody_MOVE_BY | DunlinBody_MOVE_TO) | DunlinBody_JUMP) | DunlinBody_STEERED)
// Since revision 1. On a draft with no flag of `ASKED`: drive at the speed `x` and the turn rate `y`
// in `Call::moves`.
#define DunlinBody_DRIVE (1 << 12)
// Since revision 1. On a draft: its senses can misplace things. Its position is the one that it
// believes, and it perceives a neighbour at that position plus the offset that it is given.
#define DunlinBody_PERCEIVES (1 << 13)

typedef struct DunlinSliceBody {
  const struct DunlinBody *first;
  size_t len;
} DunlinSliceBody;

typedef struct DunlinSliceU32 {
  const uint32_t *first;
  size_t len;
} DunlinSliceU32;

// What is the same for all of a group's agents.
typedef struct DunlinGroupFacts {
  double sensing;
  // Infinite when there is no limit.
  double max_speed;
  // The keys of its attributes, in `Scene::keys`.
  struct DunlinSpan keys;
} DunlinGroupFacts;

typedef struct DunlinSliceGroupFacts {
  const struct DunlinGroupFacts *first;
  size_t len;
} DunlinSliceGroupFacts;

typedef struct DunlinSliceSpan {
  const struct DunlinSpan *first;
  size_t len;
} DunlinSliceSpan;

typedef struct DunlinScene {
  struct DunlinClock clock;
  struct DunlinBounds bounds;
  // Whether the space is a torus.
  bool wraps;
  // Whether an offset is a plain difference, and a distance its length.
  bool is_euclidean;
  DunlinSpaceKind kind;
  // How many agents fit into one place, or 0 for any number.
  uint32_t capacity;
  // An agent's partition is its id modulo this.
  uint32_t partitions;
  // How many copies of the environment there are: 1, or `partitions` if they are unsynchronised.
  uint32_t copies;
  struct DunlinCommons commons;
  // By row.
  struct DunlinSliceBody bodies;
  // The row of each seat.
  struct DunlinSliceU32 rows;
  // The ids of the first seats. That of any later one is the seat plus `id_offset`.
  struct DunlinSliceU64 ids;
  uint64_t id_offset;
  // NaN is unset. A flag is 0 or 1, and a text that is set is 1.
  struct DunlinSliceF64 attributes;
  struct DunlinSliceU64 keys;
  struct DunlinSliceGroupFacts groups;
  // Every group's name, end to end.
  DunlinText group_names;
  struct DunlinSliceSpan group_name_spans;
  // Since revision 1. Every living agent has one of these seats, which ascend, or one from
  // `first_unlisted_seat` on. Going through them spares a component most of the kept dead.
  struct DunlinSliceU32 active_seats;
  uint32_t first_unlisted_seat;
} DunlinScene;

typedef void *DunlinSession;

// How a call went wrong.
typedef uint32_t DunlinTrouble;
#define DunlinTrouble_PANIC 0
// The component gave up, or asked for something that it may not.
#define DunlinTrouble_ERROR 1
// The scenario is at fault.
#define DunlinTrouble_REFUSAL 2

typedef struct DunlinSliceVec3 {
  const struct DunlinVec3 *first;
  size_t len;
} DunlinSliceVec3;

// Agents found around one or more places.
typedef struct DunlinFound {
  // The draft that the first list belongs to.
  size_t first;
  // Where each list starts, and then where the last one ends.
  struct DunlinSliceU32 starts;
  struct DunlinSliceU32 rows;
  // One for each row, or none. Then an offset is the difference of the two positions, taken the
  // shorter way round on a torus.
  struct DunlinSliceVec3 offsets;
} DunlinFound;

// A reproducible stream of random numbers.
//
typedef struct DunlinRandom {
  uint64_t key;
  uint64_t counter;
} DunlinRandom;

// Who a message is for.
typedef struct DunlinAddress {
  // An agent's id, or one of the two values below.
  uint64_t id;
  DunlinText name;
} DunlinAddress;
#define DunlinAddress_EVERYONE (UINT64_MAX - 1)
#define DunlinAddress_BY_NAME (UINT64_MAX - 2)

// A label that an algorithm picks to tell its timers apart. Several timers may share one.
typedef uint32_t DunlinTimer;

// Identifies one agent for the whole run. Ids count up from 0 and are never reused.
typedef uint64_t DunlinAgentId;
// The sender of a message that was injected from outside the world.
#define DunlinAgentId_OUTSIDE UINT64_MAX

// The agents whose ids leave this remainder.
typedef struct DunlinShare {
  uint32_t remainder;
  uint32_t divisor;
} DunlinShare;

// A state or an attribute that a newborn starts with.
typedef struct DunlinGift {
  // The role's place in its group's list, or the attribute's key.
  uint64_t key;
  // The attribute's value, as the scene would show it.
  double number;
  // The state or the text, in `Birth::bytes`.
  struct DunlinSpan bytes;
  bool is_state;
} DunlinGift;

typedef struct DunlinSliceGift {
  const struct DunlinGift *first;
  size_t len;
} DunlinSliceGift;

// An agent to add.
typedef struct DunlinBirth {
  DunlinText group;
  // Otherwise the host draws a place.
  bool is_placed;
  struct DunlinVec3 place;
  struct DunlinVec3 velocity;
  struct DunlinSliceGift gifts;
  struct DunlinSliceU8 bytes;
} DunlinBirth;

// What a stroke is. The host leaves out a kind that it does not know.
typedef uint32_t DunlinStrokeKind;
#define DunlinStrokeKind_HEAT 0
#define DunlinStrokeKind_POINT 1
#define DunlinStrokeKind_LINE 2
#define DunlinStrokeKind_CIRCLE 3

// One mark of an overlay.
typedef struct DunlinStroke {
  DunlinStrokeKind kind;
  DunlinText label;
  // The point, the centre, the line's start or the cell's lowest corner.
  struct DunlinVec3 from;
  // The line's end or the cell's highest corner.
  struct DunlinVec3 to;
  // The cell's heat or the circle's radius.
  double value;
} DunlinStroke;

// What an asker perceives of an agent beyond its place, and how that agent's rays lie.
typedef struct DunlinRobotFacts {
  struct DunlinVec3 velocity;
  // From −π to π. For an agent that keeps none, the direction of its velocity.
  double heading;
  // 0 for a point.
  double radius;
  // The share of its battery that is left; 1 if it has none.
  double charge;
  double ray_range;
  // The angle from the heading to the first ray, and that from each ray to the next.
  double first_ray;
  double ray_spacing;
} DunlinRobotFacts;

// One kind of item. Its texts last for the whole call.
typedef struct DunlinItemKindFacts {
  DunlinText name;
  // The name of the zone to which it must be carried, or empty.
  DunlinText deliver_to;
  double reach;
  // 0 if it takes no work.
  DunlinDuration work;
} DunlinItemKindFacts;

// Which items are listed.
typedef uint32_t DunlinItemList;
// Those on the ground that the draft senses, by id.
#define DunlinItemList_SENSED 0
// Those that the draft carries, in the order in which it picked them.
#define DunlinItemList_CARRIED 1
// All that there have been, by id. Strict locality forbids it to an agent.
#define DunlinItemList_ALL 2

// Identifies one item for the whole run. Ids count up from 0, over all kinds.
typedef uint64_t DunlinItemId;

// One item, as the asker perceives it.
typedef struct DunlinItemFacts {
  DunlinItemId id;
  struct DunlinVec3 position;
  // From the asker to it.
  struct DunlinVec3 offset;
  // Kinds are numbered from 0, in the order of their names.
  uint32_t kind;
  DunlinItemState state;
  bool is_in_reach;
} DunlinItemFacts;

typedef struct DunlinSliceItemFacts {
  const struct DunlinItemFacts *first;
  size_t len;
} DunlinSliceItemFacts;

// What an agent does with an item.
typedef uint32_t DunlinItemAction;
#define DunlinItemAction_PICK 0
#define DunlinItemAction_DROP 1
#define DunlinItemAction_WORK_ON 2

// The engine's functions. Each takes `Call::session`, on the call's own
// thread. `draft` is an index into the call's drafts.
typedef struct DunlinHost {
  size_t size;
  // Reports why the call is about to return false. `parameter` may be empty.
  void (*fail)(DunlinSession session, DunlinTrouble trouble, DunlinText parameter, DunlinText message);
  // Lists the neighbours of this draft and of some that follow. Valid until asked again.
  void (*neighbours)(DunlinSession session, size_t draft, struct DunlinFound *out);
  // Lists the agents around a place, less the asker, and makes the place one that an agent could
  // hold. Valid until asked again.
  void (*nearby)(DunlinSession session,
                 size_t draft,
                 struct DunlinVec3 *place,
                 double radius,
                 struct DunlinFound *out);
  bool (*is_free)(DunlinSession session, const struct DunlinVec3 *place);
  bool (*is_clear)(DunlinSession session, const struct DunlinVec3 *from, const struct DunlinVec3 *to);
  uint32_t (*walls_between)(DunlinSession session, const struct DunlinVec3 *from, const struct DunlinVec3 *to);
  bool (*random_free)(DunlinSession session, struct DunlinRandom *random, struct DunlinVec3 *out);
  void (*offset)(DunlinSession session,
                 const struct DunlinVec3 *from,
                 const struct DunlinVec3 *to,
                 struct DunlinVec3 *out);
  double (*distance)(DunlinSession session, const struct DunlinVec3 *from, const struct DunlinVec3 *to);
  // The number of living agents.
  uint64_t (*population)(DunlinSession session, size_t draft);
  // The seat of the agent at this address, `FORMER_SEAT` or `NO_SEAT`.
  uint32_t (*find)(DunlinSession session, size_t draft, const struct DunlinAddress *address);
  void (*name)(DunlinSession session, uint32_t seat, const struct DunlinSink *out);
  // How many of its group were added before it.
  uint64_t (*number)(DunlinSession session, uint32_t seat);
  // Reads a text attribute of a seat, `OWN_SEAT` or `COMMON_SEAT`.
  void (*text)(DunlinSession session, size_t draft, uint32_t seat, uint64_t key, const struct DunlinSink *out);
  void (*set_text)(DunlinSession session, size_t draft, uint64_t key, DunlinText text);
  // Copies a message of the component's own type. False if no agent has the name.
  bool (*send)(DunlinSession session,
               size_t draft,
               const struct DunlinAddress *address,
               struct DunlinSliceU8 bytes);
  // False if a broadcast by this draft would reach no one, so that its bytes do not matter.
  bool (*may_be_heard)(DunlinSession session, size_t draft);
  // A period of zero fires once.
  void (*set_timer)(DunlinSession session,
                    size_t draft,
                    DunlinTimer timer,
                    DunlinDuration after,
                    DunlinDuration period);
  void (*cancel_timer)(DunlinSession session, size_t draft, DunlinTimer timer);
  // Adds an agent to those who hear that the objective is met.
  void (*tell)(DunlinSession session, DunlinAgentId agent);
  // The number that stands for a reason to lose a message.
  uint32_t (*reason)(DunlinSession session, DunlinText text);
  // Asks leave to go through the scene's agents, and says which of them the asker may see.
  struct DunlinShare (*survey)(DunlinSession session, size_t draft, bool with_dead);
  // Whether a place is free and has room for one more.
  bool (*is_vacant)(DunlinSession session, const struct DunlinVec3 *place);
  bool (*random_vacant)(DunlinSession session, struct DunlinRandom *random, struct DunlinVec3 *out);
  // Lists the places one step away. Valid until asked again.
  void (*adjacent)(DunlinSession session, const struct DunlinVec3 *place, struct DunlinSliceVec3 *out);
  // Draws one of the places that `adjacent` lists. False if there is none.
  bool (*random_adjacent)(DunlinSession session,
                          const struct DunlinVec3 *place,
                          struct DunlinRandom *random,
                          struct DunlinVec3 *out);
  void (*spawn)(DunlinSession session, size_t draft, const struct DunlinBirth *birth);
  void (*kill)(DunlinSession session, size_t draft, DunlinAgentId agent);
  // Sets one of `Commons::cells` at the next Apply, or adds to it.
  void (*write_cell)(DunlinSession session, size_t draft, size_t cell, bool adds, double value);
  // Adds to the overlay that is being drawn.
  void (*draw)(DunlinSession session, const struct DunlinStroke *stroke);
  // Since revision 1, like all that follow. Describes the agent in a seat, which may be the asker's own.
  void (*robot)(DunlinSession session, size_t draft, uint32_t seat, struct DunlinRobotFacts *out);
  // Lists the distance that each of the draft's rays reads. Valid until asked again.
  void (*rays)(DunlinSession session, size_t draft, struct DunlinSliceF64 *out);
  // The number of the zone with this name and the box around it, or `NO_ZONE`.
  uint32_t (*find_zone)(DunlinSession session, DunlinText name, struct DunlinBounds *out);
  bool (*is_in_zone)(DunlinSession session, uint32_t zone, const struct DunlinVec3 *place);
  // Describes the kind of item with this number. False if there is none.
  bool (*item_kind)(DunlinSession session, uint32_t kind, struct DunlinItemKindFacts *out);
  // How many items of a kind are in the `ItemState` with this value.
  uint64_t (*count_items)(DunlinSession session, uint32_t kind, uint32_t state);
  // Valid until asked again.
  void (*items)(DunlinSession session, size_t draft, DunlinItemList list, struct DunlinSliceItemFacts *out);
  // It takes effect at the next Apply, as from where the agent is now.
  void (*handle_item)(DunlinSession session, size_t draft, DunlinItemAction action, DunlinItemId item);
  // What came of a request about an item. False if there was none when the agent last handled any.
  bool (*item_outcome)(DunlinSession session, size_t draft, DunlinItemId item, DunlinItemOutcome *out);
  // Lays an item on a free place at the next Apply. Only an environment may.
  void (*add_item)(DunlinSession session, uint32_t kind, const struct DunlinVec3 *place);
  // That of the shortest way for the asker's body. False if there is none.
  bool (*path_length)(DunlinSession session,
                      const struct DunlinVec3 *from,
                      const struct DunlinVec3 *to,
                      double *out);
  // Lists the places on that way after its start. Valid until asked again.
  bool (*path)(DunlinSession session,
               const struct DunlinVec3 *from,
               const struct DunlinVec3 *to,
               struct DunlinSliceVec3 *out);
  // Works out one tick along that way. The component then moves the draft to `out` with `MOVE_TO`.
  DunlinProgress (*navigate)(DunlinSession session,
                             size_t draft,
                             const struct DunlinVec3 *to,
                             double speed,
                             struct DunlinVec3 *out);
  // The goal that the agent in a seat has started with. False if it has none.
  bool (*goal)(DunlinSession session, uint32_t seat, struct DunlinVec3 *out);
  // What the component's `PRECOMPUTE` has answered, or null.
  const void *(*precomputed)(DunlinSession session);
  // The number of the group in which the component is a role, or `UINT32_MAX` if it is none.
  uint32_t (*own_group)(DunlinSession session);
  // How many of the draft's neighbours are in a group. False if only going through its list can tell.
  bool (*count_neighbours)(DunlinSession session, size_t draft, uint32_t group, uint64_t *out);
} DunlinHost;

// Like a slice, but the component may write the items.
typedef struct DunlinWritableBody {
  struct DunlinBody *first;
  size_t len;
} DunlinWritableBody;

// Like a slice, but the component may write the items.
typedef struct DunlinWritableVec3 {
  struct DunlinVec3 *first;
  size_t len;
} DunlinWritableVec3;

typedef struct DunlinDueTimer {
  DunlinTimer timer;
  // The role that set it, or `EVERY_ROLE`.
  uint32_t role;
} DunlinDueTimer;
#define DunlinDueTimer_EVERY_ROLE UINT32_MAX

typedef struct DunlinSliceDueTimer {
  const struct DunlinDueTimer *first;
  size_t len;
} DunlinSliceDueTimer;

// Items dealt out to the drafts of a call.
typedef struct DunlinDealtDueTimer {
  // One for each draft.
  struct DunlinSliceSpan spans;
  struct DunlinSliceDueTimer items;
} DunlinDealtDueTimer;

// Items dealt out to the drafts of a call.
typedef struct DunlinDealtU32 {
  // One for each draft.
  struct DunlinSliceSpan spans;
  struct DunlinSliceU32 items;
} DunlinDealtU32;

typedef struct DunlinEnvelope {
  DunlinAgentId sender;
  DunlinTime sent;
} DunlinEnvelope;

typedef struct DunlinSliceEnvelope {
  const struct DunlinEnvelope *first;
  size_t len;
} DunlinSliceEnvelope;

typedef void *DunlinPointer;

typedef struct DunlinSlicePointer {
  const DunlinPointer *first;
  size_t len;
} DunlinSlicePointer;

typedef struct DunlinMail {
  // Indices into the two arrays below.
  struct DunlinDealtU32 inboxes;
  struct DunlinSliceEnvelope envelopes;
  // Each message as this component's table decoded it, or null if it is of another type.
  struct DunlinSlicePointer contents;
  // Since revision 1, like the next. The received power in dBm for each item of `inboxes`, or none.
  // One that is not a number is unknown.
  struct DunlinSliceF64 powers;
  // For each envelope, or none if all have taken one hop.
  struct DunlinSliceU32 hops;
} DunlinMail;

// Another agent came into range or left it.
typedef struct DunlinNotice {
  DunlinAgentId other;
  // From the agent to one that entered.
  struct DunlinVec3 offset;
  // The row of one that entered, or `LEFT`.
  uint32_t row;
} DunlinNotice;
#define DunlinNotice_LEFT UINT32_MAX

typedef struct DunlinSliceNotice {
  const struct DunlinNotice *first;
  size_t len;
} DunlinSliceNotice;

// Items dealt out to the drafts of a call.
typedef struct DunlinDealtNotice {
  // One for each draft.
  struct DunlinSliceSpan spans;
  struct DunlinSliceNotice items;
} DunlinDealtNotice;

// An objective's answer, which is also what agents are told.
typedef struct DunlinJudgement {
  // Not finite if the objective has no place.
  struct DunlinVec3 position;
  // Who met it, or `NO_ONE`.
  uint64_t by;
  bool met;
  // Only the agents passed to `Host::tell` hear of it.
  bool selective;
} DunlinJudgement;
#define DunlinJudgement_NO_ONE UINT64_MAX

// A delay in nanoseconds, or one of the values at the top of the range.
typedef uint64_t DunlinFate;
// Lost, for the reason whose number from `Host::reason` is added to it.
#define DunlinFate_LOST (UINT64_MAX << 32)
#define DunlinFate_OUT_OF_REACH UINT64_MAX

// What the engine asks a communication model once for each group.
typedef struct DunlinReach {
  // The group's sensing radius going in, and how far its messages can carry coming out.
  double distance;
  bool overhears;
  bool judges_arrivals;
  // What becomes of every link, if that is always the same delay.
  DunlinFate fixed;
} DunlinReach;

typedef struct DunlinSignal {
  DunlinTime sent;
  // How many messages its sender sent before it.
  uint64_t number;
  // The sender's seat.
  uint32_t sender;
  // The addressee's seat, `EVERYONE`, or another value that is no seat.
  uint32_t to;
  size_t bytes;
  struct DunlinSpan links;
} DunlinSignal;
#define DunlinSignal_EVERYONE UINT32_MAX

typedef struct DunlinSliceSignal {
  const struct DunlinSignal *first;
  size_t len;
} DunlinSliceSignal;

// Like a slice, but the component may write the items.
typedef struct DunlinWritableFate {
  DunlinFate *first;
  size_t len;
} DunlinWritableFate;

// Messages with their possible receivers, for a communication model to judge.
typedef struct DunlinTraffic {
  struct DunlinSliceSignal signals;
  // The row at the far end of each link.
  struct DunlinSliceU32 receivers;
  // What becomes of each link. Every one starts as "delivered at once".
  struct DunlinWritableFate fates;
  // For each row, a random key made of the seed and the agent's name.
  struct DunlinSliceU64 keys;
  // Since revision 1. In `TRANSMIT`, a model that measures power has one for each link, in dBm.
  struct DunlinWritableF64 powers;
} DunlinTraffic;

// An agent as a radio sees it.
typedef struct DunlinStation {
  // Its id.
  DunlinAgentId id;
  // Where it is.
  struct DunlinVec3 position;
  // From the sender in whose reach it was found, or else 0.
  double distance;
  // Random bits that follow from the seed and its name. Draws that are keyed by them do not depend on ids.
  uint64_t key;
  // It holds only for the call in which the station was found.
  uint32_t seat;
  // False once it is dead or its battery is empty.
  bool is_running;
  // Whether [a fault](crate::Medium::fault_between) keeps that sender's frames from it.
  bool is_cut_off;
} DunlinStation;

typedef struct DunlinSliceStation {
  const struct DunlinStation *first;
  size_t len;
} DunlinSliceStation;

// Names a message that the model holds.
typedef struct DunlinMessageKey {
  DunlinAgentId sender;
  // How many messages its sender sent before it.
  uint64_t number;
} DunlinMessageKey;

// What a frame carries.
typedef uint32_t DunlinFrameKind;
#define DunlinFrameKind_DATA 0
// Data that has been on the air before.
#define DunlinFrameKind_RETRY 1
// No message, as in an acknowledgement.
#define DunlinFrameKind_CONTROL 2

// One use of the channel, from now on.
typedef struct DunlinFrameFacts {
  // Of a control frame, only the sender counts.
  struct DunlinMessageKey message;
  DunlinFrameKind kind;
  DunlinDuration airtime;
  // Those whose channel it keeps busy.
  struct DunlinSliceStation heard_by;
} DunlinFrameFacts;

typedef struct DunlinRecipient {
  DunlinAgentId id;
  // Not a number if it is unknown.
  double power_dbm;
} DunlinRecipient;

typedef struct DunlinSliceRecipient {
  const struct DunlinRecipient *first;
  size_t len;
} DunlinSliceRecipient;

typedef struct DunlinSliceAgentId {
  const DunlinAgentId *first;
  size_t len;
} DunlinSliceAgentId;

// The engine's functions for held messages. Naming a message that is not held fails the run once the
// call has returned.
typedef struct DunlinMediumHost {
  size_t size;
  // In `TRANSMIT`, keeps the message of the signal with this index. No signal has links, and each must be held.
  // Returns the id of its addressee, or `UINT64_MAX` if it has none who lives.
  uint64_t (*hold)(void *session, size_t signal);
  // False if the agent is dead and none of its messages is held.
  bool (*station)(void *session, DunlinAgentId agent, struct DunlinStation *out);
  // Lists the living within the agent's reach. Valid until asked again.
  void (*in_reach)(void *session, DunlinAgentId agent, struct DunlinSliceStation *out);
  // Names the fault that keeps frames from crossing now, in a text that lasts for good. False if none does.
  bool (*fault_between)(void *session, DunlinAgentId sender, DunlinAgentId receiver, DunlinText *out);
  // Counts a frame, for the metrics and the viewer.
  void (*send_frame)(void *session, const struct DunlinFrameFacts *frame);
  void (*deliver)(void *session,
                  struct DunlinMessageKey message,
                  DunlinDuration after,
                  struct DunlinSliceRecipient to);
  void (*lose)(void *session, struct DunlinMessageKey message, DunlinText reason, struct DunlinSliceAgentId to);
  // Lets go of a message. A send that has had no verdict is lost.
  void (*release)(void *session, struct DunlinMessageKey message);
  // The same, and after this long the sender of a send is told that it was not acknowledged.
  void (*give_up)(void *session, struct DunlinMessageKey message, DunlinDuration after);
} DunlinMediumHost;

typedef struct DunlinMediumAccess {
  const struct DunlinMediumHost *host;
  // The first argument of every function in `host`.
  void *session;
} DunlinMediumAccess;

// The input of one hook; the others are null.
typedef struct DunlinCues {
  const struct DunlinDealtDueTimer *timers;
  const struct DunlinMail *mail;
  const struct DunlinDealtNotice *proximity;
  struct DunlinJudgement *news;
  struct DunlinReach *reach;
  const struct DunlinTraffic *traffic;
  // Takes an answer for `ComponentTable::release`. An algorithm that
  // leaves it null is not asked again. It serves `PREPARE` and `PRECOMPUTE`.
  void **prepared;
  double *cell_side;
  // Since revision 1, like the next. A model that holds messages has it in `TRANSMIT` and `WAKE`.
  const struct DunlinMediumAccess *medium;
  // Such a model has this in `NEW` and `ARRIVE` too. It takes the time of the next `WAKE`, and starts as never.
  DunlinTime *next_wake;
} DunlinCues;

// Runs one hook for a list of agents of one group. A component that is not an algorithm gets a
// list of one, whose body means nothing.
//
// Calls on one instance may run on several threads at once, each with agents of its own.
typedef struct DunlinCall {
  size_t size;
  DunlinHook hook;
  // The component's place among its group's roles.
  uint32_t role;
  // The first draft to run. The component keeps it at the one that is running, so after a
  // failure it names the agent at fault.
  size_t cursor;
  const struct DunlinScene *scene;
  const struct DunlinHost *host;
  // The first argument of every function in `host`.
  void *session;
  // Set by a function of the host that finds fault with the call, which should then return false.
  bool *has_failed;
  // A copy of each agent's body, in which the component sets the velocity and flags.
  struct DunlinWritableBody drafts;
  // One for each draft.
  struct DunlinWritableVec3 moves;
  // For each draft, one value for each of `keys`.
  struct DunlinWritableF64 attributes;
  // The attributes of all of the group's roles, in `Scene::keys`.
  struct DunlinSpan keys;
  // Those that this component declared.
  struct DunlinSpan own_keys;
  // The role's states, indexed by `Body::member`. The host owns this memory and may move it
  // between calls.
  uint8_t *states;
  // The role's random streams, indexed like `states`.
  struct DunlinRandom *randoms;
  const struct DunlinCues *cues;
  // The copy of the environment that a component with no body sees, or `BY_ID`.
  uint32_t copy;
  // What `PREPARE` answered on this tick, for each copy. Empty outside the agents' steps.
  struct DunlinSlicePointer prepared;
} DunlinCall;
// Each draft sees the copy of its own partition.
#define DunlinCall_BY_ID UINT32_MAX

// A type whose values the host stores, and may move to another address or thread.
typedef struct DunlinValueTable {
  // The size of one value: a multiple of `align`.
  size_t stride;
  size_t align;
  // Null if a value owns nothing.
  void (*drop)(uint8_t *value);
  // Writes the value's bytes, or writes the reason and returns false.
  bool (*save)(const uint8_t *value, const struct DunlinSink *out);
  // Initialises a value from its bytes, or writes the reason and returns false.
  bool (*load)(uint8_t *value, struct DunlinSliceU8 bytes, const struct DunlinSink *error);
} DunlinValueTable;

// One algorithm, objective or model with its type erased.
typedef struct DunlinComponentTable {
  size_t size;
  DunlinKindCode kind;
  DunlinText name;
  DunlinText doc;
  // Writes a JSON object with the parameters' schema and the component's declarations, or
  // writes the reason and returns false.
  bool (*describe)(const struct DunlinSink *out);
  // Makes an instance from parameters in JSON, or writes the reason and returns null.
  void *(*create)(DunlinText params, const struct DunlinSink *error);
  void (*destroy)(void *instance);
  // Returns false after reporting to `Host::fail`.
  bool (*run)(const void *instance, struct DunlinCall *call);
  const struct DunlinValueTable *state;
  const struct DunlinValueTable *message;
  // Frees an answer of the `PREPARE` or the `PRECOMPUTE` hook.
  void (*release)(void *prepared);
  // Since revision 1. Initialises a state from the bytes that a lower `state_version` saved, or
  // writes the reason and returns false. It may be null.
  bool (*migrate)(const void *instance,
                  uint32_t version,
                  uint8_t *value,
                  struct DunlinSliceU8 bytes,
                  const struct DunlinSink *error);
} DunlinComponentTable;

typedef const struct DunlinComponentTable *DunlinComponent;

typedef struct DunlinSliceComponent {
  const DunlinComponent *first;
  size_t len;
} DunlinSliceComponent;

// The components of one plugin crate, as `export_plugin!` lists them.
//
// A library exports it as the data symbol `dunlin_plugin_v1_` followed by its crate's name.
typedef struct DunlinPluginTable {
  size_t size;
  uint32_t revision;
  struct DunlinSliceComponent components;
} DunlinPluginTable;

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

#endif  /* DUNLIN_H */
