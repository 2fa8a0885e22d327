/* A small game loop. A player holds "forward" for ten seconds: it climbs stairs, touches a trigger
 * that opens a door, and pushes a crate until a clip wall stops both. Events are printed.
 *
 *     cc game.c $(pkg-config --cflags --libs bspz) -o game
 *     bsp-build game.map && ./game game.bspz
 */
#include <bspz.h>
#include <stdio.h>
#include <string.h>

enum { FRAMES = 600, MOST_DOORS = 64, MOST_TRIGGERS = 64 };

static const double frame_time = 1.0 / 60;
static const double speed = 200, gravity = 800, step_height = 18, door_speed = 64;
static const uint32_t blocking = BSPZ_SOLID | BSPZ_SKY | BSPZ_PLAYER_CLIP;

/* It holds numbers and no pointers into the level, since those last only until the next edit. */
typedef struct game {
    bspz_level *level;
    bspz_body player;
    bspz_vec3 velocity;
    double floor_height;
    bool crate_is_blocked;

    bspz_obstacle doors[MOST_DOORS]; /* The player's obstacles. */
    uint32_t door_entities[MOST_DOORS];
    double door_goals[MOST_DOORS]; /* The height that each is rising to. */
    uint32_t trigger_entities[MOST_TRIGGERS];
    uint32_t trigger_count;
} game;

static bool has_value(const game *self, uint32_t entity, const char *key, const char *value)
{
    const char *const found = bspz_entity_value(self->level, entity, key);
    return found && value && strcmp(found, value) == 0;
}

static void spawn(game *self)
{
    self->player = (bspz_body){.half_size = {16, 16, 28},
                               .mask = blocking,
                               .own_object = BSPZ_NONE,
                               .obstacles = self->doors};
    bspz_entity entity;
    for (uint32_t i = 0; bspz_get_entity(self->level, i, &entity) == BSPZ_OK; i++) {
        const uint32_t door = self->player.obstacle_count;
        if (has_value(self, i, "classname", "info_player_start")) {
            self->player.centre = entity.origin;
            self->player.centre.z += 4; /* Quake's box reaches 24 below the origin, and 32 above. */
        } else if (has_value(self, i, "classname", "func_door") && door < MOST_DOORS) {
            self->doors[door] = (bspz_obstacle){entity.model, entity.origin};
            self->door_entities[door] = i;
            self->door_goals[door] = entity.origin.z;
            self->player.obstacle_count++;
        } else if (has_value(self, i, "classname", "trigger_once") &&
                   self->trigger_count < MOST_TRIGGERS) {
            self->trigger_entities[self->trigger_count++] = i;
        }
    }
}

static void open_doors(game *self, const char *name)
{
    for (uint32_t i = 0; i < self->player.obstacle_count; i++) {
        bspz_model model;
        if (has_value(self, self->door_entities[i], "targetname", name) &&
            bspz_get_model(self->level, self->doors[i].model, &model) == BSPZ_OK) {
            self->door_goals[i] += model.max.z - model.min.z;
            printf("the door %s opens\n", name);
        }
    }
}

static void touch_triggers(game *self)
{
    for (uint32_t i = self->trigger_count; i-- > 0;) {
        const uint32_t trigger = self->trigger_entities[i];
        bspz_entity entity;
        bspz_hit hit;
        if (bspz_get_entity(self->level, trigger, &entity) == BSPZ_OK &&
            bspz_collide_box(self->level, entity.model, self->player.centre, self->player.half_size,
                             BSPZ_SOLID, &hit) == BSPZ_OK &&
            hit.hit) {
            open_doors(self, bspz_entity_value(self->level, trigger, "target"));
            self->trigger_entities[i] = self->trigger_entities[--self->trigger_count];
        }
    }
}

static void move_doors(game *self)
{
    for (uint32_t i = 0; i < self->player.obstacle_count; i++)
        if (self->doors[i].origin.z < self->door_goals[i])
            self->doors[i].origin.z += door_speed * frame_time;
}

static void widen(double *least, double *most, double value)
{
    *least = value < *least ? value : *least;
    *most = value > *most ? value : *most;
}

/* The box around an object's faces. A real game would keep it, and move it with the object. */
static bspz_body body_of(const game *self, uint32_t object)
{
    bspz_vec3 min = {1e30, 1e30, 1e30};
    bspz_vec3 max = {-1e30, -1e30, -1e30};
    bspz_face face;
    for (uint32_t i = 0; bspz_get_face(self->level, BSPZ_WORLD, i, &face) == BSPZ_OK; i++) {
        for (uint32_t j = 0; face.object == object && j < face.point_count; j++) {
            widen(&min.x, &max.x, face.points[j].x);
            widen(&min.y, &max.y, face.points[j].y);
            widen(&min.z, &max.z, face.points[j].z);
        }
    }
    bspz_body body = self->player;
    body.centre = (bspz_vec3){(min.x + max.x) / 2, (min.y + max.y) / 2, (min.z + max.z) / 2};
    body.half_size = (bspz_vec3){(max.x - min.x) / 2, (max.y - min.y) / 2, (max.z - min.z) / 2};
    body.own_object = object;
    return body;
}

/* Moves a mobile object away from the player, as far as there is room. */
static void push(game *self, const bspz_contact *wall)
{
    bspz_object object;
    if (wall->model != BSPZ_WORLD ||
        bspz_get_object(self->level, wall->object, &object) != BSPZ_OK || object.mobility == 0)
        return;
    const bspz_body body = body_of(self, wall->object);
    const double distance = speed * frame_time;
    const bspz_vec3 move = {-wall->hit.normal.x * distance, -wall->hit.normal.y * distance, 0};
    bspz_contact ahead;
    if (bspz_sweep(self->level, &body, move, &ahead) != BSPZ_OK)
        return;
    if (ahead.hit.hit && !self->crate_is_blocked)
        printf("the %s meets %s\n", object.name,
               ahead.hit.contents & BSPZ_PLAYER_CLIP ? "a clip brush" : "a wall");
    self->crate_is_blocked = ahead.hit.hit;

    /* A renderer would now replace the faces that bspz_get_face_changes lists. */
    const double share = ahead.hit.fraction;
    const bspz_change change = {BSPZ_MOVE, object.name, NULL, {move.x * share, move.y * share, 0}};
    if (share > 0)
        bspz_edit(self->level, &change, 1, NULL, NULL);
}

static void move_player(game *self)
{
    self->velocity = (bspz_vec3){speed, 0, self->velocity.z - gravity * frame_time};
    bspz_contact floor;
    bspz_contact wall;
    if (bspz_slide(self->level, &self->player, &self->velocity, frame_time, step_height, &floor,
                   &wall) != BSPZ_OK)
        return;
    const double feet = self->player.centre.z - self->player.half_size.z;
    if (floor.hit.hit && feet > self->floor_height + 1)
        printf("the player steps up to %.0f\n", feet);
    self->floor_height = floor.hit.hit ? feet : self->floor_height;
    if (wall.hit.hit)
        push(self, &wall);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "Usage: game FILE.bspz\n");
        return 2;
    }
    game self = {0};
    bspz_error error;
    if (bspz_open(argv[1], &self.level, &error) != BSPZ_OK) {
        fprintf(stderr, "%s: %s\n", error.file, error.message);
        return 1;
    }
    spawn(&self);
    for (int frame = 0; frame < FRAMES; frame++) {
        move_doors(&self);
        move_player(&self);
        touch_triggers(&self);
    }
    printf("the player ends at %.0f %.0f %.0f\n", self.player.centre.x, self.player.centre.y,
           self.player.centre.z);
    bspz_close(self.level);
    return 0;
}
